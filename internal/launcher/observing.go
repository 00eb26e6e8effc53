package launcher

import (
	"errors"
	"flag"
	"io"
	"path/filepath"
	"slices"

	"dewar/internal/launcher/command"
	"dewar/internal/launcher/home"
	"dewar/internal/launcher/watch"
)

const reportUsage = `Usage: dewar report [-o <file>] [--cold] -- <java arguments>
Runs a program, and writes a page that shows how it warmed up, where its time went and what held the compilers back.
    -o <file>   the page (default dewar-report-<pid>.html); the profile for pprof goes beside it
    --cold      do without the warm cache, so that every hot method is compiled and explained
`

// reportArguments turns what follows "dewar report" into java's arguments. It returns flag.ErrHelp for --help.
func reportArguments(args []string) ([]string, error) {
	flags := flag.NewFlagSet("report", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	page, cold := flags.String("o", "dewar-report-%p.html", ""), flags.Bool("cold", false, "")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return nil, err
	case err != nil:
		return nil, errors.New("dewar report: " + err.Error() + "; java's own options go after --\n" + reportUsage)
	case flags.NArg() == 0 || *page == "":
		return nil, errors.New("dewar report needs a program to run and a file to write\n" + reportUsage)
	}
	own := []string{"-XX:ReportFile=" + *page}
	if *cold {
		own = append(own, "-XX:AOTMode=off")
	}
	return slices.Concat(own, flags.Args()), nil
}

func psCommand(args []string, out io.Writer) error { return watch.PS(args, out, programOf) }

// programOf leaves the VM's options out of another process's command line, if it can tell which they are.
func programOf(commandLine []string) []string {
	name, args := filepath.Base(commandLine[0]), commandLine[1:]
	if len(args) > 0 && args[0] == "report" {
		args, _ = reportArguments(args[1:])
	}
	// The files that @ names are relative to a folder that is not ours.
	readsFile := slices.ContainsFunc(args, func(arg string) bool { return len(arg) > 0 && arg[0] == '@' })
	if !readsFile && (home.Installation{Command: name}).Tool() == nil {
		if c, err := command.Parse(args, func(string) (string, bool) { return "", false }); err == nil && c.Mode == command.Source {
			return c.ProgramArgs
		} else if err == nil && c.Target != "" {
			return append([]string{c.Target}, c.ProgramArgs...)
		}
	}
	return append([]string{name}, commandLine[1:]...)
}
