package verify

import (
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
)

// inference is verification by type inference (JVMS 4.10.2), as rules for the dataflow solver.
type inference struct {
	*verifier
	heights []int // of the frame before each instruction; 0 until it is visited
}

func (v *verifier) inferTypes() {
	calls, returns := 0, 0
	for in := range bytecode.All(v.code.Bytes) {
		v.bci = in.BCI
		v.checkOperands(in)
		switch in.Op {
		case bytecode.Jsr:
			calls++
		case bytecode.Ret:
			returns++
		}
	}
	v.spendOnStorage(2 * calls * returns) // each ret has an edge to each caller
	graph := flow.NewGraph(v.method)
	v.spendOnStorage(len(graph.Blocks) * len(v.frame))
	v.unions = v.unions[:0]
	if misuse := flow.Propagate(graph, v.frame, &inference{v, make([]int, len(v.code.Bytes))}); misuse != nil {
		v.bci = misuse.BCI
		v.reject(misuse.Problem, "")
	}
}

func (r *inference) Step(frame []Type, in bytecode.Instruction) []Type {
	r.frame, r.bci = frame, in.BCI
	if r.heights[in.BCI] == 0 && in.Op.Has(bytecode.EndsBlock) {
		r.spendOnStorage(4 * (len(frame) - r.stackBase)) // storage that grows is copied
	}
	r.spend(1)
	r.checkHeight(in.BCI, len(frame))
	r.checkOverflow() // a handler starts with one operand
	r.execute(in)
	if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
		r.forgetUninitialized()
	}
	if in.Next() == len(r.code.Bytes) && !in.Op.Has(bytecode.NoFallThrough) {
		r.reject(fallsOffEnd, "")
	}
	return r.frame
}

// forgetUninitialized keeps new objects from entering or leaving a subroutine, where two of them could get one type.
func (r *inference) forgetUninitialized() {
	for i, t := range r.frame {
		if t.sort() == uninitialized {
			r.frame[i] = top
		}
	}
}

func (r *inference) checkHeight(bci, height int) {
	if known := r.heights[bci]; known != 0 && known != height {
		r.reject("Inconsistent stack height", "%d != %d at %d", height-r.stackBase, known-r.stackBase, bci)
	}
	r.heights[bci] = height
}

func (r *inference) Meet(b *flow.Block, frame, other []Type) (changed bool) {
	r.spend(len(frame))
	r.checkHeight(b.Start, len(frame))
	r.checkHeight(b.Start, len(other))
	for i, t := range frame {
		if t == other[i] {
			continue
		}
		joined := r.join(t, other[i])
		if i == r.stackBase-1 { // the constructor call is owed if any path owes it
			joined = uninitializedThis
		} else if i >= r.stackBase && joined == top {
			r.reject("Mismatched stack types", "%s and %s at %d", r.describe(t), r.describe(other[i]), b.Start)
		}
		frame[i], changed = joined, changed || joined != t
	}
	return changed
}

func (r *inference) Caught(catchType int) Type { return r.caught(catchType) }

func (r *inference) IsWide(t Type) bool { return t.isWide() }

func (r *inference) Subroutine(t Type) int {
	if t.sort() != returnAddress {
		return 0
	}
	return t.number()
}
