// Package watch is the commands that look at running VMs: dewar ps, stat and wait-warm.
package watch

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"time"

	"dewar/internal/observe/live"
)

// The exit codes, besides 0 and the 1 of any other error.
const (
	exitWarming = 2
	exitIdle    = 3
	exitNoVM    = 4
)

// Failure is an error that has an exit code of its own.
type Failure struct {
	error
	Code int
}

// Unwrap returns the cause.
func (f Failure) Unwrap() error { return f.error }

// startPatience is how long a process may take to open its socket, and answerPatience to answer on it.
const startPatience, answerPatience = 2 * time.Second, 10 * time.Second

func failure(err error) error {
	if errors.Is(err, live.ErrNoVM) {
		return Failure{err, exitNoVM}
	}
	return err
}

// parse reads flags on either side of a process id. It returns an id of zero once it has printed the usage.
func parse(flags *flag.FlagSet, usage string, args []string, out io.Writer) (pid int, err error) {
	flags.SetOutput(io.Discard)
	if err = flags.Parse(args); err == nil {
		if pid, _ = strconv.Atoi(flags.Arg(0)); pid <= 0 {
			err = errors.New("it needs a process id, which \"dewar ps\" lists")
		} else if err = flags.Parse(flags.Args()[1:]); err == nil && flags.NArg() > 0 {
			err = fmt.Errorf("%q is one argument too many", flags.Arg(0))
		}
	}
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(out, usage)
		return 0, err
	}
	if err != nil {
		return 0, fmt.Errorf("dewar %s: %w\n%s", flags.Name(), err, usage)
	}
	return pid, nil
}

// duration is a flag such as 500ms or 2m, where a bare number is seconds.
func duration(flags *flag.FlagSet, name string, value time.Duration) *time.Duration {
	flags.Func(name, "", func(text string) (err error) {
		if _, notBare := strconv.ParseFloat(text, 64); notBare == nil {
			text += "s"
		}
		if value, err = time.ParseDuration(text); err != nil || value <= 0 {
			return errors.New("it must be a time such as 30s or 500ms")
		}
		return nil
	})
	return &value
}

func mebibytes(bytes int) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }

func elapsed(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second)).Round(100 * time.Millisecond)
}
