// Package command reads java's command line, with its argument files and environment variables. It needs no JDK and no VM.
package command

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"dewar/internal/classpath"
	"dewar/internal/options"
)

// Mode has the values of sun.launcher.LauncherHelper's LM_ constants.
type Mode int32

// The kinds of target.
const (
	noMode Mode = iota
	Class
	Jar
	Module
	Source
)

// SourceLauncher is the target of Source until the JDK, which has the real one, is known.
const SourceLauncher = "(source launcher)"

// Property is the system property that holds the program and its arguments.
const Property = "sun.java.command"

// Line is a parsed command line.
type Line struct {
	Mode        Mode
	Target      string // the class, jar or module to run; empty if none was given
	ProgramArgs []string
	VMArgs      []string

	// Query is an option that is answered in place of running a program, such as -version or --help.
	Query           string
	DescribedModule string
	ShowVersion     string // the option that asked, which decides the stream
	ShowSettings    string
	DryRun          bool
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

// TakesClassPath reports whether an option is followed by a class path.
func TakesClassPath(option string) bool {
	name, _ := valueOption(option)
	return name == "--class-path"
}

// Parse separates the launcher's own options, the VM's and the program's.
func Parse(args []string, lookupEnv func(string) (string, bool)) (*Line, error) {
	variable, _ := lookupEnv(Variable)
	queue, err := newArgumentQueue(variable, args)
	if err != nil {
		return nil, err
	}
	c := &Line{}
	if path, ok := lookupEnv("CLASSPATH"); ok {
		c.setClassPath(path)
	}
	for c.Target == "" && !c.endsOptions() {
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
	if c.Mode == Jar && c.Target == "" && c.Query == "" {
		return nil, errors.New("-jar requires jar file specification")
	}
	c.ProgramArgs = append(c.ProgramArgs, queue.rest()...)
	if c.Target != "" {
		c.define(Property, c.String())
	}
	c.define("sun.java.launcher", "SUN_STANDARD")
	return c, nil
}

// endsOptions reports whether the query is one after which java reads no further.
func (c *Line) endsOptions() bool {
	return c.Query != "" && c.Query != "--list-modules" && c.Query != "--describe-module" && c.Query != "--validate-modules"
}

func (c *Line) define(key, value string) { c.VMArgs = append(c.VMArgs, "-D"+key+"="+value) }

func (c *Line) setClassPath(path string) {
	c.define("java.class.path", classpath.ExpandWildcards(path))
	c.hasClassPath = true
}

func (c *Line) takeOption(a *argument, queue *argumentQueue) error {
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
		c.Target = value
		return c.setMode(Module, a)
	case "--describe-module":
		c.Query, c.DescribedModule = name, value
	case "--source":
		c.Mode = Source
		c.define("jdk.internal.javac.source", value)
	default:
		c.VMArgs = append(c.VMArgs, name+"="+value)
	}
	return nil
}

func (c *Line) takeSwitch(a *argument, queue *argumentQueue) error {
	switch option, _, _ := strings.Cut(a.text, ":"); option {
	case "-XshowSettings":
		c.ShowSettings = a.text
		return nil
	case "-splash": // a program finds that there is no splash screen, as on a host without a display
		return nil
	}
	switch a.text {
	case "-jar":
		return c.setMode(Jar, a)
	case "-h", "-help", "-?", "--help", "-X", "--help-extra",
		"-version", "--version", "-fullversion", "--full-version", "-Xinternalversion":
		c.Query = cmp.Or(c.Query, a.text)
		return a.onlyOnCommandLine()
	case "--dry-run":
		c.DryRun = true
		return a.onlyOnCommandLine()
	case "--list-modules":
		c.Query = a.text
	case "--validate-modules":
		c.Query = a.text
		c.define("jdk.module.validation", "true")
	case "-showversion", "--show-version":
		c.ShowVersion = a.text
	case "--show-module-resolution":
		c.define("jdk.module.showModuleResolution", "true")
	case "--disable-@files":
		queue.filesIgnored = true
	case "-Xdiag":
		c.define("sun.java.launcher.diag", "true")
	default:
		c.hasClassPath = c.hasClassPath || strings.HasPrefix(a.text, "-Djava.class.path=")
		c.VMArgs = append(c.VMArgs, a.text)
	}
	return nil
}

func (c *Line) setMode(mode Mode, a *argument) error {
	if c.Mode == Source {
		return errors.New("Option " + a.text + " is not allowed with --source")
	}
	c.Mode = mode
	return a.onlyOnCommandLine()
}

// String is the program and its arguments.
func (c *Line) String() string {
	return strings.Join(append([]string{c.Target}, c.ProgramArgs...), " ")
}

// takeTarget takes the first argument that is not an option.
func (c *Line) takeTarget(a *argument) error {
	if a.fromVariable {
		return errors.New("Cannot specify main class in environment variable " + Variable)
	}
	if a.text == "" {
		return errors.New("Could not find or load main class: its name is empty")
	}
	c.Target = a.text
	if c.Mode == noMode {
		c.Mode = Class
		if isSourceFile(a.text) {
			c.Mode = Source
		}
		if !c.hasClassPath {
			c.setClassPath(".")
		}
	}
	switch c.Mode {
	case Jar:
		c.define("java.class.path", c.Target)
	case Source:
		c.VMArgs = append(c.VMArgs, "--add-modules=ALL-DEFAULT")
		c.Target, c.ProgramArgs = SourceLauncher, []string{a.text}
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
