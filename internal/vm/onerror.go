package vm

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"dewar/internal/xlog"
)

var ranOutOfMemory atomic.Bool

// reportOutOfMemory does what the options ask for when the heap is first found full.
func (t *Thread) reportOutOfMemory(message string) {
	if ranOutOfMemory.Swap(true) {
		return
	}
	problem := "java.lang.OutOfMemoryError: " + message
	if Options.HeapDumpOnOutOfMemoryError {
		fmt.Println(problem)
		extensions.DumpHeap(t)
	}
	if Options.OnOutOfMemoryError != "" {
		fmt.Printf("#\n# %s\n", problem)
		t.Blocking(func() { runCommands(Options.OnOutOfMemoryError) })
	}
	if Options.CrashOnOutOfMemoryError {
		t.Abort(problem)
	}
	if Options.ExitOnOutOfMemoryError {
		fmt.Println("Terminating due to " + problem)
		t.Blocking(func() { Exit(3) })
	}
}

// runCommands gives the shell each of an option's commands, which semicolons separate, and waits for it.
func runCommands(commands string) {
	for command := range strings.FieldsFuncSeq(xlog.WithPID(commands), func(r rune) bool { return r == ';' }) {
		fmt.Printf("#   Executing /bin/sh -c %q...\n", command)
		shell, err := os.StartProcess("/bin/sh", []string{"sh", "-c", command}, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
		if err == nil {
			_, err = shell.Wait()
		}
		if err != nil {
			printError("#   %v\n", err)
		}
	}
}

// errorFile gets a copy of the report of a crash.
var errorFile *os.File

func openErrorFile() {
	if Options.ErrorFile == "" {
		return
	}
	var err error
	if errorFile, err = os.OpenFile(xlog.WithPID(Options.ErrorFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		printError("# The report cannot be saved: %v\n", err)
	}
}

func printError(format string, args ...any) {
	_, _ = fmt.Fprintf(os.Stderr, format, args...)
	if errorFile != nil {
		_, _ = fmt.Fprintf(errorFile, format, args...)
	}
}
