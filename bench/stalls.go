package main

import "fmt"

// stalls shows the pauses that a program sees while it replaces parts of a large live set, of each shape in Stalls.java.
func (c *comparison) stalls() error {
	fmt.Printf("%-20s %12s %10s %12s\n", "Stalls, 800 MiB live", "steps", "p99 ms", "longest ms")
	for _, shape := range [...]string{"trees", "map", "list", "array", "weak", "graph"} {
		for vm, command := range c.vms {
			var steps, p99, longest float64
			s, err := c.measure(command, "-Xmx3g", "-cp", "classes", "Stalls", shape, "800", "15")
			if err == nil {
				err = s.scan("steps ", "%g p99 %g ns, longest %g", &steps, &p99, &longest)
			}
			if err != nil {
				return err
			}
			fmt.Printf("%-20s %12.0f %10.1f %12.1f\n", shape+", "+vmNames[vm], steps, p99/1e6, longest/1e6)
		}
	}
	fmt.Println()
	return nil
}
