// Package launcher is the dewar command: it serves dewar's own commands, or starts the VM and runs the main method.
package launcher

import (
	_ "embed"
	"errors"
	"flag"
	"io"
	"os"
	"strings"

	"dewar/internal/launcher/cache"
	"dewar/internal/launcher/command"
	"dewar/internal/launcher/completion"
	"dewar/internal/launcher/home"
	"dewar/internal/launcher/watch"
	"dewar/internal/options"
)

var (
	//go:embed help.txt
	help string
	//go:embed help-extra.txt
	extraHelp string
)

const exitFailure = 1

// Main runs a command line, without the command's name, and returns the exit code.
func Main(args []string) int {
	installed, lookupEnv := home.Own(), os.LookupEnv
	if t := installed.Tool(); t != nil {
		args, lookupEnv = javaArguments(t, args, os.LookupEnv), toolEnvironment
	} else if run := subcommand(args); run != nil && !installed.StandsInForJDK() {
		if err := run(args[1:], os.Stdout); err != nil {
			return fail(err)
		}
		return 0
	} else if len(args) > 0 && args[0] == "report" && !installed.StandsInForJDK() {
		var err error
		if args, err = reportArguments(args[1:]); errors.Is(err, flag.ErrHelp) {
			_, _ = io.WriteString(os.Stdout, reportUsage)
			return 0
		} else if err != nil {
			return fail(err)
		}
	}
	if value, ok := lookupEnv(command.Variable); ok {
		say(os.Stderr, "NOTE: Picked up "+command.Variable+": "+value)
	}
	c, err := command.Parse(args, lookupEnv)
	if err == nil && c.Mode == command.Jar && c.Query == "" {
		err = command.CheckJar(c.Target)
	}
	if err != nil {
		return fail(err)
	}
	o, err := command.VMOptions(c.VMArgs, os.LookupEnv, os.Stderr)
	if err != nil {
		return failToCreate(err)
	}
	for _, warning := range o.Warnings {
		say(os.Stderr, "dewar warning: "+warning)
	}
	if code, answered := answerHelp(c, o); answered {
		return code
	}
	j, err := installed.FindJDK()
	if err != nil {
		return fail(err)
	}
	return failToCreate(runVM(c, o, j))
}

func subcommand(args []string) func([]string, io.Writer) error {
	switch {
	case len(args) == 0:
	case args[0] == "cache":
		return cache.Run
	case args[0] == "ps":
		return psCommand
	case args[0] == "stat":
		return watch.Stat
	case args[0] == "wait-warm":
		return watch.WaitWarm
	case args[0] == "home":
		return home.Run
	case args[0] == "completion":
		return func(args []string, out io.Writer) error {
			return completion.Run(args, help+extraHelp, options.Spellings(), out)
		}
	}
	return nil
}

// answerHelp serves the commands that need no JDK.
func answerHelp(c *command.Line, o *options.Options) (code int, answered bool) {
	out := streamFor(c.Query)
	switch c.Query {
	case "-h", "-help", "-?", "--help":
		_, _ = io.WriteString(out, help)
		return 0, true
	case "-X", "--help-extra":
		_, _ = io.WriteString(out, extraHelp)
		_ = options.Default().WriteFlags(out)
		return 0, true
	}
	if c.Query == "" && c.Target == "" && c.ShowSettings == "" && c.ShowVersion == "" && !o.PrintFlagsFinal {
		return usageError(), true
	}
	return 0, false
}

func usageError() int {
	_, _ = io.WriteString(os.Stderr, help)
	return exitFailure
}

// answersOnStderr is java's convention: options with two dashes answer on stdout, the others on stderr.
func answersOnStderr(option string) bool { return len(option) < 2 || option[1] != '-' }

func streamFor(option string) io.Writer {
	if answersOnStderr(option) {
		return os.Stderr
	}
	return os.Stdout
}

// say prints a line. There is nowhere to report that it could not.
func say(w io.Writer, line string) { _, _ = io.WriteString(w, line+"\n") }

func fail(err error) int {
	say(os.Stderr, "Error: "+strings.TrimSuffix(err.Error(), "\n"))
	if failure, hasCode := errors.AsType[watch.Failure](err); hasCode {
		return failure.Code
	}
	return exitFailure
}

func failToCreate(err error) int {
	if _, inconsistent := errors.AsType[options.InconsistentError](err); inconsistent {
		say(os.Stdout, "Error occurred during initialization of VM\n"+err.Error())
	} else {
		say(os.Stderr, err.Error()+"\nError: Could not create the Java Virtual Machine.\nError: A fatal exception has occurred. Program will exit.")
	}
	return exitFailure
}
