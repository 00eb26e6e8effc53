package flow

// A frame is a row of slots: the locals, then the operand stack from its bottom. A long or double
// takes two slots, with the value in the first and the second Unusable. Where paths meet, a slot
// keeps its kind only if it has that kind on all of them.

import (
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// ReturnAddressTag marks a return address in a running frame: jsr pushes ReturnAddressTag | bci,
// where bci is the index of the instruction after the jsr.
const ReturnAddressTag uint64 = 0x7e57_0000_0000_0000

// Slot describes what a frame slot holds: a kind, and for a return address its bytecode index.
type Slot uint32

// Slot values other than return addresses.
const (
	Unusable  Slot = 0
	Int            = Slot(classfile.Int)
	Long           = Slot(classfile.Long)
	Float          = Slot(classfile.Float)
	Double         = Slot(classfile.Double)
	Reference      = Slot(classfile.Reference) // null and uninitialised objects too

	returnAddress = Slot('R')
	kindBits      = 8
)

// Kind returns the value's kind: 0 if it is Unusable and 'R' for a return address.
func (s Slot) Kind() classfile.Kind { return classfile.Kind(s) }

// IsReturnAddress reports whether the slot holds what a jsr pushed.
func (s Slot) IsReturnAddress() bool { return Slot(s.Kind()) == returnAddress }

// ReturnAddress returns the bytecode index in a return address, or 0 if it depends on the caller.
func (s Slot) ReturnAddress() int { return int(s >> kindBits) }

// Frames knows the kinds of a method's locals and operands before each instruction.
type Frames struct {
	*Graph
	entries []*state[Slot] // by block ID
}

// NewFrames analyses a method that has code.
func NewFrames(m *classfile.Method) *Frames {
	f := &Frames{Graph: NewGraph(m)}
	entry := make([]Slot, 0, f.Code.MaxLocals+f.Code.MaxStack)
	if !m.Flags.IsStatic() {
		entry = append(entry, Reference)
	}
	for kind := range classfile.ArgKinds(m.Descriptor) {
		entry = push(entry, kind.OnStack())
	}
	f.entries = solve(f.Graph, entry[:f.Code.MaxLocals], kindRules{f})
	return f
}

type kindRules struct{ *Frames }

func (kindRules) Meet(_ *Block, frame, other []Slot) bool { return meet(frame, other) }
func (kindRules) Caught(int) Slot                         { return Reference }
func (kindRules) ReturnAddress(s Slot) int                { return s.ReturnAddress() }

// Depth returns the operand stack's depth in slots before the instruction at bci, or -1 if no path leads there.
func (f *Frames) Depth(bci int) int {
	var buffer [64]Slot
	if slots := f.At(bci, nil, buffer[:0]); slots != nil {
		return len(slots) - f.Code.MaxLocals
	}
	return -1
}

// At returns the frame before the instruction at bci, or nil if no path leads there. It uses
// buffer's storage, and allocates nothing if that can hold max_locals + max_stack slots.
//
// In a method with subroutines, read gives the contents of a running frame's slot; only return
// addresses are read. With a nil read, the result is what holds for every caller, which is not
// enough for a collector.
func (f *Frames) At(bci int, read func(slot int) uint64, buffer []Slot) []Slot {
	b := f.BlockAt(bci)
	if cap(buffer) == 0 {
		buffer = make([]Slot, 0, f.Code.MaxLocals+f.Code.MaxStack)
	}
	first := f.entries[b.ID]
	if first != nil && first.next == nil {
		return f.replay(first, bci, buffer)
	}
	// More than one state matches only if they differ in return addresses that are never used
	// again. They then run the same code, which can use only what they agree on.
	var frame []Slot
	for s := first; s != nil; s = s.next {
		var scratch [64]Slot
		switch slots := f.replay(s, bci, scratch[:0]); {
		case read != nil && !matches(slots, read):
		case frame == nil:
			frame = append(buffer[:0], slots...)
		default:
			meet(frame, slots)
		}
	}
	return frame
}

func (f *Frames) replay(s *state[Slot], bci int, buffer []Slot) []Slot {
	slots := append(buffer[:0], s.slots...)
	for at := s.block.Start; at < bci; {
		in := bytecode.Decode(f.Code.Bytes, at)
		slots, at = f.Step(slots, in), in.Next()
	}
	return slots
}

func matches(slots []Slot, read func(slot int) uint64) bool {
	for i, slot := range slots {
		if slot.IsReturnAddress() && read(i) != ReturnAddressTag|uint64(slot.ReturnAddress()) {
			return false
		}
	}
	return true
}

// meet keeps in frame what other agrees with, and reports whether that changed it.
func meet(frame, other []Slot) (changed bool) {
	for i, slot := range frame {
		switch {
		case slot == other[i] || slot == Unusable:
		case slot.IsReturnAddress() && other[i].IsReturnAddress():
			frame[i] = returnAddress
		default:
			frame[i], changed = Unusable, true
		}
	}
	return changed
}

// Step turns the frame before an instruction into the frame after it, in place. With At for a
// block's start, it lets a compiler follow the frame through the block.
func (f *Frames) Step(slots []Slot, in bytecode.Instruction) []Slot {
	switch {
	case in.Op.Has(bytecode.Shuffles):
		return bytecode.Shuffle(in.Op, slots)
	case in.Op == bytecode.Iinc:
		return slots
	case in.Op == bytecode.Jsr:
		return append(slots, returnAddress|Slot(in.Next())<<kindBits)
	case in.Op.Has(bytecode.StoresLocal):
		top := len(slots) - in.Op.Kind().Slots()
		if in.Index > 0 && slots[in.Index-1].Kind().Slots() == 2 {
			slots[in.Index-1] = Unusable
		}
		copy(slots[in.Index:], slots[top:])
		return slots[:top]
	}
	pops, result := in.Effect(&f.Method.Class().Pool)
	return push(slots[:len(slots)-pops], result)
}

func push(slots []Slot, kind classfile.Kind) []Slot {
	switch kind.Slots() {
	case 0:
		return slots
	case 1:
		return append(slots, Slot(kind))
	}
	return append(slots, Slot(kind), Unusable)
}
