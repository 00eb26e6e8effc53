package fold

import (
	"cmp"
	"slices"

	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// Memory lists loads and stores whose places still hold what they saw. It must not be changed.
type Memory []*ir.Value

// rememberedAccesses bounds the cost of each access and each merge.
const rememberedAccesses = 32

// Merge keeps only what another path into this block knows too.
func (b *Builder) Merge(other Memory) {
	b.memory = slices.DeleteFunc(b.memory, func(access *ir.Value) bool { return !slices.Contains(other, access) })
}

// Forget drops what is known of some memory, such as all that a loop writes.
func (b *Builder) Forget(written ir.AliasSet) {
	if written != 0 {
		b.memory = slices.DeleteFunc(b.memory, func(access *ir.Value) bool { return access.Access.Alias.Set()&written != 0 })
	}
}

func (b *Builder) remember(access *ir.Value) {
	if access.Access.Alias == ir.Immutable {
		b.numbers.insert(access)
		return
	}
	if len(b.memory) == rememberedAccesses {
		b.memory = slices.Delete(b.memory, 0, 1)
	}
	b.memory = append(b.memory, access)
}

// recall returns an earlier access to the same place, if the place has not changed since.
func (b *Builder) recall(access *ir.Value) *ir.Value {
	if access.Access.Alias == ir.Immutable {
		return b.numbers.find(access, b.Block)
	}
	for _, earlier := range b.memory {
		if SamePlace(access, earlier) {
			return earlier
		}
	}
	return nil
}

// SamePlace reports whether two accesses are sure to be of the same bytes.
func SamePlace(x, y *ir.Value) bool {
	return x.Args[0] == y.Args[0] && x.Access.Offset == y.Access.Offset && x.Access.Kind == y.Access.Kind &&
		x.Access.Shift == y.Access.Shift && x.Index() == y.Index()
}

func mayOverlap(x, y *ir.Value) bool {
	a, b := x.Access, y.Access
	switch {
	case a.Alias.IsWide() || b.Alias.IsWide():
		return a.Alias.Set()&b.Alias.Set() != 0
	case a.Alias != b.Alias, x.Args[0] != y.Args[0] && x.Args[0].IsAllocation() && y.Args[0].IsAllocation():
		return false
	}
	return x.Index() != nil || y.Index() != nil || a.Offset < b.End() && b.Offset < a.End()
}

// foldIndex moves a small constant index into the offset.
func foldIndex(access *ir.Value) {
	const small = 1 << 20
	if index := access.Index(); index != nil && index.Op == ir.Const && index.Aux >= 0 && index.Aux < small {
		access.Access.Offset += int32(index.Aux) << access.Access.Shift
		access.Access.Shift, access.Args = 0, access.Args[:len(access.Args)-1]
	}
}

func (b *Builder) load(v *ir.Value) *ir.Value {
	foldIndex(v)
	if known := b.constantLoad(v); known != nil {
		return known
	}
	isElement := v.Kind == ir.Ref && v.Access.Holder == 0 && v.Args[0].Kind == ir.Ref
	if isElement {
		v.Type = v.Type.Meet(b.ElementType(b.TypeOf(v.Args[0]))) // the parser knows more where paths have joined
	}
	if v.Access.Ordered {
		b.Forget(v.Written())
		return b.append(v)
	}
	switch earlier := b.recall(v); {
	case earlier == nil || isElement && !b.hasClassOf(heldBy(earlier), v):
		b.remember(v)
		return b.append(v)
	case earlier.Op == ir.Load:
		b.Learn(earlier, v.Type)
		return earlier
	default:
		stored := b.Narrow(v.Access.Kind, earlier.Args[1])
		b.Learn(stored, v.Type)
		return stored
	}
}

// heldBy returns what a load or a store has seen in its place.
func heldBy(access *ir.Value) *ir.Value {
	if access.Op == ir.Store {
		return access.Args[1]
	}
	return access
}

// hasClassOf reports whether a reference is known to have the class of an element that it would stand for. If not, only
// a test of the array would show that, and nothing would keep a load from the reference behind that test.
func (b *Builder) hasClassOf(ref, element *ir.Value) bool {
	return element.Type.Class == 0 || ref.IsNull() || isInstance(b.TypeOf(ref), element.Type.Class)
}

// ElementType returns what the type of an array says of its references.
func (b *Builder) ElementType(array ir.Type) ir.Type {
	if array.Class == 0 || array.Class.Get().Shape != meta.ObjectArray {
		return ir.Type{}
	}
	return b.declared(cmp.Or(array.Claimed, array.Class).Get().Element)
}

func (b *Builder) store(v *ir.Value) *ir.Value {
	foldIndex(v)
	v.Args[1] = BeforeNarrowing(v.Args[1], v.Access.Kind)
	b.memory = slices.DeleteFunc(b.memory, func(earlier *ir.Value) bool { return mayOverlap(v, earlier) })
	if !v.Access.Ordered {
		b.remember(v)
	}
	return b.append(v)
}

// BeforeNarrowing leaves out of a value a narrowing that storing it as some kind does anyway.
func BeforeNarrowing(v *ir.Value, stored classfile.Kind) *ir.Value {
	if v.Op == ir.Narrow && stored != classfile.Int && (v.Aux != int64(classfile.Byte) || stored == classfile.Byte) {
		return v.Args[0]
	}
	return v
}
