package vm

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// PackedPosition is a Position as an element of a long[]. A Throwable's backtrace is such an array, innermost first,
// or an Object[] of that and the mirrors that keep its methods from being unloaded.
type PackedPosition struct {
	Method meta.MethodID
	BCI    uint16
	// BelowHidden says that a hidden frame was left out just above this one.
	BelowHidden bool
	_           byte
}

// Unpack returns the position.
func (p PackedPosition) Unpack() Position { return Position{MethodByID(p.Method), int(p.BCI)} }

// Backtrace views the backtrace of a Throwable, given the content of that field.
func Backtrace(backtrace object.Handle) []PackedPosition {
	if backtrace.IsNull() {
		return nil
	}
	array := backtrace.Ref()
	if array.Class().Shape == meta.ObjectArray {
		array = array.Element(0).Load()
	}
	return object.Elements[PackedPosition](array)
}

// BacktraceOf is Backtrace, given the Throwable.
func (t *Thread) BacktraceOf(throwable object.Handle) []PackedPosition {
	return Backtrace(throwableBacktrace.Object(t, throwable))
}

// BacktraceIn returns the content of a Throwable's backtrace field, given that or the Throwable, as releases differ.
func (t *Thread) BacktraceIn(h object.Handle) object.Handle {
	if h.IsNull() || ClassOf(h).IsArray() {
		return h
	}
	return throwableBacktrace.Object(t, h)
}

// FillBacktrace is Throwable.fillInStackTrace. It leaves out the frames that are making the throwable.
func (t *Thread) FillBacktrace(throwable object.Handle) {
	class, trace := ClassOf(throwable), t.traceBuffer[:0]
	making, belowHidden := true, false
	kept := make([]*Class, 0, 8) // one of each cohort
	for p := range t.Stack {
		m := p.Method
		if making = making && (m.Name == "fillInStackTrace" || m.IsConstructor()) && class.IsSubtypeOf(m.Class); making {
			continue
		}
		if m.IsHidden() && !Options.ShowHiddenFrames {
			belowHidden = true
			continue
		}
		if k := m.Class.cohort; k != nil && !slices.ContainsFunc(kept, func(c *Class) bool { return c.cohort == k }) {
			kept = append(kept, m.Class)
		}
		trace = append(trace, PackedPosition{Method: m.ID(), BCI: uint16(p.BCI), BelowHidden: belowHidden})
		if belowHidden = false; len(trace) == Options.MaxJavaStackTraceDepth {
			break
		}
	}
	t.traceBuffer = nil // an OutOfMemoryError below needs a buffer of its own
	array := t.NewArray(PrimitiveClass(classfile.Long), len(trace))
	copy(Backtrace(array), trace)
	t.traceBuffer = trace
	if len(kept) != 0 {
		holder := t.NewArray(ObjectClass, 1+len(kept))
		SetElement(holder, 0, array)
		for i, c := range kept {
			SetElement(holder, 1+i, c.Mirror())
		}
		array = holder
	}
	throwableBacktrace.SetObject(throwable, array)
	throwableDepth.Set(throwable, Int(int32(len(trace))))
}
