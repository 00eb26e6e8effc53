package gc

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Unloader is the runtime's part in the marking of a full collection. With it, slots of mem.Roots can keep their
// objects alive only as long as something else is. Young collections take all such slots for strong.
type Unloader interface {
	// BeginMarking may set slots of mem.Roots aside, leaving them null.
	BeginMarking()
	// Reach is called whenever marking has run out of work. It puts back the slots that have turned out to be strong,
	// and passes each to keep. Marking ends when there is none.
	Reach(isMarked func(object.Ref) bool, keep func(object.Slot))
	// EndMarking comes before any object moves. It may put back slots whose objects are marked.
	EndMarking(isMarked func(object.Ref) bool)
}

// noteInstance tells the Unloader that a class is in use.
func noteInstance(class *meta.Class) {
	if class.Reached != 0 {
		*mem.At[bool](class.Reached.Addr()) = true
	}
}

type noUnloader struct{}

func (noUnloader) BeginMarking()                                  {}
func (noUnloader) Reach(func(object.Ref) bool, func(object.Slot)) {}
func (noUnloader) EndMarking(func(object.Ref) bool)               {}
