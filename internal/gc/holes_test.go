package gc

import (
	"testing"

	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
)

func TestALargeObjectGetsTheTightestHole(t *testing.T) {
	l, at := &newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: 16 * mib}}).old.holes, mem.Addr(mem.HeapStart)
	for _, size := range []mem.Addr{30, 25, 17, 70, 40} {
		l.add(span{at, at + size*mib})
		at += 100 * mib
	}
	if got := l.bytesFor(20*mib) / mib; got != 30+25+70+40 {
		t.Errorf("there are %d MiB for such objects", got)
	}
	for _, want := range []int{25, 30, 40, 70} {
		if got := l.take(20*mib).bytes() / mib; got != want {
			t.Fatalf("got a hole of %d MiB, want %d", got, want)
		}
	}
	if l.has(20*mib) || !l.has(17*mib) || l.has(1<<50) || l.bytesFor(1<<50) != 0 {
		t.Error("only the smallest hole should be left")
	}
}
