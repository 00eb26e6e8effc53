// Package opt holds C2's passes. Each takes a graph that has been analysed and leaves it so, and reports whether it
// changed enough for another simplification to be worth its time.
package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// Loops says what Simplify may do to loops.
type Loops struct {
	Hoist       bool // move out what is invariant
	RangeChecks bool // check a counted loop's indices once, before it
}

// simplifier passes every value through the builder again, now that the whole of each loop is known.
type simplifier struct {
	*fold.Builder
	Loops
	ends     []fold.Point // by block ID; the Block is nil if no path leads out
	everyRun []bool       // by block ID: the block runs on each trip through its innermost loop
	written  []ir.AliasSet
	// lastTested is, by value, the ID of the last block that tests its type.
	lastTested map[*ir.Value]int32
	// These are likewise for a class that paths have joined, which might be that of any object, and for any type at all.
	lastTestedJoin, lastTestedAny int32
	// equated has the objects that were compared with another, or whose classes were. A test of either may type both.
	equated map[*ir.Value]bool
	keys    map[*ir.Block]ir.Type // see noteKeys
	scratch []*ir.Value
	folded  bool
	// freedLoads means that a check of class initialisation has left a loop, whose loads another walk can then move.
	freedLoads bool
}

// Simplify folds constants and branches, numbers values, removes redundant checks and loads, and optimises loops.
func Simplify(b *fold.Builder, loops Loops) (changed bool) {
	f := b.F
	prunePhis(f)
	b.Restart()
	s := simplifier{Builder: b, Loops: loops, ends: make([]fold.Point, len(f.Blocks)), lastTested: map[*ir.Value]int32{}, equated: map[*ir.Value]bool{}}
	s.surveyLoops()
	for _, block := range f.Blocks {
		if s.enter(block) {
			s.visit(block)
		}
		if s.Block == nil {
			dropSuccessors(block, nil)
		}
		s.ends[block.ID] = s.Here()
	}
	f.ResolveAll()
	f.Analyse()
	return s.freedLoads && s.Hoist && Simplify(b, loops) || s.folded
}

// dropSuccessors removes the edges out of a block, but for the one to keep.
func dropSuccessors(b, keep *ir.Block) {
	for _, succ := range b.Succs {
		if succ != keep {
			succ.RemovePred(b)
		}
	}
	if b.Succs, b.Cases = b.Succs[:0], nil; keep != nil {
		b.Succs = append(b.Succs, keep)
	}
}

// enter moves the builder to the start of a block, and reports whether a path leads there.
func (s *simplifier) enter(b *ir.Block) bool {
	s.MoveTo(fold.Point{})
	var idom *ir.Block
	for _, pred := range b.Preds {
		switch {
		case pred.ID >= b.ID:
		case idom == nil:
			idom = pred
			s.MoveTo(s.ends[pred.ID])
		default:
			idom = ir.CommonDominator(idom, pred)
			s.Merge(s.ends[pred.ID].Memory)
		}
	}
	if idom == nil && b.ID != 0 {
		return false
	}
	b.SetIdom(idom)
	if s.Block = b; b.IsLoopHeader() {
		s.Forget(s.written[b.ID])
	}
	if len(b.Preds) == 1 {
		s.assumeEdge(b.Preds[0], b)
	}
	return true
}

func (s *simplifier) assumeEdge(from, to *ir.Block) {
	switch control := from.Control; {
	case control.Op == ir.If && from.Succs[0] == to:
		s.Assume(fold.TestOf(control))
	case control.Op == ir.If:
		s.Assume(fold.TestOf(control).Not())
	case control.Op == ir.Switch && from.Succs[0] != to:
		s.Learn(control.Args[0], s.keys[to])
	}
}

// noteKeys finds the range of the keys that lead to each successor of a Switch.
func (s *simplifier) noteKeys(b *ir.Block) {
	if s.keys == nil {
		s.keys = map[*ir.Block]ir.Type{}
	}
	for _, c := range b.Cases {
		keys, seen := s.keys[b.Succs[c.Succ]]
		if keys.Max = int64(c.Key); !seen {
			keys.Min = keys.Max
		}
		s.keys[b.Succs[c.Succ]] = keys
	}
}

func (s *simplifier) visit(b *ir.Block) {
	b.Phis = slices.DeleteFunc(b.Phis, replaceTrivialPhi)
	mergeEqualPhis(b)
	for _, phi := range b.Phis {
		if b.IsLoopHeader() {
			s.typeLoopPhi(phi)
		} else {
			phi.Type = phi.Type.Meet(s.JoinTypes(phi))
		}
	}
	needsPoll := b.IsLoopHeader() && !isShort(b.Loop)
	s.scratch, b.Values = append(s.scratch[:0], b.Values...), b.Values[:0]
	for _, v := range s.scratch {
		s.F.Origin = v.Origin
		if v.Op == ir.Safepoint {
			if !needsPoll {
				continue
			}
			needsPoll = false
		}
		v.ResolveArgs()
		if same := s.place(v); same != v {
			v.ReplaceWith(same)
		}
		s.freedLoads = s.freedLoads || v.ChecksInitialisation() && b.Loop != nil && !slices.Contains(b.Values, v)
		if s.Block == nil {
			s.folded = true
			return
		}
	}
	s.visitControl(b)
}

func (s *simplifier) visitControl(b *ir.Block) {
	control := b.Control
	control.ResolveArgs()
	var only *ir.Block
	switch control.Op {
	case ir.If:
		t := s.Canonical(fold.TestOf(control))
		t.Into(control)
		if only = branchTarget(b, s.Decide(t)); only == nil {
			s.noteTest(t)
		}
	case ir.Switch:
		only = switchTarget(b, control.Args[0])
		s.noteKeys(b)
	}
	if only != nil {
		dropSuccessors(b, only)
		b.Append(s.F.NewValue(ir.Jump, ir.Void))
		only.Freq, s.folded = max(only.Freq, b.Freq), true
	}
}

// branchTarget returns the only way out of a block that ends in an If, or nil if there are two.
func branchTarget(b *ir.Block, verdict fold.Verdict) *ir.Block {
	switch verdict {
	case fold.Always:
		return b.Succs[0]
	case fold.Never:
		return b.Succs[1]
	}
	return nil
}

// switchTarget returns where a block's Switch leads, or nil if the key is not constant.
func switchTarget(b *ir.Block, key *ir.Value) *ir.Block {
	if key.Op != ir.Const {
		return nil
	}
	for _, c := range b.Cases {
		if key.IsConst(int64(c.Key)) {
			return b.Succs[c.Succ]
		}
	}
	return b.Succs[0]
}
