// Package report records a run, and writes the page of "dewar report" as the process ends.
package report

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"dewar/internal/host"
	"dewar/internal/jdk"
	"dewar/internal/observe/printable"
	"dewar/internal/observe/sampler"
	"dewar/internal/options"
	"dewar/internal/vm"
	"dewar/internal/xlog"
)

// spareHeapBytes makes up for the recording, which lengthens each of Go's collections, by having fewer of them.
const spareHeapBytes = 32 << 20

type reporter struct {
	path, jdk string
	recording *recording
	watch     *sampler.Watch
	writing   sync.Mutex
}

// Start runs before the VM does. It fails at once if the page could not be written.
func Start(o *options.Options, j *jdk.JDK) (err error) {
	if o.ReportFile == "" {
		return nil
	}
	r := &reporter{path: xlog.WithPID(o.ReportFile), jdk: j.RuntimeVersion, recording: startRecording()}
	if err := checkWritable(r.path); err != nil {
		return fmt.Errorf("could not write the report to %s: %w", printable.Text(r.path), err)
	}
	host.SpareGoHeapBytes = spareHeapBytes
	if r.watch, err = sampler.Start(true, r.recording.addSample); err != nil {
		return err
	}
	vm.Exits.Listen(r.finish)
	vm.Signals.Listen(r.signalled)
	if o.ReduceSignalUsage {
		exitOnSignals()
	}
	return nil
}

func checkWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return unix.Access(filepath.Dir(path), unix.W_OK|unix.X_OK)
	case err != nil:
		return errors.Unwrap(err)
	case info.IsDir():
		return unix.EISDIR
	}
	return unix.Access(path, unix.W_OK)
}

func endsPrograms(s syscall.Signal) bool {
	return s == syscall.SIGINT || s == syscall.SIGTERM || s == syscall.SIGHUP
}

// exitOnSignals is for a program whose signals would end it without the VM's knowing.
func exitOnSignals() {
	arrived := make(chan os.Signal, 1)
	for s := range syscall.SIGTERM + 1 {
		if endsPrograms(s) && !signal.Ignored(s) {
			signal.Notify(arrived, s)
		}
	}
	go func() { vm.Exit(128 + int((<-arrived).(syscall.Signal))) }()
}

// signalled writes the page early if a program is slow to shut down, since SIGKILL tends to follow.
func (r *reporter) signalled(s syscall.Signal) {
	const patience = time.Second
	if endsPrograms(s) {
		time.AfterFunc(patience, func() {
			r.writing.Lock()
			defer r.writing.Unlock()
			_, _ = r.write("was told to end (" + unix.SignalName(s) + ") and was still running") // finish reports a failure
		})
	}
}

func (r *reporter) finish(status int) {
	r.writing.Lock() // for good, so that no other page is begun and cut short
	host.StopCollectingGoHeap()
	ending := "ended normally"
	if status != 0 {
		ending = fmt.Sprint("exited with status ", status)
	}
	p, err := r.write(ending)
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error: the report was not written:", printable.Text(err.Error()))
		return
	}
	_, _ = os.Stderr.WriteString(p.summary(printable.Text(r.path), printable.Text(r.profilePath())))
}

func (r *reporter) profilePath() string { return strings.TrimSuffix(r.path, ".html") + ".pb.gz" }

func (r *reporter) write(ending string) (*page, error) {
	r.watch.Flush()
	p := r.recording.page()
	command, _ := vm.Options.Property("sun.java.command")
	p.Command, p.JDK, p.Ending = printable.Text(command), r.jdk, ending
	file, err := os.Create(r.path)
	if err != nil {
		return nil, err
	}
	return p, errors.Join(p.writeHTML(file), file.Close(), os.WriteFile(r.profilePath(), p.Profile, 0o666))
}
