package options

import (
	"errors"
	"strconv"
)

// Collector holds the flags that choose the collector and size the heap from the machine's memory.
type Collector struct {
	UseSerial, UseParallel, UseG1, UseZ, UseShenandoah bool

	MaxPauseMillis             int
	Threads, ConcurrentThreads int // zero leaves the choice to the VM
	DynamicThreads             bool
	ExplicitIsConcurrent       bool
	Stress                     bool

	MaxRAMBytes                                     uint64
	InitialRAMPercent, MinRAMPercent, MaxRAMPercent float64
}

var defaultCollector = Collector{DynamicThreads: true, MinRAMPercent: 50, MaxRAMPercent: 25}

const mostCollectorThreads = 1024

func (c *Collector) check() error {
	chosen := 0
	for _, used := range [...]bool{c.UseSerial, c.UseParallel, c.UseG1, c.UseZ, c.UseShenandoah} {
		if used {
			chosen++
		}
	}
	if chosen > 1 {
		return InconsistentError("Multiple garbage collectors selected")
	}
	for _, flag := range [...]struct {
		name  string
		value float64
		most  int
	}{
		{"InitialRAMPercentage", c.InitialRAMPercent, 100},
		{"MinRAMPercentage", c.MinRAMPercent, 100},
		{"MaxRAMPercentage", c.MaxRAMPercent, 100},
		{"ParallelGCThreads", float64(c.Threads), mostCollectorThreads},
		{"ConcGCThreads", float64(c.ConcurrentThreads), mostCollectorThreads},
		{"MaxGCPauseMillis", float64(c.MaxPauseMillis), 1e9},
	} {
		if !(0 <= flag.value && flag.value <= float64(flag.most)) {
			return errors.New("Improperly specified VM option '" + flag.name + "': it must be from 0 to " + strconv.Itoa(flag.most))
		}
	}
	return nil
}
