package main

import (
	"fmt"
	"strings"
)

// stalls shows the pauses that a program sees while it replaces parts of a large live set, of each shape in Stalls.java.
func (c *comparison) stalls() error {
	fmt.Printf("%-20s %12s %10s %12s\n", "Stalls, 800 MiB live", "steps", "p99 ms", "longest ms")
	for _, shape := range [...]string{"trees", "map", "list", "array", "weak", "graph"} {
		for vm, command := range c.vms {
			s, err := c.measure(command, benchmark{args: []string{"-Xmx3g", "-cp", "classes", "Stalls", shape, "800", "15"}})
			if err != nil {
				return err
			}
			var steps, p99, longest float64
			_, report, _ := strings.Cut(s.stderr, "steps ")
			if _, err := fmt.Sscanf(report, "%g p99 %g ns, longest %g", &steps, &p99, &longest); err != nil {
				return fmt.Errorf("%s reported no stalls:\n%.2000s", vmNames[vm], s.stderr)
			}
			fmt.Printf("%-20s %12.0f %10.1f %12.1f\n", shape+", "+vmNames[vm], steps, p99/1e6, longest/1e6)
		}
	}
	fmt.Println()
	return nil
}
