package verify

import (
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
)

// subroutineBudget bounds the instructions visited in a method with subroutines, whose nesting can
// make the number of states exponential. It is sixteen passes over the largest possible method.
const subroutineBudget = 1 << 20

// inference is verification by type inference (JVMS 4.10.2), as rules for the dataflow solver.
// Subroutines are checked once for each caller, which needs no record of the locals that they touch.
type inference struct {
	*verifier
	graph   *flow.Graph
	heights []int // of the frame before each instruction; 0 until it is visited
	visited int
}

func (v *verifier) inferTypes() {
	for in := range bytecode.All(v.code.Bytes) {
		v.bci = in.BCI
		v.checkOperands(in)
	}
	rules := &inference{verifier: v, graph: flow.NewGraph(v.method), heights: make([]int, len(v.code.Bytes))}
	flow.Propagate(rules.graph, v.frame, rules)
}

func (r *inference) Step(frame []Type, in bytecode.Instruction) []Type {
	r.frame, r.bci = frame, in.BCI
	r.checkHeight(in.BCI, len(frame))
	r.checkOverflow() // a handler starts with one operand
	if r.visited++; r.graph.HasSubroutines && r.visited > subroutineBudget {
		r.reject("Subroutines are nested too deeply to verify", "")
	}
	r.execute(in)
	end := len(r.code.Bytes)
	if in.Next() == end && !in.Op.Has(bytecode.NoFallThrough) || in.Op == bytecode.Ret && frame[in.Index].number() == end {
		r.reject(fallsOffEnd, "")
	}
	return r.frame
}

func (r *inference) checkHeight(bci, height int) {
	if known := r.heights[bci]; known != 0 && known != height {
		r.reject("Inconsistent stack height", "%d != %d at %d", height-r.stackBase, known-r.stackBase, bci)
	}
	r.heights[bci] = height
}

func (r *inference) Meet(b *flow.Block, frame, other []Type) (changed bool) {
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

func (r *inference) ReturnAddress(t Type) int {
	if t.sort() != returnAddress {
		return 0
	}
	return t.number()
}
