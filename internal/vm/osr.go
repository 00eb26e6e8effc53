package vm

import (
	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
)

// replaceOnStack answers a BackEdgeLimit request.
func (t *Thread) replaceOnStack(ctx *abi.Context) *abi.Context {
	f := t.topFrame()
	m, bci := methodOf(f), f.BCI()
	target := extensions.Compiler.BackEdgeLimit(t, m, bci, f.Code.Tier)
	switch {
	case target == nil || target.Invalid():
		return ctx
	case target.Kind == code.Baseline:
		if pc := target.EntryAt(bci); pc != 0 {
			return t.contextAt(f.SP, pc)
		}
		return ctx
	}
	// Optimised code is entered as if the frame's caller had called it, and no safepoint comes before it is running.
	sp, count := f.ReturnAddress(), int(m.Meta.MaxLocals)+m.Frames().Depth(bci)
	if count >= abi.MaxArgs || sp < t.stackLimit()+mem.Addr(target.FrameBytes) {
		return ctx
	}
	copy(t.ABI.Args[:], mem.Slice[uint64](f.Header().Slot(0), count))
	t.ABI.Args[count] = uint64(f.Header().Lock)
	return t.contextAt(sp, target.Start)
}
