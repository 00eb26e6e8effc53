// Command bench times dewar beside the JDK's own HotSpot. Their runs alternate, so that a busy machine slows both,
// and their output must agree.
package main

import (
	"bytes"
	"cmp"
	"embed"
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

//go:embed java
var javaFiles embed.FS

var (
	vmFlag       = flag.String("vm", "./dewar", "the dewar `executable`")
	sharedFlags  = flag.String("flags", "", "`options` for both VMs, such as -Xint")
	dewarFlags   = flag.String("dewar-flags", "", "`options` for dewar alone")
	hotSpotFlags = flag.String("hotspot-flags", "", "`options` for HotSpot alone, such as -Xshare:off")
	only         = flag.String("only", "", "run only the benchmarks that match this `regexp`")
	runs         = flag.Int("runs", 3, "runs of each benchmark on each VM; the median is shown")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

type comparison struct {
	dir, javaHome string
	vms           [2][]string // dewar's command, then HotSpot's
}

func run() error {
	selected, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *runs < 1 {
		return fmt.Errorf("-runs is %d, and must be at least 1", *runs)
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
	if err := c.table("Whole process", programs(sources), selected); err != nil {
		return err
	}
	return c.table("Warm iteration", kernels(sources), selected)
}

func (c *comparison) table(title string, benchmarks []benchmark, selected *regexp.Regexp) error {
	benchmarks = slices.DeleteFunc(benchmarks, func(b benchmark) bool { return !selected.MatchString(b.name) })
	if len(benchmarks) == 0 {
		return nil
	}
	fmt.Printf("%-15s %10s %10s %6s %11s %11s\n", title, "dewar ms", "HotSpot ms", "ratio", "dewar MiB", "HotSpot MiB")
	logSum := 0.0
	for _, b := range benchmarks {
		ours, theirs, err := c.compare(b)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		ratio := ours.milliseconds / theirs.milliseconds
		logSum += math.Log(ratio)
		fmt.Printf("%-15s %10.1f %10.1f %6.2f %11d %11d\n", b.name, ours.milliseconds, theirs.milliseconds, ratio, ours.peakMiB, theirs.peakMiB)
	}
	fmt.Printf("%-37s %6.2f\n\n", "geometric mean", math.Exp(logSum/float64(len(benchmarks))))
	return nil
}

type sample struct {
	milliseconds float64
	peakMiB      int64
	stdout       string
}

func (c *comparison) compare(b benchmark) (ours, theirs sample, err error) {
	var samples [2][]sample
	for i := range *runs {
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
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.milliseconds, b.milliseconds) })
	return samples[len(samples)/2]
}

func (c *comparison) measure(command []string, b benchmark) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(command[0], slices.Concat(command[1:], b.args)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, append(os.Environ(), "JAVA_HOME="+c.javaHome), &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%.2000s", cmd, err, &stderr)
	}
	elapsed := time.Since(start)
	if b.isKernel {
		report := regexp.MustCompile(`\d+ ns per iteration`).Find(stderr.Bytes())
		if _, err := fmt.Sscan(string(report), &elapsed); err != nil {
			return sample{}, fmt.Errorf("%s reported no time:\n%.2000s", cmd, &stderr)
		}
	}
	return sample{elapsed.Seconds() * 1000, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10, stdout.String()}, nil
}
