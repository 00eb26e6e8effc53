package vm

// C1's code is given up only when an agent changes a method that it may have inlined. Its frames have the interpreter's
// layout, and all their values are in their slots wherever they can stop, so they move without being rebuilt.

import (
	"slices"

	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/freezer"
)

// leaveBaseline has the frames that are in a call in abandoned C1 code return to the interpreter. One that is in a
// request follows in resumeAbandoned. It reports false if there may be such frames in the heap. The world must be stopped.
func leaveBaseline(abandoned []*code.Installed) bool {
	if len(abandoned) == 0 {
		return true
	}
	for f := range allFrames {
		if f.Code.Kind == code.Baseline && f.Code.Invalid() && f.Ctx == nil {
			returnToInterpreter(f)
		}
	}
	return !slices.ContainsFunc(abandoned, func(c *code.Installed) bool { return freezer.Code()[c] })
}

// returnToInterpreter converts a frame that is in a call, and returns its new return address.
func returnToInterpreter(f frames.Frame) mem.Addr {
	m, bci, header := methodOf(f), f.BCI(), f.Header()
	pops, _ := bytecode.Decode(m.Code().Bytes, bci).Effect(&m.Edition().File.Pool)
	header.Method, header.BCI = m.ID(), uint32(bci)
	header.Top = abi.SlotsOffset + uint32(int(m.Meta.MaxLocals)+m.Frames().Depth(bci)-pops)*abi.SlotBytes
	pc := interp.ReturnPoint(m.Meta, bci)
	*mem.At[mem.Addr](f.SP - abi.SlotBytes) = pc
	return pc
}

// resumeAbandoned follows a request that has been answered with next, and keeps its frame from going on in abandoned C1 code.
func (t *Thread) resumeAbandoned(request abi.Request, next *abi.Context) *abi.Context {
	f := t.topFrame()
	if f.Code == nil || f.Code.Kind != code.Baseline || !f.Code.Invalid() || f.Ctx != nil && next.PC != f.PC {
		return next
	}
	if f.Ctx == nil {
		if pc := returnToInterpreter(f); next.PC == f.PC {
			next.PC = pc
		}
		return next
	}
	m, bci, header := methodOf(f), f.BCI(), f.Header()
	in, depth := bytecode.Decode(m.Code().Bytes, bci), m.Frames().Depth(bci)
	switch {
	case request == abi.MonitorEnter && m.Meta.Flags&meta.Synchronized != 0 && header.Lock == 0:
		header.Lock = t.locks.Top()
	case request == abi.MonitorExit && in.Op != bytecode.Monitorexit: // only the return is left
		return next
	case request != abi.Link && request != abi.Safepoint && request != abi.InvocationLimit && request != abi.BackEdgeLimit:
		pops, result := in.Effect(&m.Edition().File.Pool)
		if bci, depth = in.Next(), depth-pops+result.Slots(); result == classfile.Reference {
			*mem.At[uint64](header.Slot(int(m.Meta.MaxLocals) + depth - 1)) = t.ABI.Result
		}
	}
	header.Method, header.BCI = m.ID(), uint32(bci)
	return t.interpret(header, depth)
}
