package opt

import (
	"slices"

	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
)

// byteStore is a store of bits from shift on of a source, at a distance from an index.
type byteStore struct {
	*ir.Value
	index, source   *ir.Value
	distance, shift int64
}

// MergeStores writes a number at once that neighbouring stores write byte by byte, in either order.
// No simplification may follow, as the wide store keeps the alias class of bytes.
func MergeStores(f *ir.Func) (changed bool) {
	var run []byteStore
	for _, b := range f.Blocks {
		merged := map[*ir.Value][]*ir.Value{}
		flush := func() {
			for rest := run; len(rest) > 1; {
				rest = rest[mergeFirst(f, rest, merged):]
			}
			run = run[:0]
		}
		for _, v := range b.Values {
			switch {
			case v.Op == ir.Store && v.Access.Kind == classfile.Byte && v.Access.Shift == 0 && !v.Access.Ordered && !v.Access.Alias.IsWide() && v.Access.Holder == 0:
				s := asByteStore(v)
				if len(run) > 0 && (run[0].Args[0] != v.Args[0] || run[0].index != s.index) {
					flush()
				}
				run = append(run, s)
			case len(run) > 0 && !mayPass(run[0].Value, v):
				flush()
			}
		}
		if flush(); len(merged) == 0 {
			continue
		}
		old := slices.Clone(b.Values)
		b.Values, changed = b.Values[:0], true
		for _, v := range old {
			instead, isMerged := merged[v]
			if !isMerged {
				b.Append(v)
			}
			for _, made := range instead {
				b.Append(made)
			}
		}
	}
	return changed
}

// mayPass reports whether a store may be put off until after a value.
func mayPass(store, v *ir.Value) bool {
	return v.Op.IsPure() ||
		(v.Op == ir.Load || v.Op == ir.Store) && !v.Access.Ordered && !publishes(v) && !v.Access.Alias.Overlaps(store.Access.Alias)
}

func asByteStore(v *ir.Value) byteStore {
	s := byteStore{Value: v, index: v.Index(), source: v.Args[1], distance: int64(v.Access.Offset)}
	if s.index != nil && s.index.HasConst(ir.Add) {
		s.index, s.distance = s.index.Args[0], s.distance+s.index.Args[1].Aux
	}
	for s.source.Op == ir.And && s.source.Args[1].IsConst(0xff) || s.source.Op == ir.Convert && s.source.Args[0].Kind == ir.Long {
		s.source = s.source.Args[0]
	}
	if (s.source.Op == ir.Shr || s.source.Op == ir.Ushr) && s.source.Args[1].Op == ir.Const {
		s.source, s.shift = s.source.Args[0], s.source.Args[1].Aux
	}
	return s
}

// mergeFirst merges as many of the first stores as it can, and returns how many it is done with.
func mergeFirst(f *ir.Func, run []byteStore, merged map[*ir.Value][]*ir.Value) (count int) {
	for _, kind := range [...]classfile.Kind{classfile.Long, classfile.Int, classfile.Short} {
		if count = 1 << classfile.SizeShift(kind); count > len(run) {
			continue
		}
		group := slices.Clone(run[:count])
		if group[0].distance > group[1].distance {
			slices.Reverse(group)
		}
		if value, made := wideValue(f, group, ir.KindOf(kind)); value != nil {
			store := f.CopyValue(group[0].Value)
			store.Args[1], store.Access.Kind = value, kind
			for _, s := range group {
				merged[s.Value] = nil
			}
			merged[run[count-1].Value] = append(made, store)
			return count
		}
	}
	return 1
}

// wideValue returns what stores to rising addresses write together, or nil, and the values that it has made for that.
func wideValue(f *ir.Func, group []byteStore, kind ir.Kind) (value *ir.Value, made []*ir.Value) {
	first, bits := group[0], 8*int64(len(group))
	step, constant, allConstant, oneSource := group[1].shift-first.shift, int64(0), true, true
	for i, s := range group {
		if s.distance != first.distance+int64(i) {
			return nil, nil
		}
		constant, allConstant = constant|s.Args[1].Aux&0xff<<(8*i), allConstant && s.Args[1].Op == ir.Const
		oneSource = oneSource && s.source == first.source && s.shift == first.shift+step*int64(i)
	}
	lowest, sourceBits := min(first.shift, group[len(group)-1].shift), int64(32)
	if value = first.source; value.Kind == ir.Long {
		sourceBits = 64
	}
	switch {
	case allConstant:
		return f.Const(kind, constant), nil
	case !oneSource || step != 8 && step != -8 || lowest < 0 || lowest+bits > sourceBits:
		return nil, nil
	}
	apply := func(op ir.Op, kind ir.Kind, more ...*ir.Value) {
		value = f.NewValue(op, kind, append([]*ir.Value{value}, more...)...)
		made = append(made, value)
	}
	if lowest > 0 {
		apply(ir.Ushr, value.Kind, f.Int(int(lowest)))
	}
	if value.Kind != kind {
		apply(ir.Convert, kind)
	}
	if step < 0 {
		if apply(ir.ReverseBytes, kind); bits == 16 {
			apply(ir.Ushr, kind, f.Int(16))
		}
	}
	return value, made
}
