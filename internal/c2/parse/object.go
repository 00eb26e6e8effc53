package parse

import (
	"unsafe"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs"
)

const unsignedByte = classfile.Boolean

// hasFlag tests a class.
func (p *parser) hasFlag(class *ir.Value, flag meta.ClassFlags) fold.Test {
	access := ir.Access{Offset: int32(unsafe.Offsetof(meta.Class{}.Flags)), Kind: unsignedByte}
	flags := p.Load(access, ir.Type{Max: 0xff}, class, nil)
	return fold.Is(p.WithConst(ir.And, flags, int64(flag)), ir.Ne, p.F.Int(0))
}

// initialiseObject is Object.<init>.
func (p *parser) initialiseObject(this *ir.Value) []outcome {
	finalizable := p.hasFlag(p.ClassOf(this), meta.Finalizable)
	if !p.Holds(finalizable) && !p.hasTrapped(code.TrapIntrinsic) {
		p.check(finalizable.Not(), code.TrapIntrinsic)
		return p.finish(nil, nil)
	}
	ordinary := p.fork(finalizable, rare)
	p.stop(ir.RegisterFinalizer, p.after(), this)
	outcomes := p.finish(nil, nil)
	p.MoveTo(ordinary)
	return p.finish(outcomes, nil)
}

// identityHash reads the mark, and calls the method for an object that has no hash yet.
func (p *parser) identityHash(callee *method, args []*ir.Value) []outcome {
	const markOwner, mostlyHashed = 2, 0.95
	null := p.fork(fold.Is(args[0], ir.Ne, p.F.Null()), 1-rare)
	access := ir.Access{Offset: object.MarkOffset, Kind: classfile.Int, Alias: p.F.AliasOf(markOwner, 0)}
	hash := p.WithConst(ir.Ushr, p.Load(access, ir.AnyOf(ir.Int), args[0], nil), object.HashShift)
	unhashed := p.fork(fold.Is(hash, ir.Ne, p.F.Int(0)), mostlyHashed)
	outcomes := p.finish(nil, hash)
	p.MoveTo(unhashed)
	outcomes = p.finish(outcomes, p.callKnown(callee, args))
	p.MoveTo(null)
	return p.finish(outcomes, p.F.Int(0))
}

func (p *parser) isAssignable(super, sub *ir.Value) []outcome {
	p.NullCheck(sub)
	no := p.fork(fold.Is(p.MirroredClass(sub), ir.Subtype, p.MirroredClass(super)), p.probabilityOfTrue())
	outcomes := p.finish(nil, p.F.Int(1))
	p.MoveTo(no)
	return p.finish(outcomes, p.F.Int(0))
}

func (p *parser) objectOperation(callee *method, args []*ir.Value) (result *ir.Value, expanded bool) {
	switch op := callee.Intrinsic.Op; op {
	case intrinsic.GetClass:
		result = p.MirrorOf(p.ClassOf(args[0]))
	case intrinsic.Cast:
		if castable := fold.Is(args[1], ir.Castable, p.MirroredClass(args[0])); p.Holds(castable) || !p.hasTrapped(code.TrapCastFailed) {
			p.check(castable, code.TrapCastFailed)
			result = args[1]
		}
	case intrinsic.IsHidden, intrinsic.IsInterface, intrinsic.IsPrimitive, intrinsic.IsArray:
		result = p.Bool(p.hasFlag(p.MirroredClass(args[0]), stubs.ClassFlag(op)))
	case intrinsic.ClassModifiers:
		access := ir.Access{Offset: int32(unsafe.Offsetof(meta.Class{}.Modifiers)), Kind: classfile.Char}
		result = p.Load(access, ir.RangeOf(classfile.Char), p.MirroredClass(args[0]), nil)
	case intrinsic.AllocateInstance:
		if args[1].Op == ir.ConstObject {
			if class := p.MirroredClass(args[1]).Class(); p.canInstantiate(class) {
				result = p.newInstance(class)
			}
		}
	case intrinsic.NewArray:
		result = p.newArrayOf(args[0], args[1])
	case intrinsic.GetLength:
		if t := p.TypeOf(args[0]); t.Class != 0 && t.Class.Get().IsArray() {
			p.NullCheck(args[0])
			result = p.Length(args[0])
		}
	case intrinsic.Clone:
		result = p.clone(callee, args[0])
	case intrinsic.ReferenceGet:
		result = p.referent(args[0])
	case intrinsic.RefersTo:
		result = p.Bool(fold.Is(p.referent(args[0]), ir.Eq, args[1]))
	case intrinsic.GetUTF16:
		p.NullCheck(args[0])
		result = p.Load(p.utf16Access(), ir.RangeOf(classfile.Char), args[0], args[1])
	case intrinsic.PutUTF16:
		p.NullCheck(args[0])
		p.Store(p.utf16Access(), args[0], args[1], args[2])
		return nil, true
	}
	return result, result != nil
}

