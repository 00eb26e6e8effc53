package vm

import (
	"dewar/internal/abi"
	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// mostNestedCalls bounds the recursion through the runtime, which also fills a Go stack. Go cannot survive the end of that.
const mostNestedCalls = 1 << 15

// Call runs exactly this method, with one Value for each argument, the receiver first.
// The method's class must be initialised, or be initialising.
func (t *Thread) Call(m *Method, args ...Value) Value {
	if t.refuseIfQuiet(); len(t.exits) > mostNestedCalls {
		t.throwStackOverflow()
	}
	if t.freeSP < t.stackLimit() {
		return t.callPastLimit(m, args)
	}
	sp := t.freeSP - abi.SlotBytes
	*mem.At[mem.Addr](sp) = frames.GoReturn
	result := t.run(t.callContext(sp, m, args), false)
	return t.fromBits(classfile.Kind(m.Meta.Result), result)
}

// CallVirtual runs the method that the receiver selects.
func (t *Thread) CallVirtual(m *Method, args ...Value) Value {
	t.CheckNotNull(args[0].Handle())
	return t.Call(t.SelectForCall(args[0].Handle(), m), args...)
}

// SelectForCall is SelectOrThrow for a receiver that is not null. It keeps the choice, as a call from Java code would.
func (t *Thread) SelectForCall(receiver object.Handle, resolved *Method) *Method {
	c := ClassOf(receiver)
	if resolved.Class.IsInterface() && resolved.isDispatched() {
		if entry := c.interfaceEntry(resolved.Class, resolved); entry != nil && entry.Get().Index&selectorIndex != 0 {
			return t.selectAtFirstCall(c, resolved)
		}
	}
	return t.SelectOrThrow(c, resolved)
}

// Construct makes an instance with a constructor, whose arguments follow.
func (t *Thread) Construct(constructor *Method, args ...Value) object.Handle {
	instance := t.NewObject(constructor.Class)
	var buffer [8]Value
	t.Call(constructor, append(append(buffer[:0], Object(instance)), args...)...)
	return instance
}

// CallC runs a C function of up to six integer arguments on the Java stack. It may use JNI;
// an exception that it leaves stays in abi.Thread.Pending.
func (t *Thread) CallC(function mem.Addr, args ...uint64) uint64 {
	if t.freeSP < t.stackLimit() {
		t.throwStackOverflow()
	}
	ctx := host.CallC(t.freeSP, function, args...)
	ctx.Regs[abi.ThreadReg] = uint64(mem.Of(t.ABI))
	return t.run(ctx, true)
}

// contextAt returns a context that resumes at pc. Other registers are left as the stack has them.
func (t *Thread) contextAt(sp, pc mem.Addr) *abi.Context {
	ctx := abi.ContextAt(sp)
	ctx.PC, ctx.Regs[abi.ThreadReg] = pc, uint64(mem.Of(t.ABI))
	return ctx
}

// callContext returns a context that enters a method, with the return address at sp.
func (t *Thread) callContext(sp mem.Addr, m *Method, args []Value) *abi.Context {
	ctx := t.contextAt(sp, m.Meta.Entry)
	ctx.Regs[abi.MethodReg] = uint64(m.ID())
	slot := 0
	for i, kind := range m.ArgKinds() {
		*ctx.Arg(t.ABI, slot) = args[i].bits(classfile.Kind(kind))
		slot += classfile.Kind(kind).Slots()
	}
	return ctx
}

// takeArgs pushes onto t.values the arguments of the call that a context is about to make, and returns them.
func (t *Thread) takeArgs(ctx *abi.Context, m *Method) []Value {
	start, slot := len(t.values), 0
	for _, kind := range m.ArgKinds() {
		t.values = append(t.values, t.fromBits(classfile.Kind(kind), *ctx.Arg(t.ABI, slot)))
		slot += classfile.Kind(kind).Slots()
	}
	return t.values[start:len(t.values):len(t.values)]
}

// ArgKinds lists the kind of each argument, the receiver first.
func (m *Method) ArgKinds() []byte {
	if known := m.kinds.Load(); known != nil {
		return *known
	}
	var kinds []byte
	if !m.Flags.IsStatic() {
		kinds = append(kinds, byte(classfile.Reference))
	}
	for kind := range classfile.ArgKinds(m.Descriptor) {
		kinds = append(kinds, byte(kind))
	}
	m.kinds.Store(&kinds)
	return kinds
}

func (t *Thread) throwStackOverflow() {
	t.forgetScopedValues()
	t.Rethrow(t.newBareThrowable(StackOverflowError, ""))
}
