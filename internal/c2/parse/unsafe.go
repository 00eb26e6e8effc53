package parse

import (
	"math"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

var unsafeOps = [...]ir.Op{
	intrinsic.UnsafeGet: ir.Load, intrinsic.UnsafePut: ir.Store,
	intrinsic.UnsafeCompareAndSet: ir.CompareAndSet, intrinsic.UnsafeCompareExchange: ir.CompareExchange,
	intrinsic.UnsafeGetAndAdd: ir.GetAndAdd, intrinsic.UnsafeGetAndSet: ir.GetAndSet,
}

// ruleOutClassBase reports whether the address is sure to be the base plus the offset: see intrinsic.PublicUnsafe.
func (p *parser) ruleOutClassBase(base, offset *ir.Value) bool {
	const staticsStart, staticsBytes = mem.RootsStart, mem.CodeStart - mem.RootsStart
	switch class := p.TypeOf(base).Class; {
	case p.ClassName != intrinsic.PublicUnsafe || class != 0 && class.Get().IsArray():
		return true
	case offset.Op == ir.Const:
		return uint64(offset.Aux-staticsStart) >= staticsBytes
	case p.hasTrapped(code.TrapIntrinsic):
		return false
	}
	beyondStart := p.WithConst(ir.Add, offset, -staticsStart)
	p.check(fold.Is(p.F.Const(ir.Long, staticsBytes-1), ir.Below, beyondStart), code.TrapIntrinsic)
	return true
}

func (p *parser) unsafeAccess(in intrinsic.Intrinsic, base, offset *ir.Value, operands []*ir.Value) *ir.Value {
	op, kind := unsafeOps[in.Op], ir.KindOf(in.Kind)
	access, index, t := p.unsafePlace(op, in.Kind, base, offset)
	access.Ordered = in.Order != intrinsic.Plain
	switch op {
	case ir.Store:
		if kind = ir.Void; in.Kind == classfile.Boolean {
			operands = []*ir.Value{p.WithConst(ir.And, operands[0], 1)}
		}
	case ir.CompareAndSet:
		kind, t = ir.Int, ir.RangeOf(classfile.Boolean)
	}
	v := p.NewAccess(op, kind, access, base, index, operands...)
	v.Type = t
	v = p.Add(v)
	switch {
	case op == ir.Store && in.Order == intrinsic.Volatile:
		p.Emit(ir.Fence, ir.Void)
	case op == ir.Load && in.Kind == classfile.Boolean:
		return p.Bool(fold.Is(v, ir.Ne, p.F.Int(0)))
	}
	return resultOf(v)
}

// unsafePlace recognises a field or an element, so that the access need not be taken to touch all memory.
func (p *parser) unsafePlace(op ir.Op, letter classfile.Kind, base, offset *ir.Value) (access ir.Access, index *ir.Value, t ir.Type) {
	access, index, t = ir.Access{Kind: letter, Alias: ir.AnyAlias}, offset, ir.RangeOf(letter)
	if letter == classfile.Boolean {
		t.Max = math.MaxUint8
	}
	holder := p.TypeOf(base)
	if letter != classfile.Reference && (base.IsNull() || holder.Class != 0 && holder.Class.Get().Shape == meta.PrimitiveArray) {
		access.Alias = ir.BulkAlias
	}
	switch {
	case holder.Class == 0:
	case holder.Class.Get().IsArray():
		if holder.NonNull {
			access.Alias = p.ElementAccess(classfile.Kind(holder.Class.Get().ElementKind)).Alias
		}
	case holder.NonNull && offset.Op == ir.Const && offset.Aux == int64(uint32(offset.Aux)):
		if f, found := p.VM.FieldAt(holder.Class, uint32(offset.Aux)); found && classfile.KindOf(f.Descriptor) == letter && (!f.Trusted || op == ir.Load && !p.isConstructing(f.Holder)) {
			return p.fieldAccess(f), nil, p.Declared(f.Holder, f.Descriptor)
		}
	}
	const nearby = 1 << 10
	if index.HasConst(ir.Add) && index.Args[1].Aux >= 0 && index.Args[1].Aux < nearby {
		access.Offset, index = int32(index.Args[1].Aux), index.Args[0]
	}
	if index.HasConst(ir.Shl) && index.Args[1].Aux <= 3 {
		access.Shift, index = uint8(index.Args[1].Aux), index.Args[0]
	}
	return access, index, t
}
