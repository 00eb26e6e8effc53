package freezer

import (
	"iter"
	"sync"

	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// frozenCode is used only by Running threads.
var frozenCode struct {
	sync.Mutex
	set map[*code.Installed]bool
}

func noteFrozen(c *code.Installed) {
	frozenCode.Lock()
	defer frozenCode.Unlock()
	if frozenCode.set == nil {
		frozenCode.set = map[*code.Installed]bool{}
	}
	frozenCode.set[c] = true
}

// Code views the code that frames in the heap may be in, which must not be swept. The world must be stopped.
func Code() map[*code.Installed]bool { return frozenCode.set }

// RecountCode makes Code exact, given the frames on all stacks and the live objects, and reports whether it has shrunk.
// The world must be stopped.
func RecountCode(mounted iter.Seq[frames.Frame], objects iter.Seq[object.Ref]) (shrunk bool) {
	if len(frozenCode.set) == 0 {
		return false
	}
	set := map[*code.Installed]bool{}
	for f := range mounted { // a thread may be between Measure and Freeze
		if frozenCode.set[f.Code] {
			set[f.Code] = true
		}
	}
	var seen [1 << shapeBits]*code.Installed // spares most frames the map
	for r := range objects {
		if r.ClassID() != runtime.ChunkClass || frozenIn(r) == nil {
			continue
		}
		e := frozenIn(r).Exit()
		for f := range e.Frames {
			if f.Code.Kind == code.Mount {
				break
			}
			if last := &seen[f.PC%mem.Addr(len(seen))]; *last != f.Code {
				*last, set[f.Code] = f.Code, true
			}
		}
	}
	shrunk, frozenCode.set = len(set) < len(frozenCode.set), set
	ForgetShapes()
	return shrunk
}
