// Package test runs the dewar command on Java programs. docs/testing.md describes how to add one.
package test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"dewar/internal/jdk"
)

var (
	vmFlag = flag.String("vm", "", "test this `executable` instead of building dewar")
	keep   = flag.String("keep", "", "build in this `folder` and leave it in place")
	update = flag.Bool("update", false, "rewrite the .out files from HotSpot's interpreter")

	release = flag.Int("release", jdk.Newest, "run on the JDK of this `release`")
	quick   = flag.Bool("quick", false, "run the programs in two modes only")

	warmRuns  = flag.Int("warm-runs", 3, "how often the warm mode runs a program on one cache")
	hangLimit = flag.Duration("hang", 2*time.Minute, "end a run that has not finished after this `time`")
)

// A mode is a set of flags that must not change what a program prints.
type mode struct{ name, flags string }

var modes = []mode{
	{"interpreter", "-Xint"},
	{"default", ""},
	{"tier1", "-Xbatch -XX:TieredStopAtLevel=1"},
	{"tier3", "-Xbatch -XX:TieredStopAtLevel=3"},
	{"batch", "-Xbatch -XX:+VerifyIR"},
	{"untiered", "-Xbatch -XX:-TieredCompilation -XX:+VerifyIR"},
	{"comp", "-Xcomp"},
	{"stress-gc", "-Xbatch -XX:StressGC=50"},
	{"stress-cycles", "-Xbatch -XX:+StressIncrementalGC -XX:MaxGCPauseMillis=1"},
	{"stress-deopt", "-Xbatch -XX:+StressDeopt"},
	{warmMode, "-Xbatch"},
}

// warmMode runs a program several times on one cache: the second run uses stored code, and adds to it for the third.
const warmMode = "warm"

func (m mode) check(t *testing.T, args []string, stdout string, exitCode int) {
	t.Helper()
	home, runs := t.TempDir(), 1
	if m.name == warmMode {
		runs = *warmRuns
	}
	for range runs {
		runAt(t, home, dewar(t), m.flags, args...).expect(t, stdout, exitCode)
	}
}

var (
	workDir   string
	installed *jdk.JDK
)

func TestMain(m *testing.M) {
	flag.Parse()
	if err := setUp(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
	if *keep == "" {
		_ = os.RemoveAll(workDir)
	}
}

func setUp() (err error) {
	if installed, err = jdk.FindRelease(*release); err != nil {
		return err
	}
	if *keep == "" {
		workDir, err = os.MkdirTemp("", "dewar-test-")
		return err
	}
	if workDir, err = filepath.Abs(*keep); err != nil {
		return err
	}
	return os.MkdirAll(workDir, 0o755)
}

var buildDewar = sync.OnceValues(func() (string, error) {
	if *vmFlag != "" {
		return filepath.Abs(*vmFlag)
	}
	// go test reuses a result unless a file that the test itself looked at has changed.
	_ = filepath.WalkDir("../internal", func(path string, _ fs.DirEntry, _ error) error {
		_, err := os.Stat(path)
		return err
	})
	executable := filepath.Join(workDir, "dewar")
	return executable, runTool("go", "build", "-o", executable, "../cmd/dewar")
})

func dewar(t *testing.T) string {
	t.Helper()
	executable, err := buildDewar()
	must(t, err)
	return executable
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runTool(name string, args ...string) error {
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}

// compileJava uses the JDK's own javac, so that a test does not depend on dewar running the compiler.
func compileJava(t *testing.T, classes string, sources []string) {
	t.Helper()
	must(t, javac(classes, sources))
}

func javac(classes string, sources []string) error {
	options := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xms256m", "-g", "-nowarn", "-d", classes}
	if installed.Feature != jdk.Newest { // what they use may have been a preview or incubating then
		options = append(options, "--enable-preview", "-source", strconv.Itoa(installed.Feature), "--add-modules", "ALL-SYSTEM")
	}
	return runTool(installed.Tool("javac"), append(options, sources...)...)
}

// environment holds nothing of the user's that could change a run.
func environment(home string) []string {
	return []string{"JAVA_HOME=" + installed.Home, "PATH=" + os.Getenv("PATH"), "HOME=" + home, "LC_ALL=C.UTF-8"}
}

type outcome struct {
	command        string
	stdout, stderr string
	exitCode       int
	peakMiB        int64
}

// run runs a VM in an empty folder.
func run(t *testing.T, vm, flags string, args ...string) outcome {
	t.Helper()
	return runAt(t, t.TempDir(), vm, flags, args...)
}

// runAt is run with a home folder, where the cache is.
func runAt(t *testing.T, home, vm, flags string, args ...string) outcome {
	t.Helper()
	result, err := tryAt(t, home, vm, flags, args...)
	must(t, err)
	return result
}

// tryAt is runAt for a VM that may hang. It then returns an error, and the output so far.
func tryAt(t *testing.T, home, vm, flags string, args ...string) (outcome, error) {
	ctx, cancel := context.WithTimeout(t.Context(), *hangLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, vm, append(strings.Fields(flags), args...)...)
	cmd.Dir = t.TempDir()
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = environment(home), &stdout, &stderr, time.Second
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		return outcome{stdout: stdout.String()}, fmt.Errorf("%s did not finish: %v\n%s", cmd, err, &stderr)
	}
	peakMiB := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	return outcome{cmd.String(), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), peakMiB}, nil
}

func (o outcome) expect(t *testing.T, stdout string, exitCode int) {
	t.Helper()
	if o.stdout == stdout && o.exitCode == exitCode {
		return
	}
	t.Fatalf("%s\nexit code %d, want %d\n%sstderr:\n%.4000s", o.command, o.exitCode, exitCode, firstDifference(o.stdout, stdout), o.stderr)
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got+"(end)", "\n"), strings.Split(want+"(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d:\n got %s\nwant %s\n", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}
