package ir

import (
	"iter"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// State is an interpreter frame, with those that it is inlined into.
type State struct {
	ID     int32 // dense below Func.StateCount
	Method meta.MethodID
	BCI    uint16
	// Kind is the site to record if this is the innermost frame. A trap makes a RedoSite a TrapSite or a NullFault.
	Kind code.SiteKind
	// Catches is as in code.Site.
	Catches bool
	// Slots are the locals and then the operands. Dead slots, and the second of a Long or Double, are nil.
	Slots  []*Value
	Lock   *Value // what a synchronized method holds, or nil
	Caller *State
	// Redo is, for the state of a CallInterface, the state before the call instruction.
	Redo *State

	// Objects, in the innermost state, are those that were never allocated. A value anywhere in the chain of states,
	// or in Fields, that is the Allocation of one of them stands for that object, and has no place of its own.
	Objects []VirtualObject
	// Elided, in the innermost state, has an object for each lock that counts as held but was not taken.
	// It leaves out a Lock that is one of Objects.
	Elided []*Value
}

// VirtualObject is an object that deoptimisation must make.
type VirtualObject struct {
	Allocation *Value // a New, a NewArray, a Box or a phi of boxes, that is in no block
	Class      meta.ClassID
	Length     int32 // of an array
	Fields     []VirtualField
	IsBox      bool // as in code.Object
}

// VirtualField is a field or an element that may not be zero.
type VirtualField struct {
	Offset int32
	Kind   classfile.Kind
	Value  *Value
}

// IsVirtual reports whether a value in a state stands for one of State.Objects.
func (v *Value) IsVirtual() bool { return v.Block == nil && !v.Op.IsConstant() }

// Own yields the places in this one state that hold a value: not those of Caller or Redo.
func (s *State) Own() iter.Seq[**Value] {
	return func(yield func(**Value) bool) {
		for i, v := range s.Slots {
			if v != nil && !yield(&s.Slots[i]) {
				return
			}
		}
		if s.Lock != nil && !yield(&s.Lock) {
			return
		}
		for i := range s.Elided {
			if !yield(&s.Elided[i]) {
				return
			}
		}
		for _, o := range s.Objects {
			for i := range o.Fields {
				if !yield(&o.Fields[i].Value) {
					return
				}
			}
		}
	}
}

// Values yields, with repeats, every value that must have a place for the chain of states: all but constants and
// virtual objects. It leaves out Redo, which adds only the operands of the call.
func (s *State) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for frame := s; frame != nil; frame = frame.Caller {
			for place := range frame.Own() {
				if (*place).Block != nil && !yield(*place) {
					return
				}
			}
		}
	}
}
