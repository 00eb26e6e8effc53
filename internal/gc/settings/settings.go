// Package settings turns HotSpot's flags for the heap and its collectors into the configuration of dewar's one collector.
package settings

import (
	"cmp"
	"time"

	"dewar/internal/gc"
	"dewar/internal/gc/sizing"
	"dewar/internal/host/memorylimit"
	"dewar/internal/options"
)

// NewHeap makes the heap that the options ask for, and records in them what it has chosen.
func NewHeap(o *options.Options, processors int, runtime gc.Runtime, unloader gc.Unloader) (*gc.Heap, error) {
	flags := &o.Collector
	config := gc.Config{
		Wishes: sizing.Wishes{
			InitialBytes: int(o.InitialHeapBytes), MaxBytes: int(o.MaxHeapBytes), YoungBytes: int(o.YoungBytes),
			PauseGoal: time.Duration(flags.MaxPauseMillis) * time.Millisecond,
		},
		AllThreads: !flags.DynamicThreads || flags.Stress,
		Unloader:   unloader, Verify: o.VerifyHeap, Poison: o.StressGC != 0 || flags.Stress, Stress: flags.Stress,
	}
	sizeFromMemory(&config, o)
	chooseCollector(&config, o, processors)
	heap, err := gc.New(config, runtime)
	if err != nil {
		return nil, err
	}
	o.Choose("MaxHeapSize", uint64(heap.Max()))
	o.Choose("InitialHeapSize", uint64(heap.Committed()))
	o.Choose("ParallelGCThreads", config.Threads)
	o.Choose("ConcGCThreads", config.ConcurrentThreads)
	o.Choose("MaxGCPauseMillis", int(sizing.DefaultPauseGoal.Milliseconds()))
	return heap, nil
}

func sizeFromMemory(config *gc.Config, o *options.Options) {
	flags := &o.Collector
	sizesInitial := config.InitialBytes == 0 && flags.InitialRAMPercent != 0
	if config.MaxBytes != 0 && !sizesInitial {
		return
	}
	memory := int(min(flags.MaxRAMBytes, 1<<60))
	if memory == 0 {
		memory = memorylimit.Bytes()
	}
	if config.MaxBytes == 0 {
		config.MaxBytes = max(sizing.DefaultMaxBytes(memory, flags.MinRAMPercent, flags.MaxRAMPercent), config.InitialBytes)
	}
	if sizesInitial {
		config.InitialBytes = min(int(float64(memory)*flags.InitialRAMPercent/100), config.MaxBytes)
	}
}

func chooseCollector(config *gc.Config, o *options.Options, processors int) {
	flags := &o.Collector
	// Past a few threads, memory is the limit.
	const fullyUsed, processorsPerMarker = 8, 4
	config.Threads = cmp.Or(flags.Threads, min(processors, fullyUsed)+max(processors-fullyUsed, 0)/2)
	config.ConcurrentThreads = cmp.Or(flags.ConcurrentThreads, max(config.Threads/processorsPerMarker, 1))
	switch {
	case flags.Stress:
		config.Threads, config.ConcurrentThreads = cmp.Or(flags.Threads, 3), cmp.Or(flags.ConcurrentThreads, 2)
	case flags.UseSerial:
		config.Strategy, config.Threads, config.ConcurrentThreads = sizing.Throughput, 1, 1
	case flags.UseParallel:
		config.Strategy = sizing.Throughput
	case flags.UseG1 || flags.UseZ || flags.UseShenandoah || flags.MaxPauseMillis != 0:
		config.Strategy = sizing.ShortPauses
	}
}
