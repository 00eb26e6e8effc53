package gc

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// twin is what an object of the heap should look like.
type twin struct {
	class  *meta.Class
	mark   uint32
	length int
	edges  []*twin // of a weak reference, the referent comes first
}

func (vm *fakeVM) edge(ref object.Ref, i int) object.Slot {
	switch ref.Class() {
	case vm.node:
		return ref.Slot([]uint32{left, right, extra}[i])
	case vm.weak:
		return ref.Slot([]uint32{referent, queue}[i])
	}
	return ref.Element(i)
}

// mutator makes the same random changes to the heap and to a graph of twins.
type mutator struct {
	*fakeVM
	random  *rand.Rand
	roots   [2 * stackSlots]*twin // the stack, and then the statics
	statics object.Slot
}

func (m *mutator) root(i int) object.Slot {
	if i < stackSlots {
		return object.Slot(mem.Of(&m.stack[i]))
	}
	return m.statics + object.Slot(i-stackSlots)*64*object.RefBytes // spread over many cards
}

// pick walks a few random strong edges from a random root.
func (m *mutator) pick() (object.Ref, *twin) {
	i := m.random.IntN(len(m.roots))
	ref, w := m.root(i).Load(), m.roots[i]
	for steps := m.random.IntN(6); steps > 0 && w != nil && len(w.edges) > 0; steps-- {
		e := m.strongEdge(w)
		if w.edges[e] == nil {
			break
		}
		ref, w = m.edge(ref, e).Load(), w.edges[e]
	}
	return ref, w
}

func (m *mutator) strongEdge(w *twin) int {
	if w.class == m.weak {
		return 1
	}
	return m.random.IntN(len(w.edges))
}

func (m *mutator) create() (object.Ref, *twin) {
	w := &twin{class: m.node, mark: m.random.Uint32() &^ object.AgeMask, edges: make([]*twin, 3)}
	length := m.random.IntN(40)
	if m.random.IntN(100) == 0 {
		length = m.random.IntN(20_000)
	}
	switch m.random.IntN(8) {
	case 0:
		w.class, w.length, w.edges = m.bytes, 4*length+m.random.IntN(4), nil
	case 1:
		w.class, w.length, w.edges = m.refs, length, make([]*twin, length)
	case 2:
		w.class, w.edges = m.weak, w.edges[:2]
	}
	ref := m.new(w.class, w.length)
	body := mem.Slice[byte](ref.Addr(), ref.Bytes())[object.ElementsOffset(0):]
	if bytes.Count(body, []byte{0}) != len(body) {
		m.tb.Fatalf("a new object of %d bytes is not zeroed", ref.Bytes())
	}
	*ref.Mark() = w.mark
	if w.class == m.bytes {
		copy(object.Elements[byte](ref), w.content())
	}
	for range min(len(w.edges), 3) { // a new object's stores need no card marks
		e := m.random.IntN(len(w.edges))
		*m.edge(ref, e).Ptr(), w.edges[e] = m.pick()
	}
	return ref, w
}

func (w *twin) content() []byte { return bytes.Repeat([]byte{byte(w.mark >> 8)}, w.length) }

func (m *mutator) step() {
	ref, w := m.pick()
	if m.random.IntN(4) > 0 {
		ref, w = m.create()
	}
	if holder, hw := m.pick(); hw != nil && len(hw.edges) > 0 && m.random.IntN(10) > 0 {
		e := m.strongEdge(hw)
		m.edge(holder, e).Store(ref)
		hw.edges[e] = w
		return
	}
	i := m.random.IntN(len(m.roots))
	m.root(i).Store(ref)
	m.roots[i] = w
}

