package gc

import (
	"math/rand/v2"
	"testing"

	"dewar/internal/gc/sizing"
	"dewar/internal/object"
)

const benchmarkNodes = 1 << 20

// shapes link nodes, which are in address order, so that the first leads to all.
var shapes = []struct {
	name string
	link func(nodes []object.Ref)
}{
	{"list", func(nodes []object.Ref) {
		for i := 1; i < len(nodes); i++ {
			nodes[i-1].Slot(left).Store(nodes[i])
		}
	}},
	{"tree", linkTree},
	{"scattered tree", func(nodes []object.Ref) {
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
		linkTree(nodes)
	}},
}

func linkTree(nodes []object.Ref) {
	rest := nodes[1:]
	for i, half := range [][]object.Ref{rest[:len(rest)/2], rest[len(rest)/2:]} {
		if len(half) > 0 {
			nodes[0].Slot(left + uint32(i)*object.RefBytes).Store(half[0])
			linkTree(half)
		}
	}
}

func benchmarkCollection(b *testing.B, kind Kind) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			vm := newVM(b, Config{Wishes: sizing.Wishes{MaxBytes: gib, YoungBytes: 120 * mib}})
			nodes := make([]object.Ref, benchmarkNodes)
			for b.Loop() {
				b.StopTimer()
				vm.stack[0] = 0
				vm.collect(Full)
				for i := range nodes {
					vm.newNode(0) // garbage
					nodes[i] = vm.newNode(0)
				}
				shape.link(nodes)
				vm.stack[0] = nodes[0]
				b.StartTimer()
				vm.collect(kind)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*benchmarkNodes), "ns/object")
		})
	}
}

func BenchmarkYoung(b *testing.B) { benchmarkCollection(b, Young) }
func BenchmarkFull(b *testing.B)  { benchmarkCollection(b, Full) }

// BenchmarkCleanCards is an idle young collection beside an old space of 1 GiB.
func BenchmarkCleanCards(b *testing.B) {
	vm := newVM(b, Config{Wishes: sizing.Wishes{MaxBytes: 2 * gib}})
	vm.stack[0] = vm.new(vm.bytes, gib)
	vm.collect(Young)
	for b.Loop() {
		vm.collect(Young)
	}
}

// BenchmarkRefill is what generated code pays the runtime for 1 MiB of short-lived objects.
func BenchmarkRefill(b *testing.B) {
	vm := newVM(b, Config{Wishes: sizing.Wishes{MaxBytes: gib}})
	b.SetBytes(mib)
	for b.Loop() {
		for goal := vm.tlab.TakenBytes + mib; vm.tlab.TakenBytes < goal; {
			vm.tlab.Top = vm.tlab.End
			vm.new(vm.node, 0)
		}
	}
}

// BenchmarkDirtyCards is a young collection after scattered stores into a large old table.
func BenchmarkDirtyCards(b *testing.B) {
	const length, stores = 32 * mib, 100_000
	vm := newVM(b, Config{Wishes: sizing.Wishes{MaxBytes: gib, YoungBytes: 120 * mib}})
	random := rand.New(rand.NewPCG(1, 2))
	vm.stack[0] = vm.new(vm.refs, length)
	for b.Loop() {
		b.StopTimer()
		vm.collect(Full)
		for range stores {
			vm.new(vm.bytes, 500) // garbage
			vm.stack[0].Element(random.IntN(length)).Store(vm.newNode(0))
		}
		b.StartTimer()
		vm.collect(Young)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*stores), "ns/store")
}
