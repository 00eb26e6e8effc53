package live

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// exposition is Prometheus's text format. No name or label holds any text of the program's.
func exposition(f *Figures) string {
	var b strings.Builder
	family := func(name, help, label string, values map[string]float64) {
		kind := "gauge"
		if strings.HasSuffix(name, "_total") {
			kind = "counter"
		}
		fmt.Fprintf(&b, "# HELP dewar_%s %s\n# TYPE dewar_%[1]s %[3]s\n", name, help, kind)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			labels := ""
			if label != "" {
				labels = fmt.Sprintf("{%s=%q}", label, key)
			}
			fmt.Fprintf(&b, "dewar_%s%s %s\n", name, labels, strconv.FormatFloat(values[key], 'f', -1, 64))
		}
	}
	seconds := func(name, help string, value float64) { family(name, help, "", map[string]float64{"": value}) }
	count := func(name, help string, value int) { seconds(name, help, float64(value)) }
	byTier := func(name, help string, counts map[int]int) {
		values := map[string]float64{}
		for tier, n := range counts {
			values[strconv.Itoa(tier)] = float64(n)
		}
		family(name, help, "tier", values)
	}
	seconds("uptime_seconds", "Time since the VM started.", f.UptimeSeconds)
	family("cpu_seconds_total", "Sampled processor time of Java threads, by the kind of code.", "code", f.CPUSeconds)
	byTier("methods", "Methods whose calls enter compiled code.", f.Methods)
	byTier("compilations_total", "Compilations that gave code.", f.Compilations)
	count("failed_compilations_total", "Compilations that gave no code.", f.Failures)
	seconds("compile_seconds_total", "Time that compilations took.", f.CompileSeconds)
	count("deoptimisations_total", "Optimised code that was given up.", f.Deoptimisations)
	family("queued_compilations", "Methods that wait for a compiler.", "compiler", map[string]float64{"c1": float64(f.Queued.C1), "c2": float64(f.Queued.C2)})
	count("code_cache_used_bytes", "Size of all generated code.", f.CodeCache.UsedBytes)
	count("code_cache_limit_bytes", "Most that the code cache may hold.", f.CodeCache.LimitBytes)
	count("code_cache_sweeps_total", "Sweeps of the code cache.", f.CodeCache.Sweeps)
	count("code_cache_refusals_total", "Compilations that the code cache had no room for.", f.CodeCache.Refusals)
	count("warm_cache_hits_total", "Optimised code that came from the warm cache.", f.WarmCache.Hits)
	count("warm_cache_misses_total", "Optimised code that had to be compiled.", f.WarmCache.Misses)
	count("warm_cache_rejected_total", "Stored code that was out of date.", f.WarmCache.Rejected)
	count("heap_used_bytes", "Size of all objects, dead ones included.", f.Heap.UsedBytes)
	count("heap_committed_bytes", "Present size of the heap.", f.Heap.CommittedBytes)
	count("heap_limit_bytes", "Most that the heap may hold.", f.Heap.LimitBytes)
	family("collections_total", "Garbage collections.", "kind", map[string]float64{"young": float64(f.Heap.YoungCollections), "full": float64(f.Heap.FullCollections)})
	seconds("collection_pause_seconds_total", "Time for which collections stopped the program.", f.Heap.PauseSeconds)
	count("classes", "Classes that are loaded.", f.Classes)
	return b.String()
}
