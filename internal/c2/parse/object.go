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
	"dewar/internal/stubs/inline"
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
		result = p.Bool(p.hasFlag(p.MirroredClass(args[0]), inline.ClassFlag(op)))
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
	access.Ordered, access.Alone = true, true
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
