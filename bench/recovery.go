package main

import "fmt"

// recovery times how soon full speed returns after class loading has invalidated a hot loop's code.
func (c *comparison) recovery() error {
	fmt.Printf("%-20s %12s %18s %8s\n", "Second implementor", "recovery ms", "us a batch before", "after")
	for vm, command := range c.vms {
		middle, err := medianOf(*runs, func() (sample, error) {
			s, err := c.measure(command, "-cp", "classes", "Recovery")
			if err == nil {
				err = s.scan("recovered in ", "%g", &s.nanos)
			}
			return s, err
		})
		var before, after float64
		if err == nil {
			err = middle.scan("a batch took ", "%g then %g", &before, &after)
		}
		if err != nil {
			return err
		}
		fmt.Printf("%-20s %12.1f %18.1f %8.1f\n", vmNames[vm], middle.nanos/1e6, before/1e3, after/1e3)
	}
	fmt.Println()
	return nil
}
