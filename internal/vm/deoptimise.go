package vm

import (
	"slices"

	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// deoptimise moves the optimised frame that made the present request to the interpreter.
func (t *Thread) deoptimise() *abi.Context {
	f := wholeFrame{Frame: t.topFrame()}
	site := f.Site()
	if site.Kind == code.TrapSite || site.Kind == code.NullFault {
		extensions.Compiler.Trapped(t, f.Code, site)
	}
	result := f.Ctx.Regs[abi.ResultReg]
	if site.ObjectCount > 0 {
		kind := resultKind(f.Frame, site)
		held := t.fromBits(kind, result)
		f = t.makeObjects(f.Frame, nil)
		result = held.bits(kind)
	}
	lastLocked := t.locks.Top()
	t.takeNestedLocks(f.Frame)
	header, depth := t.rebuild(f, site.State)
	m := MethodByID(header.Method)
	switch site.Kind {
	case code.CallSite:
		ctx := t.contextAt(mem.Of(header), interp.ReturnPoint(m.Meta, int(header.BCI)))
		ctx.Regs[abi.ResultReg] = result
		return ctx
	case code.DoneSite:
		header.BCI += uint32(bytecode.Length(m.Code().Bytes, int(header.BCI)))
	}
	if m.Meta.Flags&meta.Synchronized != 0 && header.Lock == 0 {
		header.Lock = lastLocked // the request was the one that took it
	}
	return t.interpret(header, depth)
}

// staleFrame is the Detail of a request whose frame must leave its optimised code when the request returns.
const staleFrame = 1

// ForgetLoads makes a stopped thread read memory afresh. Optimised code keeps no loaded field across a call, but may
// across a request, so a frame that is in one will go on in the interpreter.
func (t *Thread) ForgetLoads() {
	for i := range t.exits {
		e := &t.exits[i]
		if e.Ctx == nil || !abi.Requests[e.Ctx.Request].Returns {
			continue
		}
		if c := code.At(e.PC); c.Kind == code.Optimised {
			if e.Ctx.Detail = staleFrame; c.OSRBCI != code.NoOSR {
				c.Method.Get().BackEdgeLimit = 0 // the loop's next trip moves it back to this code
			}
		}
	}
}

// resultKind says what the result register holds at a site: a reference, or else mere bits.
func resultKind(f frames.Frame, site *code.Site) classfile.Kind {
	if state := &f.Code.States[site.State]; site.Kind == code.CallSite {
		m := MethodByID(state.Method)
		if _, kind := bytecode.Decode(m.Code().Bytes, int(state.BCI)).Effect(&m.Edition().File.Pool); kind == classfile.Reference {
			return kind
		}
	}
	return classfile.Long
}

// rebuild replaces an optimised frame by interpreter frames for one of its states and that state's callers.
// It returns the innermost, and the depth of its operand stack. It reaches no safepoint.
func (t *Thread) rebuild(f wholeFrame, innermost int32) (header *abi.Frame, depth int) {
	states := make([]*code.FrameState, 0, 16)
	for i := innermost; i >= 0; i = f.Code.States[i].Caller {
		states = append(states, &f.Code.States[i])
	}
	slices.Reverse(states)

	for _, l := range f.ElidedLocks() {
		if l.Kind == code.Virtual {
			t.locks.TryLock(f.objects[l.Value].Ref())
		}
	}

	// The new frames overwrite the old one and its context.
	values := make([]uint64, 0, 96)
	for _, state := range states {
		if state.Lock.Kind == code.Virtual {
			t.locks.TryLock(f.objects[state.Lock.Value].Ref())
		}
		values = f.appendValues(append(values, f.Read(state.Lock)), f.Code.Values[state.Start:][:state.Count])
	}

	returnAddress := f.ReturnAddress()
	for i, state := range states {
		m := MethodByID(state.Method)
		m.Prepare()
		if i > 0 {
			returnAddress = mem.Of(header) - abi.SlotBytes
			*mem.At[mem.Addr](returnAddress) = interp.ReturnPoint(header.Method.Get(), int(header.BCI))
		}
		header = mem.At[abi.Frame](returnAddress - mem.Addr(m.Meta.FrameBytes))
		*header = abi.Frame{
			Method: state.Method, BCI: uint32(state.BCI), Lock: object.Ref(values[0]),
			Top: abi.SlotsOffset + uint32(state.Count)*abi.SlotBytes,
		}
		slots := mem.Slice[uint64](header.Slot(0), int(state.Count))
		values = values[1+copy(slots, values[1:]):]
		widenReferences(m, int(state.BCI), slots)
		depth = len(slots) - int(m.Meta.MaxLocals)
	}
	return header, depth
}

// frameShape is kept because a handler that runs once tends to run often.
type frameShape struct {
	bci   int
	kinds []flow.Slot
}

// widenReferences clears the upper half of each reference, which optimised code spills in four bytes.
func widenReferences(m *Method, bci int, slots []uint64) {
	known := m.lastRebuilt.Load()
	if known == nil || known.bci != bci {
		known = &frameShape{bci, m.Frames().At(bci, nil, nil)}
		m.lastRebuilt.Store(known)
	}
	for i, kind := range known.kinds[:min(len(slots), len(known.kinds))] {
		if kind == flow.Reference {
			slots[i] = uint64(uint32(slots[i]))
		}
	}
}

// TrappedOperand returns the class of the object that the instruction at the present trap calls or tests, or nil.
func (t *Thread) TrappedOperand() *Class {
	f := t.topFrame()
	site := f.Site()
	state := &f.Code.States[site.State]
	m := MethodByID(state.Method)
	in, depth := bytecode.Decode(m.Code().Bytes, int(state.BCI)), 1
	switch in.Op {
	case bytecode.Invokevirtual, bytecode.Invokeinterface:
		depth, _ = in.Effect(&m.Edition().File.Pool)
	case bytecode.Checkcast, bytecode.Instanceof, bytecode.Aastore:
	default:
		return nil
	}
	if int(state.Count)-depth < int(m.Meta.MaxLocals) {
		return nil
	}
	operand := f.Code.Values[int(state.Start)+int(state.Count)-depth]
	if operand.Kind == code.Virtual {
		return ClassByID(f.Code.Objects[int(site.ObjectStart)+int(operand.Value)].Class)
	}
	if r := object.Ref(f.Read(operand)); r != 0 {
		return ClassByID(r.ClassID())
	}
	return nil
}
