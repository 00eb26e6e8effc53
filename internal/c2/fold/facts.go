package fold

import (
	"iter"

	"dewar/internal/c2/ir"
)

// A fact is something known of a value wherever a block dominates: its type, or how it stands to another value.
type fact struct {
	block    *ir.Block
	other    *ir.Value // nil for a type
	typ      ir.Type
	family   ir.Cond  // Eq for all comparisons, and otherwise the condition
	possible outcomes // of comparing the value with other
	next     int32
}

type factTable struct {
	heads []int32 // by value ID: 1 + an index in facts
	facts []fact
}

func (t *factTable) reset() { t.heads, t.facts = t.heads[:0], t.facts[:0] }

func (t *factTable) add(v *ir.Value, f fact) {
	if missing := int(v.ID) + 1 - len(t.heads); missing > 0 {
		t.heads = append(t.heads, make([]int32, missing)...)
	}
	f.next = t.heads[v.ID]
	t.facts = append(t.facts, f)
	t.heads[v.ID] = int32(len(t.facts))
}

// factsSearched keeps compile time linear when very many branches test one value.
const factsSearched = 96

// of yields the latest facts about a value, wherever they hold.
func (t *factTable) of(v *ir.Value) iter.Seq[*fact] {
	return func(yield func(*fact) bool) {
		if int(v.ID) >= len(t.heads) {
			return
		}
		for at, left := t.heads[v.ID], factsSearched; at != 0 && left > 0; at, left = t.facts[at-1].next, left-1 {
			if !yield(&t.facts[at-1]) {
				return
			}
		}
	}
}

// TypeOf returns what is known of a value here.
func (b *Builder) TypeOf(v *ir.Value) ir.Type { return b.TypeAt(v, b.Block) }

// TypeAt returns what is known of a value at the end of a block.
func (b *Builder) TypeAt(v *ir.Value, at *ir.Block) ir.Type {
	t := v.Type
	if at != nil {
		for f := range b.facts.of(v) {
			if f.other == nil && f.block.Dominates(at) {
				t = f.typ.Meet(t)
			}
		}
	}
	return t
}

// Learn records that a value has a type from here on.
func (b *Builder) Learn(v *ir.Value, t ir.Type) {
	if b.Block == nil || v.Op.IsConstant() {
		return
	}
	known := b.TypeOf(v)
	if t = known.Meet(t); t != known && t.Min <= t.Max {
		b.facts.add(v, fact{block: b.Block, typ: t})
	}
}

// JoinTypes returns the type of a phi whose operands all come from blocks that have been built.
func (b *Builder) JoinTypes(phi *ir.Value) ir.Type {
	return b.join(phi.Args, func(i int) ir.Type { return b.TypeAt(phi.Args[i], phi.Block.Preds[i]) })
}

// LearnFromPreds keeps, at the start of a block, what all of its predecessors know of a value.
func (b *Builder) LearnFromPreds(v *ir.Value) {
	if int(v.ID) >= len(b.facts.heads) || b.facts.heads[v.ID] == 0 {
		return
	}
	t := b.TypeAt(v, b.Block.Preds[0])
	for _, pred := range b.Block.Preds[1:] {
		if t == v.Type {
			return
		}
		t = t.Join(b.TypeAt(v, pred))
	}
	b.Learn(v, t)
}

// join leaves out null, which is an instance of every class.
func (b *Builder) join(values []*ir.Value, typeOf func(i int) ir.Type) (joined ir.Type) {
	first, mayBeNull := true, false
	for i, v := range values {
		switch {
		case v.IsNull():
			mayBeNull = true
		case first:
			joined, first = typeOf(i), false
		default:
			joined = joined.Join(typeOf(i))
		}
	}
	joined.NonNull = joined.NonNull && !mayBeNull
	return joined
}

// relation returns what earlier tests leave possible between two values.
func (b *Builder) relation(family ir.Cond, x, y *ir.Value) outcomes {
	if x.Op.IsConstant() && family == ir.Eq && !y.Op.IsConstant() {
		return b.relation(family, y, x).mirrored()
	}
	possible := anyOutcome
	for f := range b.facts.of(x) {
		if f.other == y && f.family == family && f.block.Dominates(b.Block) {
			possible &= f.possible
		}
	}
	return possible
}

func (b *Builder) relate(family ir.Cond, x, y *ir.Value, possible outcomes) {
	b.facts.add(x, fact{block: b.Block, other: y, family: family, possible: possible})
	if family == ir.Eq && !y.Op.IsConstant() {
		b.facts.add(y, fact{block: b.Block, other: x, possible: possible.mirrored()})
	}
}

// Compared yields the values that x has been compared with on the way here.
func (b *Builder) Compared(x *ir.Value) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for f := range b.facts.of(x) {
			if f.other != nil && f.family == ir.Eq && f.block.Dominates(b.Block) && !yield(f.other) {
				return
			}
		}
	}
}
