package vm

import (
	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/code"
	"dewar/internal/gc"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// collectorView is the runtime as the collector sees it.
type collectorView struct{}

func (collectorView) TLABs(visit func(*abi.TLAB)) {
	for _, t := range world.threads {
		if !t.isIdle() {
			visit(&t.ABI.TLAB)
		}
	}
}

func (collectorView) Roots(visit func(object.Slot)) {
	rootsVisited = true
	for _, t := range world.threads {
		if t.isIdle() {
			t.visitIdleRoots(visit)
		} else {
			t.VisitRoots(visit)
		}
	}
}

func (collectorView) Pause(kind gc.Kind, cause string) { (*Thread)(nil).Collect(kind, cause) }

func slotOf(r *object.Ref) object.Slot { return object.Slot(mem.Of(r)) }

// VisitRoots reports the slots of a stopped thread's frames and handles.
func (t *Thread) VisitRoots(visit func(object.Slot)) {
	for i := range t.ABI.SharedExceptions {
		visit(slotOf(&t.ABI.SharedExceptions[i]))
	}
	for _, r := range [...]*object.Ref{&t.ABI.Current, &t.ABI.Carrier, &t.ABI.Scoped, &t.ABI.Pending, &t.roots.exception, &t.roots.monitor} {
		visit(slotOf(r))
	}
	for at := t.HandleBase(); at < t.ABI.HandleTop; at += object.RefBytes {
		visit(object.Slot(at))
	}
	for locks, i := t.locks.All(), 0; i < len(locks); i++ {
		visit(slotOf(&locks[i].Object))
	}
	for e := range t.eachExit {
		for f := range e.Frames {
			visitFrame(f, &t.slotBuffer, visit)
		}
	}
}

// visitFrame reports the references of a frame. It leaves its working memory in buffer, for the next call.
func visitFrame(f frames.Frame, buffer *[]flow.Slot, visit func(object.Slot)) {
	switch f.Code.Kind {
	case code.Interpreter, code.Baseline:
		visitSlots(f, buffer, visit)
	case code.Optimised:
		f.VisitOptimised(visit)
	case code.Mount:
		visit(slotOf(&mem.At[abi.Mount](f.SP).Continuation))
	}
}

func visitSlots(f frames.Frame, buffer *[]flow.Slot, visit func(object.Slot)) {
	m, header, bci := methodOf(f), f.Header(), f.BCI()
	if m.Meta.Flags&meta.Synchronized != 0 {
		visit(slotOf(&header.Lock))
	}
	throwing := f.Ctx != nil && !abi.Requests[f.Ctx.Request].Returns
	*buffer = m.Frames().At(bci, func(slot int) uint64 {
		if throwing && slot >= int(m.Meta.MaxLocals) { // its operands were not stored, so this could be an earlier return address
			return 0
		}
		return *mem.At[uint64](header.Slot(slot))
	}, *buffer)
	live := *buffer
	if f.Ctx == nil {
		pops, _ := bytecode.Decode(m.Frames().Code.Bytes, bci).Effect(&m.Edition().File.Pool)
		live = live[:len(live)-pops]
	} else if throwing {
		live = live[:m.Meta.MaxLocals]
	}
	for i, kind := range live {
		if kind == flow.Reference {
			visit(object.Slot(header.Slot(i)))
		}
	}
}
