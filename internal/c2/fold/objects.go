package fold

import (
	"math"
	"unsafe"

	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
)

const mirrorOffset = int32(unsafe.Offsetof(meta.Class{}.Mirror))

// Load adds a load. The index may be nil.
func (b *Builder) Load(access ir.Access, t ir.Type, base, index *ir.Value) *ir.Value {
	v := b.NewAccess(ir.Load, ir.KindOf(access.Kind), access, base, index)
	v.Type = t
	return b.Add(v)
}

// Store adds a store. The index may be nil.
func (b *Builder) Store(access ir.Access, base, index, value *ir.Value) {
	b.Add(b.NewAccess(ir.Store, ir.Void, access, base, index, value))
}

// NewAccess makes any access, to be added. The index may be nil.
func (b *Builder) NewAccess(op ir.Op, kind ir.Kind, access ir.Access, base, index *ir.Value, operands ...*ir.Value) *ir.Value {
	args := append(append(make([]*ir.Value, 0, 4), base), operands...)
	if index != nil {
		args = append(args, index)
	}
	v := b.F.NewValue(op, kind, args...)
	v.Access = access
	return v
}

// Fixed adds a load of something that never changes.
func (b *Builder) Fixed(base *ir.Value, offset int32, letter classfile.Kind) *ir.Value {
	return b.Load(ir.Access{Offset: offset, Kind: letter}, ir.RangeOf(letter), base, nil)
}

// ElementAccess describes the elements of arrays of a kind.
func (b *Builder) ElementAccess(letter classfile.Kind) ir.Access {
	if letter == classfile.Boolean {
		letter = classfile.Byte // one instruction serves both
	}
	shift := classfile.SizeShift(letter)
	return ir.Access{Offset: int32(object.ElementsOffset(shift)), Shift: shift, Kind: letter, Alias: b.looseAlias(letter, uint32(letter), 0)}
}

// StaticAlias returns the class of the static field at an address.
func (b *Builder) StaticAlias(letter classfile.Kind, address uint32) ir.Alias {
	return b.looseAlias(letter, 0, address)
}

func (b *Builder) looseAlias(letter classfile.Kind, owner, offset uint32) ir.Alias {
	if letter == classfile.Reference {
		return b.F.AliasOf(owner, offset)
	}
	return b.F.BulkAliasOf(owner, offset)
}

// ClassOf adds a load of the class of an object that is not null.
func (b *Builder) ClassOf(ref *ir.Value) *ir.Value {
	return b.Fixed(ref, object.ClassOffset, ir.MetaLetter)
}

// Length adds a load of the length of an array that is not null.
func (b *Builder) Length(array *ir.Value) *ir.Value {
	return b.Load(ir.Access{Offset: object.LengthOffset, Kind: classfile.Int}, ir.Type{Max: math.MaxInt32}, array, nil)
}

// MirrorOf adds a load of a class's java.lang.Class.
func (b *Builder) MirrorOf(class *ir.Value) *ir.Value {
	if id := class.Class(); id != 0 {
		return b.Object(b.VM.Mirror(id))
	}
	t := ir.Type{Class: b.mirrorClass(), Exact: true, NonNull: true}
	return b.Load(ir.Access{Kind: classfile.Reference}, t, b.Fixed(class, mirrorOffset, ir.MetaLetter), nil)
}

// MirroredClass is the inverse of MirrorOf.
func (b *Builder) MirroredClass(mirror *ir.Value) *ir.Value {
	return b.Load(ir.Access{Offset: object.MirrorClassOffset, Kind: ir.MetaLetter, Holder: b.mirrorClass()}, ir.Type{}, mirror, nil)
}

func (b *Builder) mirrorClass() meta.ClassID { return b.VM.FindClass(0, "java/lang/Class") }

func (b *Builder) isMirror(v *ir.Value) bool {
	return v.Op == ir.ConstObject && v.Type.Class == b.mirrorClass()
}

func isFixedLoad(v *ir.Value, base ir.Kind, offset int32, letter classfile.Kind) bool {
	return v.Op == ir.Load && len(v.Args) == 1 && v.Args[0].Kind == base &&
		v.Access == ir.Access{Offset: offset, Kind: letter}
}

// IsClassLoad reports whether ClassOf made the value.
func IsClassLoad(v *ir.Value) bool { return isFixedLoad(v, ir.Ref, object.ClassOffset, ir.MetaLetter) }

// IsLengthLoad reports whether Length made the value.
func IsLengthLoad(v *ir.Value) bool {
	return isFixedLoad(v, ir.Ref, object.LengthOffset, classfile.Int)
}

// objectOf returns the object that a class was loaded from, or nil.
func objectOf(class *ir.Value) *ir.Value {
	if IsClassLoad(class) {
		return class.Args[0]
	}
	return nil
}

// classOfMirror returns the class that a mirror was loaded from, or nil.
func classOfMirror(mirror *ir.Value) *ir.Value {
	if isFixedLoad(mirror, ir.Meta, 0, classfile.Reference) && isFixedLoad(mirror.Args[0], ir.Meta, mirrorOffset, ir.MetaLetter) {
		return mirror.Args[0].Args[0]
	}
	return nil
}

// Object returns an object constant, or null.
func (b *Builder) Object(o query.Object) *ir.Value {
	if o == 0 {
		return b.F.Null()
	}
	v := b.F.Constant(ir.ConstObject, ir.Ref, int64(o))
	if v.Type.Class == 0 {
		v.Type.Class, v.Type.Exact = b.VM.ClassOf(o), true
	}
	return v
}

