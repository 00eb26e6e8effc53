package vm

import (
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// InnermostLocals reads reference locals of the innermost frame of this thread whose method is wanted, or returns nil if
// there is none. The method must use them after the call that it is in. It may collect.
func (t *Thread) InnermostLocals(wanted func(*Method) bool, slots ...int) []object.Handle {
	for e := range t.eachExit {
		for f := range e.Frames {
			if read := t.localReader(f, wanted); read != nil {
				locals := make([]object.Handle, len(slots))
				for j, slot := range slots {
					locals[j] = t.NewHandle(read(slot))
				}
				return locals
			}
		}
	}
	return nil
}

func (t *Thread) localReader(f frames.Frame, wanted func(*Method) bool) func(slot int) object.Ref {
	if f.Code.Kind != code.Optimised {
		if f.Code.Kind == code.Mount || !wanted(methodOf(f)) {
			return nil
		}
		return func(slot int) object.Ref { return *mem.At[object.Ref](f.Header().Slot(slot)) }
	}
	for i := f.Site().State; i >= 0; i = f.Code.States[i].Caller {
		if state := &f.Code.States[i]; wanted(MethodByID(state.Method)) {
			whole := wholeFrame{Frame: f}
			return func(slot int) object.Ref {
				location := f.Code.Values[int(state.Start)+slot]
				if location.Kind == code.Virtual && whole.objects == nil {
					whole = t.makeObjects(f, nil) // copies, which will do for reading
				}
				return object.Ref(whole.Read(location))
			}
		}
	}
	return nil
}
