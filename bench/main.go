// Command bench times dewar beside the JDK's own HotSpot. Their runs alternate, so that a busy machine slows both,
// and their output must agree.
package main

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"dewar/internal/jdk"
)

//go:embed java tomcat
var javaFiles embed.FS

var (
	vmFlag       = flag.String("vm", "./dewar", "the dewar `executable`")
	sharedFlags  = flag.String("flags", "", "`options` for both VMs, such as -Xint")
	dewarFlags   = flag.String("dewar-flags", "", "`options` for dewar alone")
	hotSpotFlags = flag.String("hotspot-flags", "", "`options` for HotSpot alone, such as -Xshare:off")
	only         = flag.String("only", "", "run only what matches this `regexp`, such as javac, crc32/large, small|large, recovery, growth, stalls or tomcat")
	runs         = flag.Int("runs", 3, "runs of each program on each VM; the median is shown")
	kernelRuns   = flag.Int("kernel-runs", 1, "runs of each kernel on each VM")
	clock        = flag.String("clock", "wall", "what times a kernel: wall, or thread for the main thread's CPU time on a busy machine")
	chartFile    = flag.String("svg", "build/warm-up.svg", "the `file` for Tomcat's warm-up curves")
	loadTime     = flag.Duration("load", 20*time.Second, "how long each Tomcat runs")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

var vmNames = [...]string{"dewar", "HotSpot"}

type comparison struct {
	dir, javaHome string
	vms           [2][]string // dewar's command, then HotSpot's
}

func run() error {
	selected, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *runs < 1 || *kernelRuns < 1 {
		return errors.New("-runs and -kernel-runs must be at least 1")
	}
	if *clock != "wall" && *clock != "thread" {
		return fmt.Errorf("-clock is %q, and must be wall or thread", *clock)
	}
	if *loadTime < 4*interval {
		return fmt.Errorf("-load is %v, and must be at least %v", *loadTime, 4*interval)
	}
	installed, err := jdk.Find()
	if err != nil {
		return err
	}
	dewar, err := filepath.Abs(*vmFlag)
	if err != nil {
		return err
	}
	c := comparison{javaHome: installed.Home, vms: [2][]string{
		append([]string{dewar}, strings.Fields(*sharedFlags+" "+*dewarFlags)...),
		append([]string{installed.Tool("java")}, strings.Fields(*sharedFlags+" "+*hotSpotFlags)...),
	}}
	if c.dir, err = os.MkdirTemp("", "dewar-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(c.dir) }()
	if err := os.CopyFS(c.dir, javaFiles); err != nil {
		return err
	}
	sources, _ := fs.Glob(javaFiles, "java/*.java")
	if _, err := c.measure([]string{installed.Tool("javac"), "-d", "classes"}, benchmark{args: sources}); err != nil {
		return err
	}
	include := filepath.Join(installed.Home, "include")
	library := []string{"-O2", "-shared", "-fPIC", "-I" + include, "-I" + include + "/linux", "-o", "libkernels.so", "java/kernels.c"}
	if _, err := c.measure(strings.Fields(cmp.Or(os.Getenv("CC"), "cc")), benchmark{args: library}); err != nil {
		return err
	}
	if err := c.table("Whole process", programs(sources), selected, *runs); err != nil {
		return err
	}
	if err := c.table("Warm iteration", kernels(sources), selected, *kernelRuns); err != nil {
		return err
	}
	if selected.MatchString("recovery") {
		if err := c.recovery(); err != nil {
			return err
		}
	}
	if selected.MatchString("growth") {
		if err := c.growth(); err != nil {
			return err
		}
	}
	if selected.MatchString("stalls") {
		if err := c.stalls(); err != nil {
			return err
		}
	}
	if selected.MatchString("tomcat") {
		return c.warmUp(installed.Tool("javac"))
	}
	return nil
}

func (c *comparison) table(title string, benchmarks []benchmark, selected *regexp.Regexp, runs int) error {
	benchmarks = slices.DeleteFunc(benchmarks, func(b benchmark) bool { return !selected.MatchString(b.name) })
	if len(benchmarks) == 0 {
		return nil
	}
	fmt.Printf("%-20s %10s %10s %6s %11s %11s\n", title, "dewar", "HotSpot", "ratio", "dewar MiB", "HotSpot MiB")
	logSum, worst, worstName := 0.0, 0.0, ""
	for _, b := range benchmarks {
		ours, theirs, err := c.compare(b, runs)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		ratio := ours.nanos / theirs.nanos
		if logSum += math.Log(ratio); ratio > worst {
			worst, worstName = ratio, b.name
		}
		fmt.Printf("%-20s %10s %10s %6.2f %11d %11d\n", b.name, withUnit(ours.nanos), withUnit(theirs.nanos), ratio, ours.peakMiB, theirs.peakMiB)
	}
	fmt.Printf("%-42s %6.2f\n", "geometric mean", math.Exp(logSum/float64(len(benchmarks))))
	fmt.Printf("%-42s %6.2f\n\n", "worst: "+worstName, worst)
	return nil
}

func withUnit(nanos float64) string {
	for _, unit := range [...]string{"ns", "us"} {
		if nanos < 1000 {
			return fmt.Sprintf("%.1f %s", nanos, unit)
		}
		nanos /= 1000
	}
	return fmt.Sprintf("%.1f ms", nanos)
}

type sample struct {
	nanos          float64
	peakMiB        int64
	stdout, stderr string
	note           string
}

func (c *comparison) compare(b benchmark, runs int) (ours, theirs sample, err error) {
	var samples [2][]sample
	for i := range runs {
		for vm, command := range c.vms {
			s, err := c.measure(command, b)
			if err != nil {
				return ours, theirs, err
			}
			samples[vm] = append(samples[vm], s)
		}
		if got, want := samples[0][i].stdout, samples[1][i].stdout; got != want {
			return ours, theirs, fmt.Errorf("dewar printed\n%.500s\nand HotSpot\n%.500s", got, want)
		}
	}
	return median(samples[0]), median(samples[1]), nil
}

func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.nanos, b.nanos) })
	return samples[len(samples)/2]
}

// command runs in the scratch folder, which also holds dewar's warm cache.
func (c *comparison) command(line ...string) *exec.Cmd {
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "JAVA_HOME="+c.javaHome, "XDG_CACHE_HOME="+filepath.Join(c.dir, "cache"))
	return cmd
}

func (c *comparison) measure(command []string, b benchmark) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.command(slices.Concat(command, b.args)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%.2000s", cmd, err, &stderr)
	}
	s := sample{
		nanos: float64(time.Since(start)), peakMiB: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10,
		stdout: stdout.String(), stderr: stderr.String(),
	}
	if b.isKernel {
		report := regexp.MustCompile(`[\d.E]+ ns per iteration`).FindString(s.stderr)
		if _, err := fmt.Sscan(report, &s.nanos); err != nil {
			return sample{}, fmt.Errorf("%s reported no time:\n%.2000s", cmd, &stderr)
		}
	}
	return s, nil
}