// InstancesOf returns the type of the instances of a class, and of null.
func (b *Builder) InstancesOf(class meta.ClassID) ir.Type {
	leaf := leafOf(class)
	return ir.Type{Class: class, Exact: leaf.Get().IsArray() || b.VM.IsFinal(leaf)}
}

// leafOf strips the dimensions whose elements are references.
func leafOf(class meta.ClassID) meta.ClassID {
	for class.Get().Shape == meta.ObjectArray {
		class = class.Get().Element
	}
	return class
}

// ObjectArray returns the class Object[], or zero if it is not loaded.
func (b *Builder) ObjectArray() meta.ClassID { return b.VM.FindClass(0, "[Ljava/lang/Object;") }

func (b *Builder) declared(class meta.ClassID) ir.Type {
	switch {
	case class == 0 || class.Get().Flags&meta.Interface != 0:
		return ir.Type{}
	case leafOf(class).Get().Flags&meta.Interface != 0:
		return ir.Type{Class: b.ObjectArray(), Claimed: class}
	}
	return b.InstancesOf(class)
}

// Declared returns the type that the verifier gives to a descriptor in a class.
func (b *Builder) Declared(in meta.ClassID, descriptor string) ir.Type {
	if letter := classfile.KindOf(descriptor); letter != classfile.Reference {
		return ir.RangeOf(letter)
	}
	if name := classfile.ClassNameOf(descriptor); name != classfile.ObjectName {
		return b.declared(b.VM.FindClass(in, name))
	}
	return ir.Type{}
}

// constantLoad returns what a load is sure to give, or nil.
func (b *Builder) constantLoad(v *ir.Value) *ir.Value {
	base, access := v.Args[0], v.Access
	switch {
	case v.Index() != nil:
	case IsClassLoad(v):
		// An allocation's variable class will not do: a test of it would say nothing of the new object's type.
		if t := b.TypeOf(base); t.Exact {
			return b.F.Class(t.Class)
		}
	case base.Op == ir.Box && access == base.Access:
		return base.Args[0]
	case IsLengthLoad(v) && base.Op == ir.NewArray:
		b.Learn(base.Args[1], v.Type)
		return base.Args[1]
	case access.Kind == ir.MetaLetter && access.Holder != 0 && classOfMirror(base) != nil:
		return classOfMirror(base)
	case base.Op == ir.ConstObject:
		return b.readConstant(v, query.Object(base.Aux))
	case base.Op == ir.ConstClass && access.Offset == int32(unsafe.Offsetof(meta.Class{}.Flags)):
		return b.F.Int(int(base.Class().Get().Flags))
	case classOfMirror(v) != nil && classOfMirror(v).Class() != 0:
		return b.MirrorOf(classOfMirror(v))
	}
	return nil
}

func (b *Builder) readConstant(v *ir.Value, o query.Object) *ir.Value {
	base, access, offset := v.Args[0], v.Access, uint32(v.Access.Offset)
	class := base.Type.Class.Get()
	switch {
	case class.IsArray():
		length := b.VM.Read(o, object.LengthOffset, classfile.Int)
		if IsLengthLoad(v) {
			return b.F.Const(ir.Int, length)
		}
		index := (int64(offset) - int64(class.InstanceBytes)) >> class.ElementShift
		depth := b.stableDepth[base]
		if depth > 0 && index >= 0 && index < length && access.Kind == b.ElementAccess(classfile.Kind(class.ElementKind)).Kind &&
			offset%(1<<class.ElementShift) == 0 {
			return b.stable(access.Kind, b.VM.Read(o, offset, access.Kind), depth-1)
		}
	case access.Holder == 0 || !base.Type.IsSubtypeOf(access.Holder):
	case access.Kind == ir.MetaLetter:
		return b.F.Class(meta.ClassID(b.VM.Read(o, offset, classfile.Int)))
	default:
		if field, found := b.VM.FieldAt(base.Type.Class, offset); found {
			if target := b.VM.CallSiteTarget(o, field); target != 0 {
				return b.Object(target)
			}
			return b.ConstantField(field, func() int64 { return b.VM.Read(o, offset, access.Kind) })
		}
	}
	return nil
}

// ConstantField returns the value of a field of a constant object or an initialised class, or nil if it may change.
func (b *Builder) ConstantField(field query.Field, read func() int64) *ir.Value {
	letter := classfile.KindOf(field.Descriptor)
	switch {
	case field.Stable:
		bits := read()
		if bits != 0 || !field.Trusted {
			return b.stable(letter, bits, classfile.Dimensions(field.Descriptor))
		}
		return b.constant(letter, 0)
	case field.Trusted:
		return b.constant(letter, read())
	}
	return nil
}

// stable returns the value of a @Stable place, or nil while it has none.
func (b *Builder) stable(letter classfile.Kind, bits int64, depth int) *ir.Value {
	if bits == 0 {
		return nil
	}
	v := b.constant(letter, bits)
	if depth > 0 {
		b.stableDepth[v] = depth
	}
	return v
}

func (b *Builder) constant(letter classfile.Kind, bits int64) *ir.Value {
	if letter == classfile.Reference {
		return b.Object(query.Object(bits))
	}
	return b.F.Const(ir.KindOf(letter), bits)
}
