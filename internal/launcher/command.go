package launcher

import (
	"errors"
	"os"
	"strings"

	"dewar/internal/classpath"
	"dewar/internal/options"
)

// launchMode has the values of sun.launcher.LauncherHelper's LM_ constants.
type launchMode int32

const (
	modeNone launchMode = iota
	modeClass
	modeJar
	modeModule
	modeSource
)

// sourceLauncher is the target of modeSource until the JDK, which has the real one, is known.
const sourceLauncher = "(source launcher)"

const commandProperty = "sun.java.command"

// command is a parsed command line.
type command struct {
	mode        launchMode
	target      string // the class, jar or module to run; empty if none was given
	programArgs []string
	vmArgs      []string

	// query is an option that is answered in place of running a program, such as -version or --help.
	query           string
	describedModule string
	showVersion     string // the option that asked, which decides the stream
	showSettings    string
	dryRun          bool
	hasClassPath    bool
}

// valueOptions are the options whose value may be the next argument. Long ones also take "=value".
// Those of options.IsModuleOption join them.
var valueOptions = []struct{ spelling, name, needs string }{
	{"-cp", "--class-path", "class path specification"},
	{"-classpath", "--class-path", "class path specification"},
	{"--class-path", "--class-path", "class path specification"},
	{"-p", "--module-path", "module path specification"},
	{"--module-path", "--module-path", "module path specification"},
	{"--upgrade-module-path", "--upgrade-module-path", "module path specification"},
	{"-m", "--module", "module name"},
	{"--module", "--module", "module name"},
	{"-d", "--describe-module", "module name"},
	{"--describe-module", "--describe-module", "module name"},
	{"--source", "--source", "source version"},
}

func valueOption(spelling string) (name, needs string) {
	for _, o := range valueOptions {
		if o.spelling == spelling {
			return o.name, o.needs
		}
	}
	if options.IsModuleOption(spelling) {
		return spelling, "modules to be specified"
	}
	return "", ""
}

// parseCommand separates the launcher's own options, the VM's and the program's.
func parseCommand(args []string, lookupEnv func(string) (string, bool)) (*command, error) {
	variable, _ := lookupEnv(launcherVariable)
	queue, err := newArgumentQueue(variable, args)
	if err != nil {
		return nil, err
	}
	c := &command{}
	if path, ok := lookupEnv("CLASSPATH"); ok {
		c.setClassPath(path)
	}
	for c.target == "" && !c.endsOptions() {
		a, err := queue.next()
		if err != nil {
			return nil, err
		}
		if a == nil {
			break
		}
		if strings.HasPrefix(a.text, "-") {
			err = c.takeOption(a, queue)
		} else {
			err = c.takeTarget(a)
		}
		if err != nil {
			return nil, err
		}
	}
	if c.mode == modeJar && c.target == "" && c.query == "" {
		return nil, errors.New("-jar requires jar file specification")
	}
	c.programArgs = append(c.programArgs, queue.rest()...)
	if c.target != "" {
		c.define(commandProperty, c.String())
	}
	c.define("sun.java.launcher", "SUN_STANDARD")
	return c, nil
}

// endsOptions reports whether the query is one after which java reads no further.
func (c *command) endsOptions() bool {
	return c.query != "" && c.query != "--list-modules" && c.query != "--describe-module" && c.query != "--validate-modules"
}

func (c *command) define(key, value string) { c.vmArgs = append(c.vmArgs, "-D"+key+"="+value) }

func (c *command) setClassPath(path string) {
	c.define("java.class.path", classpath.ExpandWildcards(path))
	c.hasClassPath = true
}

func (c *command) takeOption(a *argument, queue *argumentQueue) error {
	spelling, value, hasValue := a.text, "", false
	if strings.HasPrefix(a.text, "--") {
		spelling, value, hasValue = strings.Cut(a.text, "=")
	}
	name, needs := valueOption(spelling)
	if name == "" {
		return c.takeSwitch(a, queue)
	}
	if !hasValue {
		next, err := queue.next()
		if err != nil {
			return err
		}
		if hasValue = next != nil && (name == "--class-path" || !strings.HasPrefix(next.text, "-")); hasValue {
			value = next.text
		}
	}
	if !hasValue || value == "" && name != "--class-path" {
		return errors.New(spelling + " requires " + needs)
	}
	switch name {
	case "--class-path":
		c.setClassPath(value)
	case "--module":
		module, _, _ := strings.Cut(value, "/")
		c.define("jdk.module.main", module)
		c.target = value
		return c.setMode(modeModule, a)
	case "--describe-module":
		c.query, c.describedModule = name, value
	case "--source":
		c.mode = modeSource
		c.define("jdk.internal.javac.source", value)
	default:
		c.vmArgs = append(c.vmArgs, name+"="+value)
	}
	return nil
}

func (c *command) takeSwitch(a *argument, queue *argumentQueue) error {
	switch option, _, _ := strings.Cut(a.text, ":"); option {
	case "-XshowSettings":
		c.showSettings = a.text
		return nil
	case "-splash": // a program finds that there is no splash screen, as on a host without a display
		return nil
	}
	switch a.text {
	case "-jar":
		return c.setMode(modeJar, a)
	case "-h", "-help", "-?", "--help", "-X", "--help-extra",
		"-version", "--version", "-fullversion", "--full-version", "-Xinternalversion":
		c.query = a.text
		return a.onlyOnCommandLine()
	case "--dry-run":
		c.dryRun = true
		return a.onlyOnCommandLine()
	case "--list-modules":
		c.query = a.text
	case "--validate-modules":
		c.query = a.text
		c.define("jdk.module.validation", "true")
	case "-showversion", "--show-version":
		c.showVersion = a.text
	case "--show-module-resolution":
		c.define("jdk.module.showModuleResolution", "true")
	case "--disable-@files":
		queue.filesIgnored = true
	case "-Xdiag":
		c.define("sun.java.launcher.diag", "true")
	default:
		c.hasClassPath = c.hasClassPath || strings.HasPrefix(a.text, "-Djava.class.path=")
		c.vmArgs = append(c.vmArgs, a.text)
	}
	return nil
}

func (c *command) setMode(mode launchMode, a *argument) error {
	if c.mode == modeSource {
		return errors.New("Option " + a.text + " is not allowed with --source")
	}
	c.mode = mode
	return a.onlyOnCommandLine()
}

// String is the program and its arguments.
func (c *command) String() string {
	return strings.Join(append([]string{c.target}, c.programArgs...), " ")
}

// takeTarget takes the first argument that is not an option.
func (c *command) takeTarget(a *argument) error {
	if a.fromVariable {
		return errors.New("Cannot specify main class in environment variable " + launcherVariable)
	}
	if a.text == "" {
		return errors.New("Could not find or load main class: its name is empty")
	}
	c.target = a.text
	if c.mode == modeNone {
		c.mode = modeClass
		if isSourceFile(a.text) {
			c.mode = modeSource
		}
		if !c.hasClassPath {
			c.setClassPath(".")
		}
	}
	switch c.mode {
	case modeJar:
		c.define("java.class.path", c.target)
	case modeSource:
		c.vmArgs = append(c.vmArgs, "--add-modules=ALL-DEFAULT")
		c.target, c.programArgs = sourceLauncher, []string{a.text}
	}
	return nil
}

func isSourceFile(name string) bool {
	if !strings.HasSuffix(name, ".java") {
		return false
	}
	_, err := os.Stat(name)
	return err == nil
}
