package ir_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"dewar/internal/c2/ir"
	"dewar/internal/c2/ir/irtext"
)

func read(t *testing.T, text string) *ir.Func {
	t.Helper()
	f := ir.NewFunc()
	if err := irtext.Read(f, strings.ReplaceAll(text, ";", "\n")); err != nil {
		t.Fatal(err)
	}
	f.Analyse()
	return f
}

func TestVerifyRejects(t *testing.T) {
	const diamond = "a:; x = int param; if eq x 0 -> b c; b: <- a; y = int neg x; jump -> d; c: <- a; jump -> d; d: <- b c;"
	for want, text := range map[string]string{
		"not defined":        diamond + "return y",
		"in its state":       diamond + "trap reason=stress [ @0 y ]",
		"number of operands": diamond + "p = int phi y; return p",
		"another kind":       "a:; x = int param; y = long add x 1J; return y",
		"different kinds":    "a:; x = int param; guard eq x 1J reason=stress [ @0 ]; return",
		"has a state":        "a:; safepoint; return",
		"no reason":          "a:; trap [ @0 ]",
		"second way":         "a:; jump -> b; b: <- b a; jump -> b",
	} {
		if err := read(t, text).Verify(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := read(t, diamond+"p = int phi y x; return p").Verify(); err != nil {
		t.Error(err)
	}
}

func TestLoopsAreGathered(t *testing.T) {
	f := read(t, `a:; x = int param; jump -> outer
		outer: <- a next; if eq x 0 -> done enter
		done: <- outer freq=9; return
		enter: <- outer; jump -> inner
		inner: <- enter inner; if eq x 1 -> inner next
		next: <- inner; jump -> outer`)
	if err := f.Verify(); err != nil {
		t.Fatal(err)
	}
	var depths []byte
	for _, b := range f.Blocks {
		depths = append(depths, '0'+byte(b.LoopDepth()))
	}
	if string(depths) != "0112210" || len(f.Loops) != 2 || f.Loops[1].Parent != f.Loops[0] || len(f.Loops[0].Blocks) != 5 {
		t.Errorf("depths %s in\n%v", depths, f)
	}
}

func TestDominanceAgreesWithWalkingTheTree(t *testing.T) {
	random, f := rand.New(rand.NewPCG(1, 2)), ir.NewFunc()
	f.NewBlock(1).SetIdom(nil)
	for n := 1; n < 200; n++ {
		f.NewBlock(1).SetIdom(f.Blocks[max(0, n-1-random.IntN(4))])
	}
	for _, a := range f.Blocks {
		for _, b := range f.Blocks {
			x, y := a, b
			for x != y {
				if x.ID > y.ID {
					x = x.Idom
				} else {
					y = y.Idom
				}
			}
			if ir.CommonDominator(a, b) != x || a.Dominates(b) != (x == a) {
				t.Fatalf("%v and %v: want %v", a, b, x)
			}
		}
	}
}