// compare checks that the strongly reachable graphs are the same, and returns their size in bytes.
// If exact, weak references to anything else must have been cleared.
func (m *mutator) compare(exact bool) (size int) {
	places := map[*twin]object.Ref{nil: 0}
	var visit func(ref object.Ref, w *twin)
	visit = func(ref object.Ref, w *twin) {
		if place, seen := places[w]; seen {
			if place != ref {
				m.tb.Fatalf("one object is at both %#x and %#x", place, ref)
			}
			return
		}
		places[w] = ref
		if ref == 0 || ref.Class() != w.class || *ref.Mark()&^object.AgeMask != w.mark || w.class.IsArray() && ref.Length() != w.length {
			m.tb.Fatalf("the object at %#x has the wrong header", ref)
		}
		if w.class == m.bytes && !bytes.Equal(object.Elements[byte](ref), w.content()) {
			m.tb.Fatalf("the array at %#x has the wrong content", ref)
		}
		size += ref.Bytes()
		for e, target := range w.edges {
			if w.class != m.weak || e > 0 {
				visit(m.edge(ref, e).Load(), target)
			}
		}
	}
	for i, w := range m.roots {
		visit(m.root(i).Load(), w)
	}
	for w, ref := range places {
		if w == nil || w.class != m.weak {
			continue
		}
		want, strong := places[w.edges[0]]
		if got := ref.Slot(referent).Load(); got != want && (strong || exact) {
			m.tb.Fatalf("a weak reference holds %#x, want %#x", got, want)
		}
	}
	return size
}

func (vm *fakeVM) takePending() (list []object.Ref) {
	for ref := vm.TakePending(); ref != 0; {
		list = append(list, ref)
		link := ref.Slot(discovered)
		ref = link.Load()
		link.Store(0)
	}
	return list
}

func newMutator(vm *fakeVM, seed uint64) *mutator {
	return &mutator{fakeVM: vm, random: rand.New(rand.NewPCG(seed, 0)), statics: object.NewRoots(64 * stackSlots)}
}

func (m *mutator) run(rounds int) {
	for range rounds {
		for range 10 {
			for range 100 {
				m.step()
			}
			m.blocking(func() {})
		}
		m.compare(false)
	}
}

func (m *mutator) compareAfterFullCollection() {
	m.takePending()
	m.collect(Full)
	if live := m.compare(true); live != m.Used() {
		m.tb.Fatalf("%d bytes are used after a full collection, but %d are alive", m.Used(), live)
	}
}

func TestRandomGraphsSurviveCollections(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			vm := newVM(t, Config{
				Wishes: sizing.Wishes{MaxBytes: 8 * mib, YoungBytes: 96 * kib << (seed % 4)},
				Verify: true, Poison: seed < 6, Threads: 1 + int(seed%3), AllThreads: true,
			})
			m := newMutator(vm, seed)
			for range 4 {
				m.run(10)
				m.compareAfterFullCollection()
			}
			if stats := vm.Stats(); stats.Young.Count < 5 || stats.PromotedBytes == 0 {
				t.Fatalf("the test did too little: %+v", stats)
			}
		})
	}
}

// The background's work is done between the steps of one thread here, so a seed always gives the same run.
func TestRandomGraphsSurviveCyclesInEveryPhase(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			vm := steppedVM(t, Config{Wishes: sizing.Wishes{YoungBytes: 96 * kib << (seed % 3), PauseGoal: []time.Duration{time.Hour, 1}[seed%2]}})
			m := newMutator(vm, seed)
			for round := 0; round < 400 || vm.Stats().EvacuatedBytes == 0 && round < 4000; round++ {
				for range 100 {
					m.step()
				}
				for range m.random.IntN(60) {
					vm.advance(func() bool { return true })
				}
				if round%20 == 0 {
					m.compare(false)
					vm.takePending()
				}
				if round == 100+int(seed)*7 {
					m.compareAfterFullCollection()
				}
			}
			if stats := vm.Stats(); stats.EvacuatedBytes == 0 {
				t.Fatalf("the test did too little: %+v", stats)
			}
		})
	}
}

func TestRandomGraphsSurviveCyclesBesideThreads(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			vm := newVM(t, Config{
				Wishes: sizing.Wishes{MaxBytes: 64 * mib, PauseGoal: time.Millisecond},
				Stress: true, Verify: seed == 0, Poison: true, Threads: 3, ConcurrentThreads: 2, AllThreads: true,
			})
			var mutators []*mutator
			for i := range uint64(3) {
				mutators = append(mutators, newMutator(vm.newThread(), 3*seed+i))
			}
			var threads sync.WaitGroup
			for _, m := range mutators {
				threads.Go(func() {
					m.world.RLock()
					defer m.world.RUnlock()
					for m.run(10); m.Stats().Cycles.Count < 4; {
						m.run(1)
					}
				})
			}
			vm.blocking(threads.Wait)
			if stats := vm.Stats(); stats.EvacuatedBytes == 0 {
				t.Fatalf("the test did too little: %+v", stats)
			}
		})
	}
}
