package vm

import (
	"slices"

	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/code"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// deoptimise moves the optimised frame that made the present request to the interpreter.
func (t *Thread) deoptimise() *abi.Context {
	f := t.topFrame()
	site := f.site()
	if site.Kind == code.TrapSite || site.Kind == code.NullFault {
		extensions.Compiler.Trapped(t, f.code, site)
	}
	result := f.ctx.Regs[abi.ResultReg]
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
	if locks := t.locks(); m.Meta.Flags&meta.Synchronized != 0 && header.Lock == 0 {
		header.Lock = locks[len(locks)-1].Object // the request was the one that took it
	}
	return t.interpret(header, depth)
}

// rebuild replaces an optimised frame by interpreter frames for one of its states and that state's callers.
// It returns the innermost, and the depth of its operand stack. It reaches no safepoint.
func (t *Thread) rebuild(f frame, innermost int32) (header *abi.Frame, depth int) {
	var states []*code.FrameState
	for i := innermost; i >= 0; i = f.code.States[i].Caller {
		states = append(states, &f.code.States[i])
	}
	slices.Reverse(states)

	// The new frames overwrite the old one and its context.
	var values []uint64
	for _, state := range states {
		values = f.appendValues(append(values, f.read(state.Lock)), f.code.Values[state.Start:][:state.Count])
	}

	returnAddress := f.returnAddress()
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
		t.widenReferences(m, int(state.BCI), slots)
		depth = len(slots) - int(m.Meta.MaxLocals)
	}
	return header, depth
}

// widenReferences clears the upper half of each reference, which optimised code spills in four bytes.
func (t *Thread) widenReferences(m *Method, bci int, slots []uint64) {
	t.slotBuffer = m.Frames().At(bci, nil, t.slotBuffer)
	for i, kind := range t.slotBuffer[:min(len(slots), len(t.slotBuffer))] {
		if kind == flow.Reference {
			slots[i] = uint64(uint32(slots[i]))
		}
	}
}

func (f frame) appendValues(values []uint64, locations []code.Location) []uint64 {
	for _, l := range locations {
		if l.Kind == code.ConstantHigh {
			low := &values[len(values)-1]
			*low = uint64(uint32(*low)) | uint64(l.Value)<<32
		}
		values = append(values, f.read(l))
	}
	return values
}

func (f frame) read(l code.Location) uint64 {
	switch l.Kind {
	case code.InFrame:
		return *mem.At[uint64](f.sp + mem.Addr(l.Value))
	case code.InRegister:
		return f.ctx.Regs[l.Value]
	case code.InFloat:
		return f.ctx.Floats[l.Value]
	case code.Constant:
		return uint64(int64(l.Value))
	case code.InRoot:
		return uint64(object.Slot(l.Value).Load())
	}
	return 0
}
