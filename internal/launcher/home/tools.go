package home

import (
	"os"
	"path/filepath"
	"slices"

	"dewar/internal/jdk"
)

// Tool is a command of the JDK that is a Java program.
type Tool struct {
	Name, Main string
	traits
}

type traits uint8

const (
	// compiles says that it reads the platform's modules, and so needs them all resolved.
	compiles traits = 1 << iota
	// copiesJDK says that it builds from the files of java.home, and checks that they are the JDK's own.
	copiesJDK
)

// NeedsAllModules reports whether the tool reads the platform's modules.
func (t *Tool) NeedsAllModules() bool { return t.traits&compiles != 0 }

var tools = [...]Tool{
	{"jar", "jdk.jartool/sun.tools.jar.Main", 0},
	{"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main", 0},
	{"javac", "jdk.compiler/com.sun.tools.javac.Main", compiles},
	{"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main", compiles},
	{"javap", "jdk.jdeps/com.sun.tools.javap.Main", 0},
	{"jcmd", "jdk.jcmd/sun.tools.jcmd.JCmd", 0},
	{"jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main", 0},
	{"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main", 0},
	{"jfr", "jdk.jfr/jdk.jfr.internal.tool.Main", 0},
	{"jimage", "jdk.jlink/jdk.tools.jimage.Main", 0},
	{"jinfo", "jdk.jcmd/sun.tools.jinfo.JInfo", 0},
	{"jlink", "jdk.jlink/jdk.tools.jlink.internal.Main", compiles | copiesJDK},
	{"jmap", "jdk.jcmd/sun.tools.jmap.JMap", 0},
	{"jmod", "jdk.jlink/jdk.tools.jmod.Main", 0},
	{"jnativescan", "jdk.jdeps/com.sun.tools.jnativescan.Main", 0},
	{"jpackage", "jdk.jpackage/jdk.jpackage.main.Main", copiesJDK},
	{"jrunscript", "java.scripting/com.sun.tools.script.shell.Main", compiles},
	{"jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", 0},
	{"jstack", "jdk.jcmd/sun.tools.jstack.JStack", 0},
	{"jwebserver", "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer", 0},
	{"keytool", "java.base/sun.security.tools.keytool.Main", 0},
	{"rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl", 0},
	{"serialver", "jdk.compiler/sun.tools.serialver.SerialVer", 0},
}

// Installation is the executable's name and place. In a folder that "dewar home" made, they choose the tool and the JDK.
type Installation struct {
	Command, home string
}

// Own returns that of the running executable.
func Own() Installation {
	executable, _ := os.Executable() // without it, this is plain dewar
	return Installation{filepath.Base(executable), filepath.Dir(filepath.Dir(executable))}
}

// Tool returns the tool that the executable is named after, or nil.
func (i Installation) Tool() *Tool {
	if at := slices.IndexFunc(tools[:], func(t Tool) bool { return t.Name == i.Command }); at >= 0 {
		return &tools[at]
	}
	return nil
}

// StandsInForJDK reports whether the executable has the name of one of the JDK's commands.
func (i Installation) StandsInForJDK() bool { return i.Command == "java" || i.Tool() != nil }

// FindJDK returns the home that the executable is in, or else the JDK that the environment chooses.
func (i Installation) FindJDK() (*jdk.JDK, error) {
	if i.StandsInForJDK() {
		if _, err := os.Lstat(filepath.Join(i.home, homeMarker)); err == nil {
			j, err := openHome(i.home)
			if t := i.Tool(); err == nil && t != nil && t.traits&copiesJDK != 0 {
				j = realJDK(j)
			}
			return j, err
		}
	}
	return jdk.Find()
}
