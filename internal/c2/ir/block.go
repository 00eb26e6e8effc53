package ir

import "slices"

// Block is a run of values with one entry. Guards aside, it has one exit.
type Block struct {
	ID      int32
	Phis    []*Value
	Values  []*Value
	Control *Value
	Preds   []*Block
	Succs   []*Block // no repeats
	// Cases belong to a Switch, and ascend by key. Any other key goes to Succs[0].
	Cases []Case
	// Freq is how often the block runs for each entry to the code.
	Freq float64

	Idom *Block
	Loop *Loop // the innermost, or nil

	depth int32  // in the dominator tree
	skip  *Block // a farther dominator, placed so that any is reached in logarithmic time
}

// Case is an arm of a Switch.
type Case struct {
	Key  int32
	Succ int32 // index in Block.Succs
}

// Loop is a natural loop. The first predecessor of its header is its one way in, and ends in a Jump.
type Loop struct {
	Header *Block
	Parent *Loop
	Depth  int      // 1 for an outermost loop
	Blocks []*Block // a run of Func.Blocks, header first, inner loops included
}

// Contains reports whether the block is in the loop or in one within it. A nil block, that of a constant, is not.
func (l *Loop) Contains(b *Block) bool {
	return b != nil && uint(b.ID-l.Header.ID) < uint(len(l.Blocks))
}

// Preheader returns the block that enters the loop.
func (l *Loop) Preheader() *Block { return l.Header.Preds[0] }

// IsInnermost reports whether the loop holds no other.
func (l *Loop) IsInnermost() bool {
	return !slices.ContainsFunc(l.Blocks, func(b *Block) bool { return b.Loop != l })
}

// LastOnEveryTrip returns the last block that all ways round the loop pass.
func (l *Loop) LastOnEveryTrip() *Block {
	last := l.Header.Preds[1]
	for _, latch := range l.Header.Preds[2:] {
		last = CommonDominator(last, latch)
	}
	return last
}

// IsLoopHeader reports whether back edges lead to the block.
func (b *Block) IsLoopHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// LoopDepth is the number of loops around the block.
func (b *Block) LoopDepth() int {
	if b.Loop == nil {
		return 0
	}
	return b.Loop.Depth
}

// Append puts a value at the end of the block, or among its phis, or makes it the block's control.
func (b *Block) Append(v *Value) *Value {
	v.Block = b
	switch {
	case v.Op == Phi:
		b.Phis = append(b.Phis, v)
	case v.Op.Has(Controls):
		b.Control = v
	default:
		b.Values = append(b.Values, v)
	}
	return v
}

// AddEdge makes to the next successor. The caller extends to's phis.
func (b *Block) AddEdge(to *Block) {
	b.Succs, to.Preds = append(b.Succs, to), append(to.Preds, b)
}

// MoveTail appends the block's values from an index on, and its way out, to another block.
func (b *Block) MoveTail(index int, to *Block) {
	for _, v := range b.Values[index:] {
		to.Append(v)
	}
	to.Append(b.Control)
	to.Succs, to.Cases = append(to.Succs[:0], b.Succs...), b.Cases
	for _, succ := range to.Succs {
		succ.Preds[succ.PredIndex(b)] = to
	}
	b.Values, b.Control, b.Succs, b.Cases = b.Values[:index], nil, b.Succs[:0], nil
}

// PredIndex returns the position of a predecessor, which is that of its operand in each phi.
func (b *Block) PredIndex(pred *Block) int { return slices.Index(b.Preds, pred) }

// RemovePred forgets the edge from pred, and its operand in each phi. The caller changes pred.
func (b *Block) RemovePred(pred *Block) {
	i := b.PredIndex(pred)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// SetIdom places the block in the dominator tree, below one that is there already or, given nil, at the root.
func (b *Block) SetIdom(idom *Block) {
	b.Idom = idom
	if idom == nil {
		b.depth, b.skip = 0, b
		return
	}
	b.depth, b.skip = idom.depth+1, idom
	if far := idom.skip; idom.depth-far.depth == far.depth-far.skip.depth {
		b.skip = far.skip
	}
}

func (b *Block) ancestorAt(depth int32) *Block {
	for b.depth > depth {
		if b.skip.depth >= depth {
			b = b.skip
		} else {
			b = b.Idom
		}
	}
	return b
}

// Dominates reports whether every path to other goes through b. A block dominates itself.
func (b *Block) Dominates(other *Block) bool { return other.ancestorAt(b.depth) == b }

// CommonDominator returns the nearest block that dominates both.
func CommonDominator(a, b *Block) *Block {
	a = a.ancestorAt(b.depth)
	b = b.ancestorAt(a.depth)
	for a != b {
		if a.skip != b.skip {
			a, b = a.skip, b.skip
		} else {
			a, b = a.Idom, b.Idom
		}
	}
	return a
}
