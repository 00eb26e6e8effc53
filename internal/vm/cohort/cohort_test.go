package cohort

import (
	"slices"
	"testing"

	"dewar/internal/mem"
	"dewar/internal/object"
)

type plainRoots struct{}

func (plainRoots) NewGlobal(object.Ref) object.Handle { return object.Handle(object.NewRoots(1)) }

func (plainRoots) Free(object.Handle) {}

func newSet(t *testing.T) *Set {
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	return &Set{Handles: plainRoots{}, InUse: func(func(object.Slot)) {}}
}

func holding(k *Cohort, r object.Ref) object.Slot {
	slot := k.NewSlot()
	slot.Store(r)
	return slot
}

func anchored(s *Set, anchor object.Ref) *Cohort {
	k := s.New()
	k.AnchorAt(object.Handle(holding(k, anchor)))
	return k
}

// mark is a collector for objects that have no fields.
func mark(s *Set, marked ...object.Ref) *Outcome {
	isMarked := func(r object.Ref) bool { return slices.Contains(marked, r) }
	s.BeginMarking()
	s.HideRoots()
	for count := -1; count != len(marked); {
		count = len(marked)
		s.Reach(isMarked, func(slot object.Slot) { marked = append(marked, slot.Load()) })
	}
	s.EndMarking(isMarked)
	return s.TakeOutcome()
}

func TestWhatKeepsACohort(t *testing.T) {
	s := newSet(t)
	needed, held, rooted, running, pinned, lost, neededByLost := anchored(s, 1), anchored(s, 2), anchored(s, 3), anchored(s, 4), anchored(s, 5), anchored(s, 6), anchored(s, 7)
	beingDefined := s.New()
	rooted.Need(needed)
	lost.Need(neededByLost)
	(*Cohort)(nil).Need(pinned)
	kept, cleared := holding(needed, 2), holding(lost, 7)
	s.InUse = func(func(object.Slot)) { running.Reach() }
	found := mark(s, 3)
	if !slices.Equal(found.Dead, []*Cohort{lost, neededByLost}) || !lost.IsUnloaded() || held.IsUnloaded() || beingDefined.IsUnloaded() {
		t.Errorf("%d cohorts are dead, and not the right ones", len(found.Dead))
	}
	if kept.Load() != 2 || cleared.Load() != 0 || s.TakeOutcome() != nil {
		t.Errorf("the slots hold %d and %d", kept.Load(), cleared.Load())
	}
}

func TestConstantsOfIdleCodeAreWeak(t *testing.T) {
	s := newSet(t)
	k, live, dead := anchored(s, 1), holding(nil, 1), holding(nil, 2)
	s.InUse = func(weak func(object.Slot)) { weak(live); weak(dead) }
	s.HideRoots()
	if s.ShowRoots(); dead.Load() != 2 || k.anchor.Ref() != 1 {
		t.Fatal("a pause in the middle of marking has lost a slot")
	}
	if found := mark(s, 1); !found.LostConstant || live.Load() != 1 || dead.Load() != 0 {
		t.Errorf("%+v, and the slots hold %d and %d", found, live.Load(), dead.Load())
	}
}

func TestOneLoaderNeverMakesACollectionDue(t *testing.T) {
	s := newSet(t)
	const fileBytes = 1 << 20
	only := s.New()
	for range 100 {
		if s.Weigh(only, fileBytes, 0) != NotDue {
			t.Fatal("it has")
		}
	}
	others := 1
	for ; s.Weigh(s.New(), fileBytes, 0) == NotDue; others++ {
	}
	if want := leastWeightGrowth / (classFileByteWeight * fileBytes); others != want {
		t.Errorf("due after %d more loaders, want %d", others, want)
	}
}
