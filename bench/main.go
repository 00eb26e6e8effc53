// Command bench times dewar beside the JDK's own HotSpot. Their runs alternate, so that a busy machine slows both,
// and their output must agree.
package main

import (
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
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
	only         = flag.String("only", "", "run only what matches this `regexp`, such as programs, kernels, crc32/large, recovery, growth, stalls or tomcat")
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

func checkFlags() error {
	switch {
	case *runs < 1 || *kernelRuns < 1:
		return errors.New("-runs and -kernel-runs must be at least 1")
	case *clock != "wall" && *clock != "thread":
		return fmt.Errorf("-clock is %q, and must be wall or thread", *clock)
	case *loadTime < 4*interval:
		return fmt.Errorf("-load is %v, and must be at least %v", *loadTime, 4*interval)
	}
	return nil
}

func run() error {
	selected, patternErr := regexp.Compile(*only)
	installed, jdkErr := jdk.Find()
	dewar, pathErr := filepath.Abs(*vmFlag)
	if err := errors.Join(checkFlags(), patternErr, jdkErr, pathErr); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "dewar-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	c := comparison{dir, installed, [2][]string{
		append([]string{dewar}, strings.Fields(*sharedFlags+" "+*dewarFlags)...),
		append([]string{installed.Tool("java")}, strings.Fields(*sharedFlags+" "+*hotSpotFlags)...),
	}}
	sources, _ := fs.Glob(javaFiles, "java/*.java")
	if err := c.build(sources); err != nil {
		return err
	}
	if err := c.table("programs", programs(sources), selected, *runs); err != nil {
		return err
	}
	if err := c.table("kernels", kernels(sources), selected, *kernelRuns); err != nil {
		return err
	}
	for _, part := range []struct {
		name string
		run  func() error
	}{{"recovery", c.recovery}, {"growth", c.growth}, {"stalls", c.stalls}, {"tomcat", c.warmUp}} {
		if selected.MatchString(part.name) {
			if err := part.run(); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}

// build fills the scratch folder with the sources, their classes and the JNI kernels' library.
func (c *comparison) build(sources []string) error {
	if err := os.CopyFS(c.dir, javaFiles); err != nil {
		return err
	}
	include := filepath.Join(c.jdk.Home, "include")
	_, err := c.measure(strings.Fields(cmp.Or(os.Getenv("CC"), "cc")),
		"-O2", "-shared", "-fPIC", "-I"+include, "-I"+include+"/linux", "-o", "libkernels.so", "java/kernels.c")
	return errors.Join(err, c.javac(append([]string{"-d", "classes"}, sources...)...))
}
