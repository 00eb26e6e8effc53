package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"dewar/internal/jdk"
)

var vmNames = [...]string{"dewar", "HotSpot"}

// A comparison runs commands in a scratch folder, which also holds dewar's warm cache.
type comparison struct {
	dir string
	jdk *jdk.JDK
	vms [2][]string // dewar's command, then HotSpot's
}

func (c *comparison) cache() string { return filepath.Join(c.dir, "cache") }

func (c *comparison) emptyCache() error { return os.RemoveAll(c.cache()) }

func (c *comparison) command(line ...string) *exec.Cmd {
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "JAVA_HOME="+c.jdk.Home, "XDG_CACHE_HOME="+c.cache())
	return cmd
}

func (c *comparison) javac(args ...string) error {
	_, err := c.measure([]string{c.jdk.Tool("javac")}, args...)
	return err
}

// A sample is one run of a command.
type sample struct {
	command, stdout, stderr string
	nanos                   float64
	peakMiB                 int64
}

func (c *comparison) measure(command []string, args ...string) (sample, error) {
	if err := forgetPeakMemory(); err != nil {
		return sample{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd := c.command(slices.Concat(command, args)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%.2000s", cmd, err, &stderr)
	}
	return sample{
		command: cmd.String(), stdout: stdout.String(), stderr: stderr.String(),
		nanos: float64(time.Since(start)), peakMiB: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10,
	}, nil
}

// forgetPeakMemory keeps this process's peak out of a child's, which Linux starts from its parent's.
func forgetPeakMemory() error {
	const resetPeak = "5"
	debug.FreeOSMemory()
	return os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0)
}

// scan reads the figures that follow a label on standard error, which is where they may differ between the VMs.
func (s sample) scan(label, format string, figures ...any) error {
	_, report, _ := strings.Cut(s.stderr, label)
	if _, err := fmt.Sscanf(report, format, figures...); err != nil {
		return errors.Join(fmt.Errorf("%s did not report %q:\n%.2000s", s.command, label+format, s.stderr), err)
	}
	return nil
}

func medianOf(runs int, take func() (sample, error)) (_ sample, err error) {
	samples := make([]sample, runs)
	for i := range samples {
		if samples[i], err = take(); err != nil {
			return sample{}, err
		}
	}
	return median(samples), nil
}

func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.nanos, b.nanos) })
	return samples[len(samples)/2]
}
