package cohort

// Marking hides the root slots of each cohort until it reaches the cohort: through an instance, its anchor, running
// code or another cohort that needs it. All this runs with the world stopped, and only Java threads change a cohort.

import (
	"slices"

	"dewar/internal/object"
)

type marking struct {
	unreached []*Cohort
	constants []hiddenSlot // of optimised code that is not running
	outcome   *Outcome
}

type hiddenSlot struct {
	slot object.Slot
	ref  object.Ref
}

// Outcome is what marking has found.
type Outcome struct {
	Dead []*Cohort
	// LostConstant says that a weak slot has been cleared.
	LostConstant bool
}

// Reach counts the cohort as alive in the present marking.
func (k *Cohort) Reach() {
	if k != nil {
		*k.reached = true
	}
}

// BeginMarking implements gc.Unloader.
func (s *Set) BeginMarking() {
	for _, k := range s.all {
		*k.reached = false
	}
}

// HideRoots implements gc.Unloader.
func (s *Set) HideRoots() {
	if len(s.all) == 0 {
		return
	}
	s.unreached = slices.Clone(s.all)
	for _, k := range s.unreached {
		*k.reached, k.hidden = *k.reached || k.pins > 0, k.hidden[:0]
		for _, root := range k.roots {
			k.hidden = append(k.hidden, take(object.Slot(root)))
		}
	}
	s.InUse(func(slot object.Slot) { s.constants = append(s.constants, hiddenSlot{slot, take(slot)}) })
}

func take(slot object.Slot) (ref object.Ref) {
	ref, *slot.Ptr() = slot.Load(), 0
	return ref
}

// Reach implements gc.Unloader.
func (s *Set) Reach(isMarked func(object.Ref) bool, keep func(object.Slot)) {
	for again := true; again; {
		again = false
		s.unreached = slices.DeleteFunc(s.unreached, func(k *Cohort) bool {
			if !*k.reached && !k.hasMarkedAnchor(isMarked) {
				return false
			}
			*k.reached = true
			k.showRoots()
			for _, root := range k.roots {
				keep(object.Slot(root))
			}
			for other := range k.needs {
				again, *other.reached = again || !*other.reached, true
			}
			return true
		})
	}
}

// hasMarkedAnchor is for a cohort whose roots are hidden. Only static fields come before the anchor.
func (k *Cohort) hasMarkedAnchor(isMarked func(object.Ref) bool) bool {
	i := slices.Index(k.roots, k.anchor)
	return i >= 0 && k.hidden[i] != 0 && isMarked(k.hidden[i])
}

func (k *Cohort) showRoots() {
	for i, root := range k.roots {
		*object.Slot(root).Ptr() = k.hidden[i]
	}
}

// ShowRoots implements gc.Unloader.
func (s *Set) ShowRoots() {
	for _, k := range s.unreached {
		k.showRoots()
	}
	for _, constant := range slices.Backward(s.constants) {
		*constant.slot.Ptr() = constant.ref
	}
	s.unreached, s.constants = nil, nil
}

// EndMarking implements gc.Unloader.
func (s *Set) EndMarking(isMarked func(object.Ref) bool) {
	if s.outcome == nil {
		s.outcome = new(Outcome)
	}
	for _, constant := range s.constants {
		if constant.ref != 0 && isMarked(constant.ref) {
			*constant.slot.Ptr() = constant.ref
		} else {
			s.outcome.LostConstant = true
		}
	}
	for _, k := range s.unreached {
		k.unloaded.Store(true)
	}
	s.all = slices.DeleteFunc(s.all, (*Cohort).IsUnloaded)
	s.outcome.Dead, s.unreached, s.constants = append(s.outcome.Dead, s.unreached...), nil, nil
}

// TakeOutcome returns nil if no marking has ended since it was last called.
func (s *Set) TakeOutcome() (o *Outcome) {
	o, s.outcome = s.outcome, nil
	return o
}
