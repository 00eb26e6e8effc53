package c1

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/semantics"
)

// emitter turns the shared rules into machine code. A method gets all its registers before it emits a jump.
type emitter struct{ c *Compiler }

func (e emitter) Pop(k classfile.Kind) value { return e.c.pop(k) }

func (e emitter) Push(k classfile.Kind, v value) { e.c.push(k, v) }

func (e emitter) Constant(k classfile.Kind, bits int64) value {
	return value{place: constant, kind: k, bits: bits}
}

func resultKind(op bytecode.Op) classfile.Kind { return classfile.Kind(op.Info().Pushes[0]) }

// destination reuses the register of an operand that nothing else needs.
func (c *Compiler) destination(k classfile.Kind, operand value, r x.Reg) value {
	if operand.place == inLocal || registersFor(k)&only(r) == 0 {
		r = c.allocate(registersFor(k))
	}
	c.untidy &^= only(r)
	return value{place: inRegister, kind: k, bits: int64(r)}
}

func (e emitter) Unary(op bytecode.Op, v value) value {
	if v.place == constant {
		bits, _ := semantics.Fold(op, v.bits, 0)
		return e.Constant(resultKind(op), bits)
	}
	src := e.c.use(v)
	result := e.c.destination(resultKind(op), v, src)
	e.c.a.Unary(op, result.reg(), src, vectorScratch)
	return result
}

func (e emitter) Binary(op bytecode.Op, left, right value) value {
	c := e.c
	if left.place == constant && right.place == constant {
		if bits, ok := semantics.Fold(op, left.bits, right.bits); ok {
			return e.Constant(resultKind(op), bits)
		}
	}
	if baseline.IsDivision(op) {
		return c.divide(op, left, right)
	}
	if baseline.IsCommutative(op) && (left.place == constant || left.place == inLocal && right.place == inRegister) {
		left, right = right, left
	}
	l, r := c.use(left), c.operand(right)
	result := c.destination(resultKind(op), left, l)
	c.a.Binary(op, result.reg(), l, r)
	return result
}

func (c *Compiler) divide(op bytecode.Op, dividend, divisor value) value {
	a, w := &c.a, dividend.width()
	l, r := c.operand(dividend), c.operand(divisor)
	a.Mov(w, scratch, l)
	a.Mov(w, classScratch, r)
	c.pinned = 0
	quotient, remainder := c.claim(x.RAX), c.claim(x.RDX)
	a.Mov(w, quotient, scratch)
	if r.IsImm() && r != x.Imm(-1) {
		a.Cdq(w)
		a.Idiv(w, classScratch)
	} else {
		a.Divide(w, classScratch)
	}
	if op >= bytecode.Irem {
		return inReg(remainder)
	}
	return inReg(quotient)
}

func (e emitter) NullCheck(ref value) {
	if !e.c.isNonNull(ref) {
		e.c.checkNotNull(ref, e.c.use(ref))
	}
}

func (e emitter) ZeroCheck(k classfile.Kind, divisor value) {
	if divisor.place == constant && divisor.bits != 0 {
		return
	}
	r := e.c.use(divisor)
	e.c.a.Test(baseline.Width(k), r, r)
	e.c.a.Jcc(x.Zero, e.c.throwing(abi.ThrowDivide))
}

// index returns an array index as macro.Element takes it.
func (c *Compiler) index(v value) x.Operand {
	const largestDisplacement = 1 << 20
	if v.place == constant && uint64(v.bits) < largestDisplacement {
		return x.Imm(int32(v.bits))
	}
	r := c.use(v)
	if c.untidy&only(r) != 0 {
		c.a.Mov(x.W32, r, r)
		c.untidy &^= only(r)
	}
	return r
}

func (e emitter) BoundsCheck(array, index value) {
	c := e.c
	length, i := macro.LengthOf(c.use(array)), c.index(index)
	c.a.Cmp(x.W32, length, i)
	c.a.Jcc(x.BelowEqual, c.throwing(abi.ThrowIndex, i, length))
}