func (p *parser) canInstantiate(class meta.ClassID) bool {
	return class != 0 && class.Get().Flags&meta.Abstract == 0 && class != p.VM.FindClass(0, "java/lang/Class") && p.VM.IsInitialised(class)
}

func (p *parser) utf16Access() ir.Access {
	access := p.ElementAccess(classfile.Byte)
	access.Kind, access.Shift = classfile.Char, 1
	return access
}

// referent is read anew each time, since the collector clears it.
func (p *parser) referent(reference *ir.Value) *ir.Value {
	access := p.fieldAccess(p.VM.FieldNamed(p.VM.FindClass(0, "java/lang/ref/Reference"), "referent"))
	access.Ordered = true
	return p.Load(access, ir.Type{}, reference, nil)
}

// newArrayOf is Array.newInstance.
func (p *parser) newArrayOf(mirror, length *ir.Value) *ir.Value {
	p.NullCheck(mirror)
	element := p.MirroredClass(mirror)
	if id := element.Class(); id != 0 {
		if class := p.VM.ArrayOf(id); class != 0 {
			return p.newArray(p.F.Class(class), length)
		}
		return nil
	}
	if p.hasTrapped(code.TrapIntrinsic) {
		return nil
	}
	access := ir.Access{Offset: int32(unsafe.Offsetof(meta.Class{}.ArrayClass)), Kind: ir.MetaLetter, Alias: ir.AnyAlias}
	class := p.Load(access, ir.Type{}, element, nil)
	p.check(fold.Is(class, ir.Ne, p.F.Const(ir.Meta, 0)), code.TrapIntrinsic)
	return p.newArray(class, length)
}

func (p *parser) clone(callee *method, original *ir.Value) *ir.Value {
	t := p.TypeOf(original)
	if t.Class == 0 || !t.Class.Get().IsArray() {
		copied := p.callKnown(callee, []*ir.Value{original})
		copied.Type = t
		return copied
	}
	length, zero := p.Length(original), p.F.Int(0)
	copied := p.newArray(p.ClassOf(original), length)
	copied.Type = t
	p.copyElements(t.Class, original, zero, copied, zero, length)
	return copied
}

func (p *parser) copyElements(class meta.ClassID, args ...*ir.Value) {
	v := p.F.NewValue(ir.CopyElements, ir.Void, args...)
	v.Access = p.ElementAccess(classfile.Kind(class.Get().ElementKind))
	p.Add(v)
}

// arrayCopy expands System.arraycopy if it knows the kind of the arrays, and guesses that no element needs a check.
func (p *parser) arrayCopy(from, fromIndex, to, toIndex, count *ir.Value) (expanded bool) {
	class := p.TypeOf(from).Class
	if class == 0 || !class.Get().IsArray() {
		class = p.TypeOf(to).Class
	}
	if class == 0 || !class.Get().IsArray() || p.hasTrapped(code.TrapIntrinsic) {
		return false
	}
	p.NullCheck(from)
	p.NullCheck(to)
	if target := p.TypeOf(to); !target.Exact || !p.TypeOf(from).IsSubtypeOf(target.Class) {
		same := fold.Is(p.ClassOf(from), ir.Eq, p.ClassOf(to))
		if target.Class != 0 && target.Class.Get().Shape == meta.ObjectArray {
			same.Cond = ir.Subtype
		}
		if !p.Holds(same) && !p.mayGuess(code.TrapArrayStore) {
			return false
		}
		p.check(same, code.TrapArrayStore)
	}
	p.check(fold.Is(count, ir.NotLt, p.F.Int(0)), code.TrapIntrinsic)
	for _, side := range [...][2]*ir.Value{{from, fromIndex}, {to, toIndex}} {
		// Neither the difference nor the comparison can overflow, once the count and the index are not negative.
		p.check(fold.Is(side[1], ir.NotLt, p.F.Int(0)), code.TrapIntrinsic)
		p.check(fold.Is(count, ir.Le, p.Binary(ir.Sub, p.Length(side[0]), side[1])), code.TrapIntrinsic)
	}
	p.copyElements(class, from, fromIndex, to, toIndex, count)
	return true
}
