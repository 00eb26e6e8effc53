// Package live lets other processes watch a running VM: through a socket that only its owner can use, and through
// an endpoint for Prometheus.
package live

import (
	"os"
	"sync/atomic"
	"time"

	"dewar/internal/jit"
	"dewar/internal/mem"
	"dewar/internal/observe/sampler"
	"dewar/internal/vm"
)

// Figures are the state of a VM at one moment. Their JSON is what "dewar stat --json" prints.
type Figures struct {
	PID           int     `json:"pid"`
	UptimeSeconds float64 `json:"uptime_seconds"`
	// CPUSeconds is the time of Java threads in each sampler.Tier, since the watching began.
	CPUSeconds map[string]float64 `json:"cpu_seconds"`

	// Methods and Compilations are by the number of the tier.
	Methods         map[int]int `json:"methods"`
	Compilations    map[int]int `json:"compilations"`
	Failures        int         `json:"failed_compilations"`
	CompileSeconds  float64     `json:"compile_seconds"`
	Deoptimisations int         `json:"deoptimisations"`
	Queued          struct {
		C1 int `json:"c1"`
		C2 int `json:"c2"`
	} `json:"queued"`
	CodeCache struct {
		UsedBytes  int `json:"used_bytes"`
		LimitBytes int `json:"limit_bytes"`
		Sweeps     int `json:"sweeps"`
		Refusals   int `json:"refusals"`
	} `json:"code_cache"`
	WarmCache struct {
		Hits     int `json:"hits"`
		Misses   int `json:"misses"`
		Rejected int `json:"rejected"`
	} `json:"warm_cache"`
	Heap struct {
		UsedBytes        int     `json:"used_bytes"`
		CommittedBytes   int     `json:"committed_bytes"`
		LimitBytes       int     `json:"limit_bytes"`
		YoungCollections int     `json:"young_collections"`
		FullCollections  int     `json:"full_collections"`
		PauseSeconds     float64 `json:"pause_seconds"`
	} `json:"heap"`
	Classes    int    `json:"classes"`
	MetricsURL string `json:"metrics_url,omitempty"`
}

// source makes a VM's figures.
type source struct {
	compiler   *jit.JIT
	metricsURL string
}

// tally adds up samples by tier.
type tally struct {
	watch *sampler.Watch
	cpu   [sampler.TierCount]atomic.Int64
}

func startTally() (t *tally, err error) {
	t = new(tally)
	t.watch, err = sampler.Start(false, func(s sampler.Sample) { t.cpu[s.Tier].Add(int64(s.CPU)) })
	return t, err
}

func (s *source) figures(t *tally) *Figures {
	status, heap := s.compiler.Status(), vm.Heap.Stats()
	f := &Figures{
		PID: os.Getpid(), UptimeSeconds: vm.Uptime().Seconds(), CPUSeconds: map[string]float64{},
		Methods: map[int]int{}, Compilations: map[int]int{}, Failures: status.Failures, CompileSeconds: status.CompileTime.Seconds(),
		Deoptimisations: status.Deoptimisations, Classes: int(vm.LoadedClassCount.Load() - vm.UnloadedClassCount.Load()), MetricsURL: s.metricsURL,
	}
	t.watch.Flush()
	for tier := range sampler.TierCount {
		f.CPUSeconds[tier.String()] = time.Duration(t.cpu[tier].Load()).Seconds()
	}
	for tier := 1; tier < len(status.Methods); tier++ {
		f.Methods[tier], f.Compilations[tier] = status.Methods[tier], status.Compilations[tier]
	}
	f.Queued.C1, f.Queued.C2 = status.BaselineQueue, status.OptimisingQueue
	f.CodeCache.UsedBytes, f.CodeCache.LimitBytes = mem.CodeUsed(), status.LimitBytes
	f.CodeCache.Sweeps, f.CodeCache.Refusals = status.Sweeps, status.FullRefusals
	f.WarmCache.Hits, f.WarmCache.Misses, f.WarmCache.Rejected = status.Recalled, f.Compilations[4], status.Rejected
	f.Heap.UsedBytes, f.Heap.CommittedBytes, f.Heap.LimitBytes = vm.Heap.Used(), vm.Heap.Committed(), vm.Heap.Max()
	f.Heap.YoungCollections, f.Heap.FullCollections = heap.Young.Count, heap.Full.Count
	f.Heap.PauseSeconds = (heap.Young.Total + heap.Full.Total).Seconds()
	return f
}
