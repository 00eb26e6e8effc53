package fold

import (
	"slices"

	"dewar/internal/c2/ir"
)

// numbering is a hash table of pure values, and of accesses to memory that never changes.
type numbering struct {
	buckets [1 << bucketBits]int32 // 1 + an index in entries
	entries []numbered
}

const bucketBits = 11

type numbered struct {
	value *ir.Value
	next  int32
}

func (n *numbering) reset() {
	clear(n.buckets[:])
	n.entries = n.entries[:0]
}

func bucketOf(v *ir.Value) uint32 {
	const golden = 0x9e3779b1
	if v.Op.IsAccess() {
		return (uint32(v.Args[0].ID)<<10 + uint32(v.Access.Offset)) * golden >> (32 - bucketBits)
	}
	hash := uint32(v.Op)
	for _, arg := range v.Args {
		hash = hash*golden + uint32(arg.ID)
	}
	return hash * golden >> (32 - bucketBits)
}

func (n *numbering) insert(v *ir.Value) {
	bucket := &n.buckets[bucketOf(v)]
	n.entries = append(n.entries, numbered{v, *bucket})
	*bucket = int32(len(n.entries))
}

// find returns the latest value that computes what v does, or accesses the same place, and is available in a block.
func (n *numbering) find(v *ir.Value, in *ir.Block) *ir.Value {
	const mostProbes = 64 // keeps compile time linear when very many branches compute one value
	for at, left := n.buckets[bucketOf(v)], mostProbes; at != 0 && left > 0; at, left = n.entries[at-1].next, left-1 {
		if other := n.entries[at-1].value; equivalent(v, other) && other.Block.Dominates(in) {
			return other
		}
	}
	return nil
}

func equivalent(v, other *ir.Value) bool {
	if v.Op.IsAccess() {
		return other.Op.IsAccess() && SamePlace(v, other)
	}
	return v.Op == other.Op && v.Kind == other.Kind && v.Aux == other.Aux && v.Cond == other.Cond && slices.Equal(v.Args, other.Args)
}
