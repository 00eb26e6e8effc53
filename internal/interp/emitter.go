package interp

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/semantics"
)

// emitter turns the shared rules into templates. A value is a general register or a small immediate.
// cached keeps the top operand until nothing can take a slow path.
type emitter struct{ g *generator }

// semanticTemplates covers the instructions of semantics.Emit that have one template each.
func (g *generator) semanticTemplates() {
	for op := range bytecode.Op(bytecode.OpCount) {
		info := op.Info()
		body := func() {
			semantics.Emit(emitter{g}, bytecode.Instruction{Op: op, Value: int(info.Implied)}, classfile.Void)
			g.finish(info.Length)
		}
		switch {
		case !isKept(op):
		case op <= bytecode.Dconst1, op == bytecode.New:
			g.defineThrice(op, body)
		case op >= bytecode.Iaload && op <= bytecode.Saload, op >= bytecode.Iastore && op <= bytecode.Sastore,
			op >= bytecode.Iadd && op <= bytecode.Dcmpg && op != bytecode.Iinc,
			op >= bytecode.Anewarray && op <= bytecode.Monitorexit && op != bytecode.Athrow:
			g.define(op, stateOf(classfile.Kind(info.Pops[len(info.Pops)-1])), body)
		}
	}
	g.define(bytecode.Newarray, narrow, func() {
		for arrayType := 4; bytecode.ArrayKind(arrayType) != classfile.Void; arrayType++ {
			other := g.NewLabel()
			g.Cmp(x.W8, operand(1), x.Imm(int32(arrayType)))
			g.Jcc(x.NotEqual, other)
			g.begin(narrow)
			semantics.Emit(emitter{g}, bytecode.Instruction{Op: bytecode.Newarray, Value: arrayType}, classfile.Void)
			g.finish(2)
			g.Bind(other)
		}
		g.Ud2()
	})
}

func (e emitter) Pop(k classfile.Kind) x.Operand {
	g := e.g
	if g.state != inFrame {
		g.state = inFrame
		return cached
	}
	r := g.free[0]
	g.free, g.popped = g.free[1:], g.popped+stateOf(k).bytes()
	g.Mov(x.W64, r, x.At(top, -g.popped))
	return r
}

func (e emitter) Push(k classfile.Kind, v x.Operand) {
	if v != cached {
		e.g.Mov(baseline.Width(k), cached, v)
	}
	e.g.state = stateOf(k)
}

func (e emitter) Constant(_ classfile.Kind, bits int64) x.Operand {
	if bits == int64(int32(bits)) {
		return x.Imm(int32(bits))
	}
	e.g.MovConst(cached, bits)
	return cached
}

// in returns v in the kind of register that arithmetic wants.
func (e emitter) in(k classfile.Kind, v x.Operand, vector x.Reg) x.Operand {
	if !k.IsFloating() {
		return v
	}
	e.g.Fmov(baseline.Width(k), vector, v)
	return vector
}

// compute has emit write a result, and returns it in a general register.
func (e emitter) compute(op bytecode.Op, general x.Reg, emit func(dst x.Reg)) x.Operand {
	k := classfile.Kind(op.Info().Pushes[0])
	if !k.IsFloating() {
		emit(general)
		return general
	}
	emit(x.X0)
	e.g.Fmov(baseline.Width(k), cached, x.X0)
	return cached
}

func (e emitter) Unary(op bytecode.Op, v x.Operand) x.Operand {
	v = e.in(classfile.Kind(op.Info().Pops[0]), v, x.X0)
	return e.compute(op, cached, func(dst x.Reg) { e.g.Unary(op, dst, v, x.X1) })
}

func (e emitter) Binary(op bytecode.Op, left, right x.Operand) x.Operand {
	g, k := e.g, classfile.Kind(op.Info().Pops[0])
	switch {
	case baseline.IsDivision(op):
		g.Copy(x.R8, right)
		g.Copy(x.RAX, left)
		g.Divide(baseline.Width(k), x.R8)
		if op >= bytecode.Irem {
			return x.RDX
		}
		return x.RAX
	case baseline.IsCommutative(op) && right == cached:
		left, right = right, left
	}
	return e.compute(op, left, func(dst x.Reg) { g.Binary(op, dst, e.in(k, left, x.X0), e.in(k, right, x.X1)) })
}

func (e emitter) NullCheck(ref x.Operand) {
	e.g.JumpIfZero(ref, e.g.throwNull)
}

func (e emitter) ZeroCheck(k classfile.Kind, divisor x.Operand) {
	e.g.Test(baseline.Width(k), divisor, divisor)
	e.g.Jcc(x.Zero, e.g.throwDivide)
}

func (e emitter) BoundsCheck(array, index x.Operand) {
	g := e.g
	g.Mov(x.W32, index, index)
	g.Mov(x.W32, x.RDX, macro.LengthOf(array))
	g.Cmp(x.W32, index, x.RDX)
	g.Jcc(x.AboveEqual, g.throwing(abi.ThrowIndex, index, x.RDX))
}