func (e emitter) StoreCheck(array, element value) {
	c, a := e.c, &e.c.a
	if element.place == constant && c.profile == 0 {
		return
	}
	container, r, super := c.use(array), c.use(element), c.allocate(generalRegisters)
	done := a.NewLabel()
	c.classUnlessNull(inRegLike(element, r, c.isNonNull(element)), done)
	a.LoadClass(super, container)
	a.Mov(x.W32, super, x.At(super, macro.ClassElement))
	a.CheckSubtype(classScratch, super, scratch, c.throwing(abi.ThrowArrayStore, r))
	a.Bind(done)
}

func inRegLike(v value, r x.Reg, nonNull bool) value {
	return value{place: inRegister, kind: v.kind, nonNull: nonNull, bits: int64(r)}
}

// loadFrom reads memory that is addressed by the register of base.
func (c *Compiler) loadFrom(k classfile.Kind, base value, address func(base x.Reg) x.Operand) value {
	r := c.use(base)
	result := c.destination(k.OnStack(), base, r)
	c.a.Load(k, result.reg(), address(r))
	return result
}

func (e emitter) ArrayLength(array value) value {
	return e.c.loadFrom(classfile.Int, array, macro.LengthOf)
}

func (e emitter) LoadElement(k classfile.Kind, array, index value) value {
	i := e.c.index(index)
	return e.c.loadFrom(k, array, func(r x.Reg) x.Operand { return e.c.a.Element(r, i, classfile.SizeShift(k), scratch) })
}

func (e emitter) StoreElement(k classfile.Kind, array, index, v value) {
	c := e.c
	r, i, src := c.use(array), c.index(index), c.stored(v)
	c.a.Store(k, c.a.Element(r, i, classfile.SizeShift(k), scratch), src, scratch)
}

func (e emitter) FitByte(array, v value) value {
	c := e.c
	if v.place == constant && v.bits&^1 == 0 {
		return v
	}
	r, src := c.use(array), c.use(v)
	result := c.destination(classfile.Int, v, src)
	c.a.Copy(result.reg(), src)
	c.a.FitByte(r, result.reg(), scratch)
	return result
}

// field is the linked field of an object. It may change scratch.
func (c *Compiler) field(object x.Reg) x.Operand {
	if c.link.ready() {
		return macro.Field(object, int32(c.link.Target))
	}
	return macro.FieldAt(object, c.loadTarget(scratch), 0)
}

// static is the linked static field. It may change scratch.
func (c *Compiler) static() x.Operand {
	if c.link.ready() {
		return c.a.Memory(code.RelocStatic, c.link.Target)
	}
	return x.At(c.loadTarget(scratch), 0)
}

func (e emitter) LoadField(k classfile.Kind, object value) value {
	return e.c.loadFrom(k, object, e.c.field)
}

func (e emitter) LoadStatic(k classfile.Kind) value {
	r := e.c.allocate(registersFor(k))
	e.c.a.Load(k, r, e.c.static())
	return inReg(r)
}

func (e emitter) StoreField(k classfile.Kind, object, v value) {
	c := e.c
	r, src := c.use(object), c.stored(v)
	c.a.Store(k, c.field(r), src, scratch)
	c.fenceIfVolatile()
}

func (e emitter) StoreStatic(k classfile.Kind, v value) {
	c := e.c
	if src := c.stored(v); k == classfile.Reference && c.link.ready() {
		c.a.StoreStaticRef(c.link.Target, src)
	} else {
		c.a.Store(k, c.static(), src, scratch)
	}
	c.fenceIfVolatile()
}

func (c *Compiler) fenceIfVolatile() {
	switch {
	case !c.link.ready():
		c.a.FenceIfVolatile(c.link.memory)
	case c.link.Mode == meta.Volatile:
		c.a.StoreLoadFence()
	}
}

// allocation returns a register for a new object, and the slow path that fills it and goes to done.
func (c *Compiler) allocation(r abi.Request, operands ...x.Operand) (dst x.Reg, slow, done x.Label) {
	a, dst, done := &c.a, c.allocate(generalRegisters), c.a.NewLabel()
	c.forget()
	return dst, c.outOfLine(func() { a.Request(r, operands...) }, func() {
		a.Mov(x.W32, dst, macro.RequestResult())
		a.Jmp(done)
	}), done
}

