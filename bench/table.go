package main

import (
	"fmt"
	"math"
	"regexp"
	"slices"
)

// table times the selected benchmarks on both VMs.
func (c *comparison) table(group string, benchmarks []benchmark, selected *regexp.Regexp, runs int) error {
	benchmarks = slices.DeleteFunc(benchmarks, func(b benchmark) bool { return !selected.MatchString(b.name) && !selected.MatchString(group) })
	if len(benchmarks) == 0 {
		return nil
	}
	fmt.Printf("%-20s %10s %10s %6s %11s %11s\n", group, "dewar", "HotSpot", "ratio", "dewar MiB", "HotSpot MiB")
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

func (c *comparison) compare(b benchmark, runs int) (ours, theirs sample, err error) {
	var samples [2][]sample
	for i := range runs {
		for vm, command := range c.vms {
			s, err := c.measureBenchmark(command, b)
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

func (c *comparison) measureBenchmark(vm []string, b benchmark) (sample, error) {
	s, err := c.measure(vm, b.args...)
	if err == nil && b.isKernel {
		err = s.scan("iteration: ", "%g", &s.nanos)
	}
	return s, err
}
