package mem

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func newArena(t *testing.T, size Low) *Arena {
	if err := MapAreas(); err != nil {
		t.Fatal(err)
	}
	start := NonProfiledCode.Allocate(int(size))
	return &Arena{name: "test", start: start, end: start + size, grain: 16, poison: 0x0d}
}

func content(e Extent) []byte { return Slice[byte](e.Start.Addr(), int(e.Bytes)) }

// Each allocation is filled with its own address, so an overlap or a discarded live page shows.
func TestAllocationsComeZeroedAndStayIntact(t *testing.T) {
	a, random := newArena(t, 1<<20), rand.New(rand.NewPCG(1, 2))
	filling := func(e Extent) []byte { return bytes.Repeat([]byte{byte(e.Start>>4) | 1}, int(e.Bytes)) }
	var live []Extent
	for round := range 200 {
		for a.Used() < 1<<19 {
			size := 1 + random.IntN(1<<random.IntN(14))
			e := a.ExtentOf(a.Allocate(size), size)
			if bytes.Count(content(e), []byte{0}) != int(e.Bytes) {
				t.Fatalf("round %d: %+v is not zero", round, e)
			}
			copy(content(e), filling(e))
			live = append(live, e)
		}
		random.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
		a.Free(live[len(live)/2:])
		live = live[:len(live)/2]
		for _, e := range live {
			if !bytes.Equal(content(e), filling(e)) {
				t.Fatalf("round %d: %+v has changed", round, e)
			}
		}
	}
	a.Free(live)
	if span := a.Span(); a.Used() != 0 || a.TryAllocate(span) != a.start {
		t.Errorf("the holes did not merge into one of %d bytes", span)
	}
}

func TestFreedMemoryIsPoisoned(t *testing.T) {
	a := newArena(t, 1<<16)
	Poison = true
	defer func() { Poison = false }()
	e := a.ExtentOf(a.Allocate(3*PageBytes), 3*PageBytes)
	if a.Free([]Extent{e}); bytes.Count(content(e), []byte{0x0d}) != int(e.Bytes) {
		t.Error("freed memory is not all poison")
	}
}

func TestFreeingTwicePanics(t *testing.T) {
	a := newArena(t, 1<<12)
	e := []Extent{a.ExtentOf(a.Allocate(32), 32)}
	a.Free(e)
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	a.Free(e)
}
