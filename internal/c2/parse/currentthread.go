package parse

import (
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
)

// threadField describes a reference in the abi.Thread.
func (p *parser) threadField(offset uintptr) (access ir.Access, thread *ir.Value) {
	const threadOwner = 1 // neither a class nor a descriptor letter
	access = ir.Access{Offset: int32(offset), Kind: classfile.Reference, Alias: p.F.AliasOf(threadOwner, uint32(offset)), NoBarrier: true}
	return access, p.F.Constant(ir.Thread, ir.Meta, 0)
}

// threadOperation expands the intrinsics that concern the running thread, and the order of its accesses.
func (p *parser) threadOperation(callee *method, args []*ir.Value) (result *ir.Value, expanded bool) {
	load := func(offset uintptr, nonNull bool) *ir.Value {
		t := p.Declared(0, classfile.ReturnType(callee.Descriptor))
		t.NonNull = nonNull
		access, thread := p.threadField(offset)
		return p.Load(access, t, thread, nil)
	}
	switch callee.Intrinsic.Op {
	case intrinsic.CurrentThread:
		result = load(unsafe.Offsetof(abi.Thread{}.Current), true)
	case intrinsic.CurrentCarrier:
		result = load(unsafe.Offsetof(abi.Thread{}.Carrier), true)
	case intrinsic.ScopedCache:
		result = load(unsafe.Offsetof(abi.Thread{}.Scoped), false)
	case intrinsic.SetScopedCache:
		access, thread := p.threadField(unsafe.Offsetof(abi.Thread{}.Scoped))
		p.Store(access, thread, nil, args[0])
	case intrinsic.SetCurrent:
		access, thread := p.threadField(unsafe.Offsetof(abi.Thread{}.Current))
		p.Store(access, thread, nil, args[1])
	case intrinsic.Announce:
	case intrinsic.SpinWait:
		p.Emit(ir.SpinWait, ir.Void)
	case intrinsic.KeepAlive:
		if !args[0].Op.IsConstant() {
			p.Emit(ir.KeepAlive, ir.Void, args[0])
		}
	case intrinsic.Fence:
		if callee.Intrinsic.Order == intrinsic.Volatile {
			p.Emit(ir.Fence, ir.Void)
		} else {
			p.Emit(ir.Barrier, ir.Void)
		}
	case intrinsic.IsCompileConstant:
		if result = p.F.Int(0); args[0].Op.IsConstant() {
			result = p.F.Int(1)
		}
	default:
		return nil, false
	}
	return result, true
}
