package gc

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Unloader is the runtime's part in marking. With it, slots of mem.Roots can keep their objects alive only as long as
// something else is. Young collections take all such slots for strong. Its methods are called with the world stopped.
//
// Marking may span many pauses. Each that works on it calls HideRoots, and then either ShowRoots or EndMarking.
type Unloader interface {
	// BeginMarking forgets what has been reached.
	BeginMarking()
	// HideRoots may set slots of mem.Roots aside, leaving them null.
	HideRoots()
	// Reach is called whenever marking has run out of work. It puts back the slots that have turned out to be strong,
	// and passes each to keep. Marking ends when there is none.
	Reach(isMarked func(object.Ref) bool, keep func(object.Slot))
	// ShowRoots puts back every slot, since the program is about to go on.
	ShowRoots()
	// EndMarking comes before any marked object moves. It may put back slots whose objects are marked.
	EndMarking(isMarked func(object.Ref) bool)
}

// noteInstance tells the Unloader that a class is in use. It writes only once, since workers share the cache line.
func noteInstance(class *meta.Class) {
	if class.Reached != 0 && !*mem.At[bool](class.Reached.Addr()) {
		*mem.At[bool](class.Reached.Addr()) = true
	}
}

type noUnloader struct{}

func (noUnloader) BeginMarking()                                  {}
func (noUnloader) HideRoots()                                     {}
func (noUnloader) Reach(func(object.Ref) bool, func(object.Slot)) {}
func (noUnloader) ShowRoots()                                     {}
func (noUnloader) EndMarking(func(object.Ref) bool)               {}
