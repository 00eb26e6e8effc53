package vm

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"dewar/internal/abi"
	"dewar/internal/vm/fatal"
)

var goMethodCalls struct {
	sync.Mutex
	counts map[*Method]uint64
}

func countGoMethod(m *Method) {
	goMethodCalls.Lock()
	defer goMethodCalls.Unlock()
	if goMethodCalls.counts == nil {
		goMethodCalls.counts = map[*Method]uint64{}
	}
	goMethodCalls.counts[m]++
}

func printCrossings() {
	fatal.Printf("Crossings to Go, by reason:\n")
	for r := range abi.RequestCount {
		var total uint64
		for _, t := range threadTable.Values() {
			total += t.crossings[r]
		}
		if total != 0 {
			fatal.Printf("%12d  %s\n", total, r)
		}
	}
	goMethodCalls.Lock()
	defer goMethodCalls.Unlock()
	counts := goMethodCalls.counts
	methods := slices.SortedFunc(maps.Keys(counts), func(a, b *Method) int { return cmp.Compare(counts[b], counts[a]) })
	fatal.Printf("The Go methods that were called most:\n")
	for _, m := range methods[:min(len(methods), 20)] {
		fatal.Printf("%12d  %s\n", counts[m], m)
	}
}
