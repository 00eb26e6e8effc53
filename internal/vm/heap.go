package vm

import (
	"cmp"
	"time"

	"dewar/internal/gc"
)

// createHeap turns the flags into the collector's configuration.
func createHeap() (err error) {
	flags := &Options.Collector
	config := gc.Config{
		InitialBytes: int(Options.InitialHeapBytes), MaxBytes: int(Options.MaxHeapBytes), YoungBytes: int(Options.YoungBytes),
		PauseGoal: time.Duration(flags.MaxPauseMillis) * time.Millisecond, AllThreads: !flags.DynamicThreads || flags.Stress,
		Unloader: &unloading, Verify: Options.VerifyHeap, Poison: Options.StressGC != 0 || flags.Stress, Stress: flags.Stress,
	}
	sizeFromMemory(&config)
	chooseCollector(&config)
	if Heap, err = gc.New(config, collectorView{}); err != nil {
		return err
	}
	Options.Choose("MaxHeapSize", uint64(Heap.Max()))
	Options.Choose("InitialHeapSize", uint64(Heap.Committed()))
	Options.Choose("ParallelGCThreads", config.Threads)
	Options.Choose("ConcGCThreads", config.ConcurrentThreads)
	Options.Choose("MaxGCPauseMillis", int(gc.DefaultPauseGoal.Milliseconds()))
	return nil
}

func sizeFromMemory(config *gc.Config) {
	flags := &Options.Collector
	sizesInitial := config.InitialBytes == 0 && flags.InitialRAMPercent != 0
	if config.MaxBytes != 0 && !sizesInitial {
		return
	}
	memory := int(min(flags.MaxRAMBytes, 1<<60))
	if memory == 0 {
		memory = gc.MemoryLimit()
	}
	if config.MaxBytes == 0 {
		config.MaxBytes = max(gc.DefaultMaxBytes(memory, flags.MinRAMPercent, flags.MaxRAMPercent), config.InitialBytes)
	}
	if sizesInitial {
		config.InitialBytes = min(int(float64(memory)*flags.InitialRAMPercent/100), config.MaxBytes)
	}
}

func chooseCollector(config *gc.Config) {
	flags := &Options.Collector
	// Past a few threads, memory is the limit.
	const fullyUsed, processorsPerMarker = 8, 4
	processors := Processors()
	config.Threads = cmp.Or(flags.Threads, min(processors, fullyUsed)+max(processors-fullyUsed, 0)/2)
	config.ConcurrentThreads = cmp.Or(flags.ConcurrentThreads, max(config.Threads/processorsPerMarker, 1))
	switch {
	case flags.Stress:
		config.Threads, config.ConcurrentThreads = cmp.Or(flags.Threads, 3), cmp.Or(flags.ConcurrentThreads, 2)
	case flags.UseSerial:
		config.Strategy, config.Threads, config.ConcurrentThreads = gc.Throughput, 1, 1
	case flags.UseParallel:
		config.Strategy = gc.Throughput
	case flags.UseG1 || flags.UseZ || flags.UseShenandoah || flags.MaxPauseMillis != 0:
		config.Strategy = gc.ShortPauses
	}
}
