package flow

import (
	"fmt"
	"slices"
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
)

// probe returns the index of the method's one nop, which marks the place that a test looks at.
func probe(g *Graph) int {
	for in := range bytecode.All(g.Code.Bytes) {
		if in.Op == bytecode.Nop {
			return in.BCI
		}
	}
	panic("no nop")
}

func spell(slots []Slot) (text string) {
	for _, slot := range slots {
		text += string(max(slot.Kind(), '.'))
	}
	return text
}

func TestBlocks(t *testing.T) {
	g := NewGraph(classtest.StaticMethod("(I)V", 1, 1, `
		loop: iload_0 | ifeq done
		try: iinc 0 -1 | end: goto loop
		aconst_null | athrow
		handler: pop
		done: return
		.catch try end handler`))
	var got []string
	for _, b := range g.Blocks {
		text := fmt.Sprint(b.Start, "-", b.End)
		for _, next := range b.Successors {
			text += fmt.Sprint(" >", next.Start)
		}
		for _, catch := range b.Handlers {
			text += fmt.Sprint(" !", catch.Block.Start)
		}
		got = append(got, text)
	}
	want := []string{"0-4 >13 >4", "4-7 >7 !12", "7-10 >0", "10-12", "12-13 >13", "13-14"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, b := range g.Blocks {
		if b.IsLoopHeader != (b.Start == 0) || b.IsBackwardTarget != (b.Start == 0) ||
			b.Reachable != (b.Start != 10) || b.IsHandler != (b.Start == 12) {
			t.Errorf("wrong flags: %+v", b)
		}
	}
	if len(g.Order) != 5 || g.Order[0].Start != 0 || g.Order[4].Start != 13 || len(g.Order[4].Predecessors) != 2 {
		t.Errorf("wrong order: %v", g.Order)
	}
}

func TestEveryCycleHasAHeader(t *testing.T) {
	for name, source := range map[string]string{
		"irreducible":  "iload_0 | ifeq y | x: iinc 0 1 | y: iload_0 | ifgt x | return",
		"by exception": "aconst_null | start: athrow | end: | .catch start end start",
	} {
		g := NewGraph(classtest.StaticMethod("(I)V", 1, 1, source))
		if !g.HasLoops || !slices.ContainsFunc(g.Order, func(b *Block) bool { return b.IsLoopHeader }) {
			t.Errorf("%s: no loop found", name)
		}
	}
}

func TestLiveness(t *testing.T) {
	for source, want := range map[string][]int{
		"iload_0 | pop | nop | iload_1 | ireturn":                                     {1},
		"nop | iconst_0 | istore_1 | iload_1 | iinc 2 1 | ireturn":                    {2},
		"nop | lload 63 | l2i | ireturn":                                              {63, 64},
		"top: iload_0 | pop | nop | goto top":                                         {0},
		"a: iconst_0 | istore_1 | nop | return | h: iload_1 | ireturn | .catch a h h": {1},
		"jsr s | iload_2 | ireturn | s: astore_1 | nop | ret 1":                       {1, 2},
	} {
		g := NewGraph(classtest.StaticMethod("()I", 2, 70, source))
		var got []int
		for slot := range 70 {
			if g.LiveAt(probe(g)).Has(slot) {
				got = append(got, slot)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}

func TestFrames(t *testing.T) {
	for source, want := range map[string]string{ // on entry the locals are an int, a long and a reference
		"nop | return": "IJ.L.",
		"aload_3 | lload_1 | dup2_x1 | nop | return":                          "IJ.L.J.LJ.",
		"fconst_0 | fstore_2 | nop | return":                                  "I.FL.",
		"dconst_0 | dstore_2 | nop | return":                                  "I.D..",
		"new A | dup | astore 4 | nop | return":                               "IJ.LLL",
		"iload_0 | ifeq j | aload_3 | astore_0 | j: nop | return":             ".J.L.",
		"j: nop | iconst_0 | istore_3 | goto j":                               "IJ...",
		"a: iconst_0 | istore_3 | return | h: nop | athrow | .catch a h h":    "IJ...L",
		"a: iconst_0 | istore_3 | b: return | h: nop | athrow | .catch a b h": "IJ.L.L",
		"return | nop | return":                                               "",
	} {
		f := NewFrames(classtest.StaticMethod("(ZJ[I)V", 5, 5, source))
		bci := probe(f.Graph)
		if got := spell(f.At(bci, nil, nil)); got != want || f.Depth(bci) != max(len(want)-5, -1) {
			t.Errorf("%s: got %q at depth %d, want %q", source, got, f.Depth(bci), want)
		}
	}
}

func TestSubroutineCallersStayApart(t *testing.T) {
	f := NewFrames(classtest.StaticMethod("()V", 1, 3, `
		aconst_null | astore_0 | jsr outer
		iconst_0 | istore_0 | jsr outer
		return
		outer: astore_1 | jsr inner | ret 1
		inner: astore_2 | nop | ret 2`))
	const firstCaller, secondCaller, inOuter = 5, 10, 15
	for caller, want := range map[uint64]string{firstCaller: "LRR", secondCaller: "IRR"} {
		frame := []uint64{0, ReturnAddressTag | caller, ReturnAddressTag | inOuter}
		if got := spell(f.At(probe(f.Graph), func(slot int) uint64 { return frame[slot] }, nil)); got != want {
			t.Errorf("returning to %d: got %s, want %s", caller, got, want)
		}
	}
	for bci, want := range map[int]string{probe(f.Graph): ".RR", firstCaller: "LRR", secondCaller: "IRR"} {
		if got := spell(f.At(bci, nil, nil)); got != want {
			t.Errorf("at %d for any caller: got %s, want %s", bci, got, want)
		}
	}
}

func TestRunningSubroutineKnowsItsCallersLocals(t *testing.T) {
	const callers = "aconst_null | astore_0 | jsr s | iconst_0 | istore_0 | jsr s | return | s: "
	const fromFirst = ReturnAddressTag | 5
	for source, want := range map[string]string{
		"nop | astore_1 | ret 1":                       "L.R",
		"astore_1 | nop | ret 1":                       "LR",
		"astore_1 | iconst_0 | istore_0 | nop | ret 1": "IR",
		"astore_1 | iconst_0 | ifeq q | ret 1 | q: iconst_0 | istore_1 | nop | return": ".I",
	} {
		f := NewFrames(classtest.StaticMethod("()V", 1, 2, callers+source))
		if got := spell(f.At(probe(f.Graph), func(int) uint64 { return fromFirst }, nil)); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestAtDoesNotAllocate(t *testing.T) {
	f := NewFrames(classtest.StaticMethod("(J)V", 2, 2, "lload_0 | invokestatic A m (J)[I | nop | return"))
	bci, buffer := probe(f.Graph), make([]Slot, 4)
	if n := testing.AllocsPerRun(5, func() { f.At(bci, nil, buffer) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAStaticAccessorKeepsItsHandle(t *testing.T) {
	for access, want := range map[string]bool{
		"getfield java/lang/invoke/VarHandleInts$FieldStaticReadOnly base Ljava/lang/Object;":                true,
		"invokestatic java/lang/invoke/DirectMethodHandle staticBase (Ljava/lang/Object;)Ljava/lang/Object;": true,
		"getfield java/lang/invoke/VarHandleInts$FieldInstanceReadOnly receiverType Ljava/lang/Class;":       false,
	} {
		b := &classtest.Builder{Builder: classwriter.New(49, "java/lang/invoke/Accessor")}
		b.Method(classfile.AccStatic, "get", "(Ljava/lang/Object;)V", b.Code(1, 1, "aload_0 | "+access+" | nop | pop | return"))
		g := NewGraph(&b.Parse().Methods[0])
		if got := g.LiveAt(probe(g)).Has(0); got != want || g.KeepsHandle() != want {
			t.Errorf("after %s the handle is live: %v, want %v", access, got, want)
		}
	}
}

func TestBalancesMonitors(t *testing.T) {
	const call = " | invokestatic T g ()V | "
	for source, want := range map[string]bool{
		"aload_0 | monitorenter | aload_0 | monitorexit | return": true,
		"aload_0 | dup | astore_1 | monitorenter | try: nop" + call + `aload_1 | monitorexit | end: return
			handler: aload_1 | monitorexit | last: athrow | .catch try end handler | .catch handler last handler`: true,
		"aload_0 | monitorenter | aload_0 | aconst_null | astore_0 | monitorexit | return":                                           true,
		"aload_0 | dup | astore_1 | monitorenter | aload_0 | monitorexit | return":                                                   true,
		"aload_0 | astore_1 | aload_1 | monitorenter | aload_0 | monitorexit | return":                                               true,
		"aload_0 | dup | astore_1 | monitorenter | aload_1 | dup | pop | monitorexit | return":                                       true,
		"aload_1 | astore_0 | aload_0 | monitorenter | aload_1 | monitorexit | return":                                               true,
		"aload_0 | monitorenter | aload_0 | goto on | on: monitorexit | return":                                                      true,
		"aload_0 | monitorenter | aload_1 | astore_0 | aload_0 | monitorexit | return":                                               false,
		"aload_0 | dup | astore_0 | monitorenter | aload_1 | monitorexit | return":                                                   false,
		"aload_0 | monitorenter | aload_0 | ifnull on | aload_1 | astore_0 | on: aload_0 | monitorexit | return":                     false,
		"aload_0 | monitorenter | again: aload_1 | ifnull on | aload_1 | astore_0 | goto again | on: aload_0 | monitorexit | return": false,
		"getstatic T f Ljava/lang/Object; | monitorenter | getstatic T f Ljava/lang/Object; | monitorexit | return":                  false,
		"aload_0 | monitorenter | return":                                  false,
		"aload_0 | monitorexit | return":                                   false,
		"aload_0 | monitorenter | aload_1 | monitorexit | return":          false,
		"aload_0 | monitorenter" + call + "aload_0 | monitorexit | return": false,
		`aload_0 | monitorenter | aload_0 | monitorexit | jsr shallow | lconst_0 | lconst_0 | jsr deep | pop2 | pop2 | return
			shallow: astore_1 | ret 1 | deep: astore_1 | ret 1`: false,
		"again: aload_0 | monitorenter | goto again": false,
	} {
		if got := NewGraph(classtest.StaticMethod("(Ljava/lang/Object;Ljava/lang/Object;)V", 2, 2, source)).BalancesMonitors(); got != want {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}