func newObject(r x.Reg, class meta.ClassID) value {
	return value{place: inRegister, nonNull: true, class: class, bits: int64(r)}
}

func (e emitter) NewInstance() value {
	c, class := e.c, e.c.linkedClass()
	dst, slow, done := c.allocation(abi.NewInstance, class)
	var exact meta.ClassID
	if c.link.ready() {
		exact = meta.ClassID(c.link.Target)
		c.a.Allocate(dst, class, int32(exact.Get().InstanceBytes), scratch, slow)
	} else {
		c.a.AllocateInstance(dst, class, scratch, slow)
	}
	c.a.Bind(done)
	return newObject(dst, exact)
}

func (e emitter) NewArray(element classfile.Kind, length value) value {
	c := e.c
	var class x.Operand
	if element == classfile.Reference {
		class = c.linkedClass()
	} else {
		class = c.a.Class(c.vm.ArrayClass(element))
	}
	count := c.operand(length)
	dst, slow, done := c.allocation(abi.NewArray, class, count)
	c.a.AllocateArray(dst, class, count, classfile.SizeShift(element), scratch, slow)
	c.a.Bind(done)
	return newObject(dst, 0)
}

// linkedClass returns the class that the instruction names, as an immediate or in a register.
func (c *Compiler) linkedClass() x.Operand {
	if c.link.ready() {
		return c.a.Class(meta.ClassID(c.link.Target))
	}
	return c.loadTarget(c.allocate(generalRegisters))
}

// typeTest is the test of an object against the linked class.
type typeTest struct {
	ref   value
	super x.Operand
}

func (c *Compiler) newTypeTest(ref value) typeTest {
	t := typeTest{ref: inRegLike(ref, c.use(ref), c.isNonNull(ref))}
	if c.link.ready() {
		t.super = c.linkedClass()
	} else {
		t.super = c.allocate(generalRegisters)
	}
	return t
}

// test falls through for an instance.
func (c *Compiler) test(t typeTest, null, fail x.Label) {
	if c.link.ready() {
		c.classUnlessNull(t.ref, null)
		c.a.CheckSubtypeOf(classScratch, meta.ClassID(c.link.Target), scratch, fail)
		return
	}
	linked := c.a.NewLabel()
	c.a.JumpIfZero(t.ref.reg(), linked)
	c.checkLink()
	c.a.Bind(linked)
	c.classUnlessNull(t.ref, null)
	c.a.CheckSubtype(classScratch, c.loadTarget(t.super), scratch, fail)
}

func (e emitter) CheckCast(ref value) value {
	c := e.c
	t, done := c.newTypeTest(ref), c.a.NewLabel()
	c.test(t, done, c.throwing(abi.ThrowCast, t.ref.reg(), t.super))
	c.a.Bind(done)
	return ref
}

func (e emitter) InstanceOf(ref value) value {
	c := e.c
	t, result, done := c.newTypeTest(ref), c.allocate(generalRegisters), c.a.NewLabel()
	c.a.Clear(result)
	c.test(t, done, done)
	c.a.Inc(x.W32, result)
	c.a.Bind(done)
	return inReg(result)
}

func (e emitter) MonitorEnter(object value) {
	e.c.monitor(e.c.use(object), e.c.a.MonitorEnter, e.c.a.MonitorEnterSlow)
}

func (e emitter) MonitorExit(object value) {
	e.c.monitor(e.c.use(object), e.c.a.MonitorExit, e.c.a.MonitorExitSlow)
}

func (c *Compiler) monitor(object x.Reg, fast func(object, tmp x.Reg, slow x.Label), slow func(x.Reg)) {
	done := c.a.NewLabel()
	fast(object, scratch, c.outOfLine(func() { slow(object) }, func() { c.a.Jmp(done) }))
	c.a.Bind(done)
	c.forget()
}
