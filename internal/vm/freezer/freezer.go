// Package freezer moves a continuation's frames to the heap, in the form that frames.Frozen describes, and back.
// It allocates no objects and reaches no safepoint.
package freezer

import (
	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/lockstack"
)

// Runtime is what the package must be told before the first continuation is mounted.
type Runtime struct {
	ChunkClass meta.ClassID
	// Tail is the offset of Continuation.tail. Bottom is that of StackChunk.bottom, which is zero while it has no frames.
	Tail, Bottom uint32
	// Dismount is the return address of a continuation's outermost frame.
	Dismount mem.Addr
	// Describe reports a frame's references. It returns the mirror of its class if that could be unloaded,
	// and whether all frames that stop at this place are alike.
	Describe func(f frames.Frame, visit func(object.Slot)) (unloadable object.Handle, alike bool)
}

var (
	runtime Runtime

	interpreterStart, interpreterBytes mem.Addr
)

// Start must come before any frame is frozen.
func Start(r Runtime) {
	interpreter := code.At(interp.Entry(&meta.Method{}))
	runtime, interpreterStart, interpreterBytes = r, interpreter.Start, mem.Addr(interpreter.Size())
}

// ChunkOf returns the StackChunk of a continuation that has been mounted, or null.
func ChunkOf(continuation object.Ref) object.Ref { return continuation.Slot(runtime.Tail).Load() }

// Of returns nil for a continuation that has no frames in the heap.
func Of(continuation object.Ref) *frames.Frozen {
	if runtime.Tail == 0 || ChunkOf(continuation) == 0 {
		return nil
	}
	return frozenIn(ChunkOf(continuation))
}

func bottomOf(chunk object.Ref) *uint32 { return object.Field[uint32](chunk, runtime.Bottom) }

func frozenIn(chunk object.Ref) *frames.Frozen {
	if *bottomOf(chunk) == 0 {
		return nil
	}
	return frames.HeaderOf(chunk)
}

// Freezer is what a thread keeps between Measure and Freeze, and from one continuation to the next.
type Freezer struct {
	slots   []object.Slot   // on the stack, and not null
	mirrors []object.Handle // of the classes that could be unloaded

	shapes [1 << shapeBits]shape
	epoch  uint32 // of the shapes
}

// Measure returns the lengths of the two arrays that a thread's top mount needs, with one more lock.
func (z *Freezer) Measure(t *abi.Thread, e *frames.Exit) (longs, objects int) {
	z.findReferences(e)
	m := mem.At[abi.Mount](t.Mount)
	lockBytes, start := t.LockTop+lockstack.EntryBytes-m.Locks, e.SP-abi.SlotBytes
	if e.Ctx != nil {
		start = mem.Of(e.Ctx)
	}
	stackBytes, references := int(t.Mount-start), len(z.slots)+int(lockBytes/lockstack.EntryBytes)
	objects = references + len(z.mirrors)
	if ChunkOf(m.Continuation) != 0 && raw.Count < abi.MostRawChunks { // one that yields twice is likely to go on
		references, objects = max(references, frames.MostReferences(stackBytes)), max(objects, frames.MostReferences(stackBytes))
	}
	bytes := int(abi.FrozenBytes+lockBytes) + stackBytes + references*object.RefBytes
	return (bytes + abi.SlotBytes - 1) / abi.SlotBytes, objects
}

// Freeze moves the frames and locks that have been measured to the continuation's chunk, which has room for them.
func (z *Freezer) Freeze(t *abi.Thread, e *frames.Exit, stop abi.Stop) {
	m := mem.At[abi.Mount](t.Mount)
	ctx, chunk := abi.ContextAt(e.SP), ChunkOf(m.Continuation)
	if stop == abi.StoppedEntering {
		interp.MoveFrame(ctx, -ctx.SP())
	}
	start := mem.Of(ctx) + frames.SkippedBytes(stop)
	f := frames.HeaderOf(chunk)
	f.StackBytes, f.LockBytes, f.Stop = uint32(t.Mount-start), uint32(t.LockTop-m.Locks), stop
	copy(f.Stack(), mem.Slice[byte](start, int(f.StackBytes)))
	copy(f.Locks(), lockstack.Between(m.Locks, t.LockTop))
	f.TakeReferences(chunk, z.slots, z.mirrors, start)
	*bottomOf(chunk), t.LockTop = f.StackBytes, m.Locks
}

// Thaw undoes Freeze below a thread's top mount, and returns the context that goes on as if the request had returned zero.
func Thaw(t *abi.Thread) *abi.Context {
	m := mem.At[abi.Mount](t.Mount)
	chunk := ChunkOf(m.Continuation)
	f := frames.HeaderOf(chunk)
	f.RestoreReferences(chunk)
	references := chunk.Slot(abi.ChunkReferencesOffset).Load()
	for i := range int(f.References + f.Classes) {
		references.Element(i).Clear()
	}
	*bottomOf(chunk) = 0

	start := t.Mount - mem.Addr(f.StackBytes)
	copy(mem.Slice[byte](start, int(f.StackBytes)), f.Stack())
	t.LockTop += mem.Addr(f.LockBytes)
	copy(lockstack.Between(m.Locks, t.LockTop), f.Locks())
	f.LockBytes, f.References, f.Classes = 0, 0, 0 // as a raw image needs them

	ctx := mem.At[abi.Context](start - frames.SkippedBytes(f.Stop))
	ctx.Regs[abi.ThreadReg] = uint64(mem.Of(t))
	if f.Stop == abi.StoppedEntering {
		interp.MoveFrame(ctx, ctx.SP())
	} else {
		ctx.Regs[abi.ResultReg] = 0
	}
	return ctx
}
