// Package fatal is how the process ends after a fault: the report, its copy in a file, and the user's commands.
package fatal

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"dewar/internal/options"
	"dewar/internal/xlog"
)

// crashStatus is what a shell reports for a process that aborts.
const crashStatus = 134

// crashing is never released, so that one report is printed whole.
var crashing sync.Mutex

// Report prints a problem and whatever describe adds with Printf, announces the exit status, and ends the process.
func Report(o *options.Options, problem string, describe func(), announce func(status int)) {
	crashing.Lock()
	defer os.Exit(crashStatus) // also when describe meets a stack that is too damaged to walk
	defer announceInTime(announce)
	defer RunCommands(o.OnError)
	openErrorFile(o.ErrorFile)
	Printf("#\n# A fatal error has been detected by dewar: %s\n#\n", problem)
	describe()
}

// announceInTime does not wait for ever, since a listener may need a lock that the fault has left held.
func announceInTime(announce func(status int)) {
	const patience = 10 * time.Second
	time.AfterFunc(patience, func() { os.Exit(crashStatus) })
	announce(crashStatus)
}

// RunCommands gives the shell each of an option's commands, which semicolons separate, and waits for it.
func RunCommands(commands string) {
	for command := range strings.FieldsFuncSeq(xlog.WithPID(commands), func(r rune) bool { return r == ';' }) {
		fmt.Printf("#   Executing /bin/sh -c %q...\n", command)
		shell, err := os.StartProcess("/bin/sh", []string{"sh", "-c", command}, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
		if err == nil {
			_, err = shell.Wait()
		}
		if err != nil {
			Printf("#   %v\n", err)
		}
	}
}

// errorFile gets a copy of the report of a crash.
var errorFile *os.File

func openErrorFile(path string) {
	if path == "" {
		return
	}
	var err error
	if errorFile, err = os.OpenFile(xlog.WithPID(path), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		Printf("# The report cannot be saved: %v\n", err)
	}
}

// Printf writes to standard error and, during a Report, to the error file.
func Printf(format string, args ...any) {
	_, _ = fmt.Fprintf(os.Stderr, format, args...)
	if errorFile != nil {
		_, _ = fmt.Fprintf(errorFile, format, args...)
	}
}
