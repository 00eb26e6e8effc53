package c1

// C1 inlines only what needs no frame: short straight code that cannot throw, stop or call. That covers
// accessors, empty methods and the constructors of most small objects. The arguments stay on the caller's
// operand stack and serve as the callee's locals.

import (
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
)

const (
	largestInlined = 48 // bytes of bytecode
	// inlinedSlots bounds what inlined code adds to the operand stack. Those operands have no slots,
	// so they must fit in registers, with room to spare for one instruction's work.
	inlinedSlots = 7
)

// IsTrivial reports whether tier 1 compiles a method without a frame. No higher tier would do better.
func IsTrivial(vm VM, id meta.MethodID) bool {
	file, _ := vm.Method(id)
	const arguments = 3
	return id.Get().ArgSlots <= arguments && canInline(vm, scope{id, file}, 0, inlinedSlots-arguments)
}

// MayInline is false for a method whose work is in no other method's code.
func MayInline(vm VM, id meta.MethodID) bool {
	file, known := vm.Method(id)
	return known.Op != intrinsic.None || file != nil && len(file.Code().Bytes) <= largestInlined
}

// canInline takes the receiver's exact class, if that is known, and the operand slots that the callee may use.
func canInline(vm VM, callee scope, receiver meta.ClassID, room int) bool {
	if callee.file == nil || callee.file.Flags&classfile.AccSynchronized != 0 {
		return false
	}
	code := callee.file.Code()
	if len(code.Bytes) > largestInlined || len(code.Bytes) == 0 || code.MaxStack > room {
		return false
	}
	var isThis uint64 // a stack of bits, one for each operand slot, with the top lowest
	for bci, depth := 0, 0; ; {
		in := bytecode.Decode(code.Bytes, bci)
		op := in.Op
		switch bci = in.Next(); {
		case op.Has(bytecode.Returns):
			return true
		case op == bytecode.Aload && in.Index == 0 && !callee.file.Flags.IsStatic():
			isThis, depth = isThis<<1|1, depth+1
			continue
		case op == bytecode.Dup:
			isThis, depth = isThis<<1|isThis&1, depth+1
			continue
		case op.Has(bytecode.EndsBlock | bytecode.StoresLocal | bytecode.Shuffles), op >= bytecode.Invokeinterface,
			op.Has(bytecode.CanThrow) && !op.Has(bytecode.Links):
			return false
		}
		pops, result := in.Effect(&callee.file.Class().Pool)
		if op.Has(bytecode.Links) {
			l := vm.Link(callee.id, in.BCI)
			hasReceiver := op >= bytecode.Getfield && op != bytecode.Invokestatic
			if l.State != meta.Ready || hasReceiver && isThis>>(pops-1)&1 == 0 {
				return false
			}
			if op.Has(bytecode.Invokes) && !canInlineCall(vm, l, receiver, room-max(depth, 1)) {
				return false
			}
		}
		isThis, depth = isThis>>pops<<result.Slots(), depth-pops+result.Slots()
	}
}

func canInlineCall(vm VM, l meta.Link, receiver meta.ClassID, room int) bool {
	if l.Mode != meta.CallStatic && l.Mode != meta.CallDirect || l.Extra != 0 || l.RequiredInterface() != 0 {
		return false
	}
	file, known := vm.Method(meta.MethodID(l.Target))
	if known.Op != intrinsic.None {
		return isEmptyConstructor(known, receiver)
	}
	return canInline(vm, scope{meta.MethodID(l.Target), file}, receiver, room)
}

func isEmptyConstructor(known intrinsic.Intrinsic, receiver meta.ClassID) bool {
	return known.Op == intrinsic.ObjectInit && receiver != 0 && receiver.Get().Flags&meta.Finalizable == 0
}

// expand replaces a bound call, whose arguments start at base, by the callee's work, if it can.
func (c *Compiler) expand(in bytecode.Instruction, l meta.Link, base int) bool {
	callee, hasReceiver := scope{id: meta.MethodID(l.Target)}, l.Mode == meta.CallDirect
	var known intrinsic.Intrinsic
	var receiver meta.ClassID
	if callee.file, known = c.vm.Method(callee.id); hasReceiver {
		receiver = c.stack[base].class
	}
	switch {
	case isEmptyConstructor(known, receiver):
		c.truncate(base)
		return true
	case known.Op != intrinsic.None:
		return c.expandIntrinsic(l, known, c.file.Class().Pool.Descriptor(in.Index), base)
	case !canInline(c.vm, callee, receiver, inlinedSlots):
		return false
	}
	if hasReceiver && !c.isNonNull(c.stack[base]) {
		emitter{c}.NullCheck(c.copyOperand(base, classfile.Reference))
	}
	c.inline(callee, base)
	return true
}

func (c *Compiler) inline(callee scope, base int) {
	caller, bytes := c.scope, callee.file.Code().Bytes
	c.scope = callee
	if !callee.file.Flags.IsStatic() {
		c.stack[base].nonNull = true
	}
	in := bytecode.Decode(bytes, 0)
	for ; !in.Op.Has(bytecode.Returns); in = bytecode.Decode(bytes, in.Next()) {
		c.pinned = 0
		switch {
		case in.Op.Has(bytecode.LoadsLocal):
			c.push(in.Op.Kind(), c.copyOperand(base+in.Index, in.Op.Kind()))
		case in.Op.Has(bytecode.Invokes):
			c.invoke(in)
		default:
			c.compute(in)
		}
	}
	c.scope, c.pinned = caller, 0
	if in.Op == bytecode.Return {
		c.truncate(base)
		return
	}
	k := classfile.Kind(callee.id.Get().Result)
	result := c.popResult(k)
	c.truncate(base)
	c.push(k.OnStack(), result)
}
