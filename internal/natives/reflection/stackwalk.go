package reflection

import (
	"iter"
	"slices"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/meta"
	invokes "dewar/internal/natives/invoke"
	"dewar/internal/natives/lang"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const (
	walkerName       = "java/lang/StackStreamFactory$AbstractStackWalker"
	frameInfoName    = "java/lang/StackFrameInfo"
	classFrameName   = "java/lang/ClassFrameInfo"
	resolvedNameName = "java/lang/invoke/ResolvedMethodName"
)

// The modes of StackStreamFactory.
const (
	classInfoOnly    = 0x2
	findCaller       = 0x4
	showHiddenFrames = 0x20
	fillLiveFrames   = 0x100
)

// ClassFrameInfo.flags holds the method's modifiers and these.
const (
	callerSensitiveFrame = 1 << 20
	hiddenFrame          = 1 << 22
)

var (
	consumeFrames = vm.KnownMethod{Class: walkerName, Name: "doStackWalk", Descriptor: "(JIIII)Ljava/lang/Object;"}

	frameTarget = vm.KnownField{Class: classFrameName, Name: "classOrMemberName"}
	frameFlags  = vm.KnownField{Class: classFrameName, Name: "flags"}
	frameMember = vm.KnownField{Class: frameInfoName, Name: "memberName"}
	frameBCI    = vm.KnownField{Class: frameInfoName, Name: "bci"}
	frameName   = vm.KnownField{Class: frameInfoName, Name: "name"}
	frameType   = vm.KnownField{Class: frameInfoName, Name: "type"}

	resolvedNameClass = vm.KnownClass{Name: resolvedNameName}
	resolvedNameOwner = vm.KnownField{Class: resolvedNameName, Name: "vmholder"}
)

func checkWalkModes(t *vm.Thread, _ []vm.Value) vm.Value {
	factory := t.LoadClass(vm.BootLoader, "java/lang/StackStreamFactory")
	is := func(name string, value int32) bool {
		f := factory.DeclaredField(name, "I")
		return f != nil && f.Get(t, 0).Int() == value
	}
	return vm.Bool((is("CLASS_INFO_ONLY", classInfoOnly) || is("FILL_CLASS_REFS_ONLY", classInfoOnly)) && is("SHOW_HIDDEN_FRAMES", showHiddenFrames) && is("FILL_LIVE_STACK_FRAMES", fillLiveFrames))
}

// walk is a StackWalker's traversal. A stack cannot be held half-walked, since optimised frames may be replaced
// meanwhile, so a walk that runs out of frames starts again and reads twice as far.
type walk struct {
	stack        iter.Seq[vm.Position]
	mode         int32
	frameClasses bool          // see hasFrameClasses
	frames       []vm.Position // from the top
	whole        bool          // frames reaches the bottom
	// For live frames: the objects locked at each depth among the visible frames, and the depth of each of frames.
	monitors map[int][]object.Handle
	depths   []int
	next     int
}

// walks maps the anchor of each open walk to it.
var walks sync.Map

// take returns up to count more frames.
func (w *walk) take(count int) []vm.Position {
	if wanted := w.next + count; wanted > len(w.frames) && !w.whole {
		w.read(max(wanted, 2*len(w.frames)))
	}
	batch := w.frames[w.next:min(w.next+count, len(w.frames))]
	w.next += len(batch)
	return batch
}

func (w *walk) read(limit int) {
	w.frames = make([]vm.Position, 0, limit)
	showHidden, inWalker := w.mode&showHiddenFrames != 0 || vm.Options.ShowHiddenFrames, true
	w.depths = w.depths[:0]
	depth := -1
	for p := range w.stack {
		if w.monitors != nil && !p.Method.IsHidden() {
			depth++
		}
		if inWalker = inWalker && isWalker(p.Method.Class); inWalker || !showHidden && p.Method.IsHidden() {
			continue
		}
		if w.monitors != nil {
			w.depths = append(w.depths, depth)
		}
		if w.frames = append(w.frames, p); len(w.frames) == limit {
			return
		}
	}
	w.whole = true
}

func isWalker(c *vm.Class) bool {
	return c.Name == "java/lang/StackWalker" || c.Name == walkerName || c.Super != nil && c.Super.Name == walkerName
}

// hasFrameClasses tells the library's two designs apart. In the later one every frame is a ClassFrameInfo, and a batch
// is given by its end. In the earlier one a frame is a Class or holds a MemberName, and a batch is given by its length.
func hasFrameClasses(t *vm.Thread) bool {
	t.FindClass(vm.BootLoader, frameInfoName)
	return frameTarget.Exists()
}

// fill describes the next frames in the buffer from start, and returns how many there were.
func (w *walk) fill(t *vm.Thread, size, start int32, buffer object.Handle) int32 {
	if w.frameClasses {
		size -= start
	}
	batch := w.take(int(size))
	for i, p := range batch {
		scope, index := t.Scope(), int(start)+i
		switch {
		case w.frameClasses:
			describeFrame(t, t.Element(buffer, index), p, w.mode&classInfoOnly != 0)
		case w.mode&classInfoOnly == 0:
			frame := t.Element(buffer, index)
			invokes.Describe(frameMember.Object(t, frame), p.Method)
			frameBCI.Set(frame, vm.Int(int32(p.BCI)))
		case w.mode&findCaller != 0 && i == 0 && p.Method.HasVMAnnotation(classfile.CallerSensitive):
			t.Throwf("java/lang/UnsupportedOperationException", "StackWalker::getCallerClass called from @CallerSensitive '%s' method", p.Method)
		default:
			vm.SetElement(buffer, index, p.Method.Class.Mirror())
		}
		if w.monitors != nil && !p.Method.IsHidden() {
			showMonitors(t, t.Element(buffer, index), w.monitors[w.depths[w.next-len(batch)+i]])
		}
		t.Release(scope)
	}
	return int32(len(batch))
}

func describeFrame(t *vm.Thread, frame object.Handle, p vm.Position, classOnly bool) {
	m := p.Method
	flags := frameFlags.Get(t, frame).Int() | int32(m.Flags)
	if m.IsHidden() {
		flags |= hiddenFrame
	}
	if m.HasVMAnnotation(classfile.CallerSensitive) {
		flags |= callerSensitiveFrame
	}
	frameFlags.Set(frame, vm.Int(flags))
	target := m.Class.Mirror()
	if !classOnly {
		target = resolvedNameClass.New(t)
		*methodOfName(target) = m.ID()
		resolvedNameOwner.SetObject(target, m.Class.Mirror())
		frameBCI.Set(frame, vm.Int(int32(p.BCI)))
	}
	frameTarget.SetObject(frame, target)
}

func methodOfName(resolvedName object.Handle) *meta.MethodID {
	return object.Field[meta.MethodID](resolvedName.Ref(), object.HeaderBytes)
}

func positionOfFrame(t *vm.Thread, frame object.Handle) vm.Position {
	bci := int(frameBCI.Get(t, frame).Int())
	if frameTarget.Exists() {
		return vm.Position{Method: vm.MethodByID(*methodOfName(frameTarget.Object(t, frame))), BCI: bci}
	}
	return vm.Position{Method: invokes.MethodOf(frameMember.Object(t, frame)), BCI: bci}
}

// walkStack is callStackWalk(mode, skipped, scope, continuation, bufferSize, start, buffer).
func walkStack(t *vm.Thread, args []vm.Value) vm.Value {
	w := &walk{stack: t.PresentStack(args[3].Handle()), mode: args[1].Int(), frameClasses: hasFrameClasses(t)}
	if continuation := args[4].Handle(); !continuation.IsNull() {
		w.stack = slices.Values(vm.FrozenStack(continuation, args[3].Handle()))
	}
	if w.mode&fillLiveFrames != 0 && args[4].Handle().IsNull() {
		w.monitors = monitorsByDepth(t)
	}
	skipped, start := args[2], args[6]
	w.take(int(skipped.Int()))
	count := w.fill(t, args[5].Int(), start.Int(), args[7].Handle())
	// The walker's handle is unique among open walks.
	anchor := args[0]
	walks.Store(anchor, w)
	defer walks.Delete(anchor)
	size := args[5]
	if w.frameClasses {
		size = vm.Int(count)
	}
	return consumeFrames.Call(t, args[0], anchor, skipped, size, start, vm.Int(start.Int()+count))
}

// fetchFrames is fetchStackFrames(mode, anchor, lastCount, bufferSize, start, buffer).
func fetchFrames(t *vm.Thread, args []vm.Value) vm.Value {
	open, _ := walks.Load(args[2])
	w, ok := open.(*walk)
	if !ok {
		t.Throw(vm.InternalError, "the stack walk is not open")
	}
	count := w.fill(t, args[4].Int(), args[5].Int(), args[6].Handle())
	if w.frameClasses {
		return vm.Int(count)
	}
	return vm.Int(args[5].Int() + count)
}

func expandFrame(t *vm.Thread, args []vm.Value) vm.Value {
	frame := args[0].Handle()
	m := positionOfFrame(t, frame).Method
	frameName.SetObject(frame, t.InternWeakly(m.Name))
	if frameType.Object(t, frame).IsNull() {
		frameType.SetObject(frame, t.NewString(m.Descriptor))
	}
	return 0
}

func elementOfFrame(t *vm.Thread, args []vm.Value) vm.Value {
	lang.FillElement(t, args[0].Handle(), positionOfFrame(t, args[1].Handle()))
	return 0
}
