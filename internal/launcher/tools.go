package launcher

import (
	"os"
	"slices"
	"strings"

	"dewar/internal/classpath"
	"dewar/internal/launcher/command"
	"dewar/internal/launcher/home"
)

// javaArguments turns a tool's command line into java's. An argument that starts with -J is for the VM.
func javaArguments(t *home.Tool, args []string, lookupEnv func(string) (string, bool)) []string {
	var vmArgs, toolArgs []string
	if t.NeedsAllModules() {
		vmArgs = append(vmArgs, "--add-modules=ALL-DEFAULT")
	}
	if path, ok := lookupEnv("CLASSPATH"); ok {
		vmArgs = append(vmArgs, "-Denv.class.path="+classpath.ExpandWildcards(path))
	}
	if t.Name == "jshell" && !slices.ContainsFunc(args, choosesExecution) {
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
		toolArgs, afterClassPath = append(toolArgs, arg), command.TakesClassPath(arg)
	}
	return slices.Concat(vmArgs, []string{"-m", t.Main}, toolArgs)
}

func choosesExecution(arg string) bool {
	return strings.HasPrefix(strings.TrimLeft(arg, "-"), "execution")
}

// toolEnvironment hides the variables that only the java command reads.
func toolEnvironment(name string) (string, bool) {
	if name == command.Variable || name == "CLASSPATH" {
		return "", false
	}
	return os.LookupEnv(name)
}
