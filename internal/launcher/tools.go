package launcher

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dewar/internal/classpath"
	"dewar/internal/jdk"
)

// A tool is a command of the JDK that is a Java program.
type tool struct {
	name, main string
	traits
}

type traits uint8

const (
	// compiles says that it reads the platform's modules, and so needs them all resolved.
	compiles traits = 1 << iota
	// copiesJDK says that it builds from the files of java.home, and checks that they are the JDK's own.
	copiesJDK
)

var tools = [...]tool{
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

// An installation is the executable's name and place. In a folder that "dewar home" made, they choose the tool and the JDK.
type installation struct {
	command, home string
}

func ownInstallation() installation {
	executable, _ := os.Executable() // without it, this is plain dewar
	return installation{filepath.Base(executable), filepath.Dir(filepath.Dir(executable))}
}

func (i installation) tool() *tool {
	if at := slices.IndexFunc(tools[:], func(t tool) bool { return t.name == i.command }); at >= 0 {
		return &tools[at]
	}
	return nil
}

// standsInForJDK reports whether the executable has the name of one of the JDK's commands.
func (i installation) standsInForJDK() bool { return i.command == "java" || i.tool() != nil }

func (i installation) findJDK() (*jdk.JDK, error) {
	if i.standsInForJDK() {
		if _, err := os.Lstat(filepath.Join(i.home, homeMarker)); err == nil {
			j, err := openHome(i.home)
			if t := i.tool(); err == nil && t != nil && t.traits&copiesJDK != 0 {
				j = realJDK(j)
			}
			return j, err
		}
	}
	return jdk.Find()
}

// javaArguments turns a tool's command line into java's. An argument that starts with -J is for the VM.
func (t *tool) javaArguments(args []string, lookupEnv func(string) (string, bool)) []string {
	var vmArgs, toolArgs []string
	if t.traits&compiles != 0 {
		vmArgs = append(vmArgs, "--add-modules=ALL-DEFAULT")
	}
	if path, ok := lookupEnv("CLASSPATH"); ok {
		vmArgs = append(vmArgs, "-Denv.class.path="+classpath.ExpandWildcards(path))
	}
	if t.name == "jshell" && !slices.ContainsFunc(args, choosesExecution) {
		toolArgs = append(toolArgs, "--execution=local") // its other ways drive a second VM through a debugger
	}
	afterClassPath := false
	for _, arg := range args {
		if option, isForVM := strings.CutPrefix(arg, "-J"); isForVM && option != "" {
			vmArgs = append(vmArgs, option)
			continue
		}
		if path, isJoined := strings.CutPrefix(arg, "--class-path="); isJoined {
			arg = "--class-path=" + classpath.ExpandWildcards(path)
		} else if afterClassPath {
			arg = classpath.ExpandWildcards(arg)
		}
		name, _ := valueOption(arg)
		toolArgs, afterClassPath = append(toolArgs, arg), name == "--class-path"
	}
	return slices.Concat(vmArgs, []string{"-m", t.main}, toolArgs)
}

func choosesExecution(arg string) bool {
	return strings.HasPrefix(strings.TrimLeft(arg, "-"), "execution")
}

// toolEnvironment hides the variables that only the java command reads.
func toolEnvironment(name string) (string, bool) {
	if name == launcherVariable || name == "CLASSPATH" {
		return "", false
	}
	return os.LookupEnv(name)
}
