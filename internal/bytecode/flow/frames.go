package flow

// A frame is a row of slots: the locals, then the operand stack from its bottom. A long or double
// takes two slots, with the value in the first and the second Unusable. Where paths meet, a slot
// keeps its kind only if it has that kind on all of them.

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// ReturnAddressTag marks a return address in a running frame: jsr pushes ReturnAddressTag | bci,
// where bci is the index of the instruction after the jsr.
const ReturnAddressTag uint64 = 0x7e57_0000_0000_0000

// Slot describes what a frame slot holds: a kind, and for a return address the start of its subroutine.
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

// Frames knows the kinds of a method's locals and operands before each instruction.
type Frames struct {
	*Graph
	entries, exits []state[Slot] // as the solver left them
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
	solved := solve(f.Graph, entry[:f.Code.MaxLocals], kindRules{f})
	f.entries, f.exits = solved.entries, solved.exits
	return f
}

type kindRules struct{ *Frames }

func (kindRules) Caught(int) Slot       { return Reference }
func (kindRules) Subroutine(s Slot) int { return int(s >> kindBits) }
func (kindRules) IsWide(s Slot) bool    { return s == Long || s == Double }

func (kindRules) Meet(_ *Block, frame, other []Slot) (changed bool) {
	for i, slot := range frame {
		if slot != other[i] && slot != Unusable {
			frame[i], changed = Unusable, true
		}
	}
	return changed
}

func addressIn(subroutine int) Slot { return returnAddress | Slot(subroutine)<<kindBits }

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
	if f.entries[b.ID].slots == nil {
		return nil
	}
	if cap(buffer) == 0 {
		buffer = make([]Slot, 0, f.Code.MaxLocals+f.Code.MaxStack)
	}
	now := f.entries[b.ID].copyInto(buffer)
	for at := b.Start; at < bci; {
		in := bytecode.Decode(f.Code.Bytes, at)
		now.slots, at = f.Step(now.slots, in), in.Next()
		if now.calls != nil {
			now.calls.note(in)
		}
	}
	if read != nil {
		f.askCallers(now, read)
	}
	return now.slots
}

// askCallers describes the locals that open subroutines have not used as the frame's own callers left them.
// A subroutine whose return address is gone cannot return, so only what its callers agree on is ever used again.
func (f *Frames) askCallers(now state[Slot], read func(slot int) uint64) {
	for depth, start := range slices.Backward(now.calls.open()) {
		slot := slices.Index(now.slots, addressIn(start))
		if slot < 0 {
			continue
		}
		if caller := f.callerOf(start, read(slot)); caller != nil {
			restoreUnused(now.slots, caller, now.calls, depth, kindRules{f})
		}
	}
}

// callerOf returns the frame before the jsr that pushed a return address, or nil if the value is no such address.
func (f *Frames) callerOf(subroutine int, address uint64) []Slot {
	if next := address - ReturnAddressTag; next <= uint64(len(f.Code.Bytes)) {
		b := f.BlockAt(int(next) - 1)
		if jsr := bytecode.Decode(f.Code.Bytes, b.Last); jsr.Op == bytecode.Jsr && jsr.Target == subroutine {
			return f.exits[b.ID].slots
		}
	}
	return nil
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
		return append(slots, addressIn(in.Target))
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