func (e emitter) StoreCheck(array, value x.Operand) {
	e.g.profileType(value)
	e.g.CheckArrayStore(array, value, x.RDX, x.RCX, x.R8, e.g.throwing(abi.ThrowArrayStore, value))
}

func (e emitter) ArrayLength(array x.Operand) x.Operand {
	return e.load(classfile.Int, macro.LengthOf(array))
}

func (e emitter) load(k classfile.Kind, from x.Operand) x.Operand {
	e.g.Load(k, cached, from)
	return cached
}

func (e emitter) LoadElement(k classfile.Kind, array, index x.Operand) x.Operand {
	return e.load(k, e.g.Element(array, index, classfile.SizeShift(k), array))
}

func (e emitter) StoreElement(k classfile.Kind, array, index, value x.Operand) {
	e.g.Store(k, e.g.Element(array, index, classfile.SizeShift(k), array), value, x.RDX)
}

func (e emitter) FitByte(array, value x.Operand) x.Operand {
	e.g.FitByte(array, value, x.RDX)
	return value
}

// target loads Link.Target for a quick opcode.
func (e emitter) target() x.Reg {
	e.g.Mov(x.W32, x.RDX, e.g.findLink().Plus(baseline.LinkTarget))
	return x.RDX
}

func (e emitter) LoadField(k classfile.Kind, object x.Operand) x.Operand {
	return e.load(k, macro.FieldAt(object, e.target(), 0))
}

func (e emitter) LoadStatic(k classfile.Kind) x.Operand { return e.load(k, x.At(e.target(), 0)) }

func (e emitter) StoreField(k classfile.Kind, object, value x.Operand) {
	e.store(k, macro.FieldAt(object, e.target(), 0), value)
}

func (e emitter) StoreStatic(k classfile.Kind, value x.Operand) {
	e.store(k, x.At(e.target(), 0), value)
}

func (e emitter) store(k classfile.Kind, field, value x.Operand) {
	e.g.Store(k, field, value, x.RDX)
	e.g.FenceIfVolatile(link())
}

// linkedClass loads the class that the instruction names.
func (e emitter) linkedClass() x.Reg {
	e.g.Mov(x.W32, x.RDX, e.g.usableLink(e.g.findLink()).Plus(baseline.LinkTarget))
	return x.RDX
}

// allocate wraps a fast path with the request that replaces it.
func (e emitter) allocate(fast func(dst x.Reg, slow x.Label), r abi.Request, operands ...x.Operand) x.Operand {
	const dst = x.RDI
	g, done := e.g, e.g.NewLabel()
	fast(dst, g.slowPath(func() {
		g.Request(r, operands...)
		g.Mov(x.W32, dst, macro.RequestResult())
		g.Jmp(done)
	}))
	g.Bind(done)
	return dst
}

func (e emitter) NewInstance() x.Operand {
	class := e.linkedClass()
	return e.allocate(func(dst x.Reg, slow x.Label) { e.g.AllocateInstance(dst, class, x.R8, slow) }, abi.NewInstance, class)
}

func (e emitter) NewArray(element classfile.Kind, length x.Operand) x.Operand {
	var class x.Operand
	if element == classfile.Reference {
		class = e.linkedClass()
	} else {
		class = e.g.Class(e.g.config.ArrayClass(element))
	}
	return e.allocate(func(dst x.Reg, slow x.Label) {
		e.g.AllocateArray(dst, class, length, classfile.SizeShift(element), x.R8, slow)
	}, abi.NewArray, class, length)
}

// testType falls through if ref is an instance of the linked class, which it leaves in rdx.
func (e emitter) testType(ref x.Reg, null, fail x.Label) {
	g := e.g
	g.JumpIfZero(ref, g.OutOfLine(func() { g.profileType(ref); g.Jmp(null) }))
	super := e.linkedClass()
	g.profileType(ref)
	g.LoadClass(x.RSI, ref)
	g.CheckSubtype(x.RSI, super, x.R8, fail)
}

func (e emitter) CheckCast(ref x.Operand) x.Operand {
	done := e.g.NewLabel()
	e.testType(ref, done, e.g.throwing(abi.ThrowCast, ref, x.RDX))
	e.g.Bind(done)
	return ref
}

func (e emitter) InstanceOf(ref x.Operand) x.Operand {
	const result = x.RDI
	done := e.g.NewLabel()
	e.g.Clear(result)
	e.testType(ref, done, done)
	e.g.Inc(x.W32, result)
	e.g.Bind(done)
	return result
}

func (e emitter) MonitorEnter(object x.Operand) {
	g, done := e.g, e.g.NewLabel()
	g.MonitorEnter(object, x.RDX, g.slowPath(func() { g.MonitorEnterSlow(object); g.Jmp(done) }))
	g.Bind(done)
}

func (e emitter) MonitorExit(object x.Operand) {
	g, done := e.g, e.g.NewLabel()
	g.MonitorExit(object, x.RDX, g.slowPath(func() { g.MonitorExitSlow(object); g.Jmp(done) }))
	g.Bind(done)
}
