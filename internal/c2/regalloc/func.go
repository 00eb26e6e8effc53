// Package regalloc assigns registers and frame slots to the values of machine code in SSA form.
//
// It is a linear scan over the blocks in reverse postorder that may split a live range at any instruction.
// Each block starts from the registers of its hottest predecessor, so what a cold path does to them, such as
// making a call, is repaired on that path. When registers run out, the value whose next use is furthest goes.
//
//	liveness.go  live values and the distance to their next use
//	entry.go     what is in registers at a merge or a loop header, and the moves on the edges
//	scan.go      the instructions of one block
//	slots.go     frame slots, shared between values that are never live together
//	moves.go     spill placement, and the final moves and reference maps
//	check.go     an independent proof of the result
//
// The package knows nothing of instructions but their operands. No register survives a call.
package regalloc

// Value is an SSA value, an index of Func.Values. Zero is none.
type Value int32

// Class is a kind of register.
type Class uint8

// The classes.
const (
	General Class = iota
	Float
	classCount
)

// ValueInfo describes a value.
type ValueInfo struct {
	Class Class
	Ref   bool // the collector must know where it is
	// Constant values have no definition and no slot. They are made afresh by a move from Home.
	Constant bool
}

// Loc is a register, counted from 0, or a slot.
type Loc int32

// MaxRegs bounds the register numbers.
const MaxRegs = 32

const (
	// NoLoc is the absence of a location.
	NoLoc Loc = -1
	// Home is, in a result, the place of a constant. During allocation it also stands for a value's own slot.
	Home      Loc = -2
	firstSlot Loc = MaxRegs
)

// IsReg reports whether l is a register.
func (l Loc) IsReg() bool { return uint32(l) < MaxRegs }

// Slot is the number of a frame slot.
func (l Loc) Slot() int { return int(l - firstSlot) }

// RegSet is a set of registers.
type RegSet uint32

func (s RegSet) has(r Loc) bool { return r.IsReg() && s>>uint(r)&1 != 0 }

func only(r Loc) RegSet { return 1 << uint(r) }

// Machine describes the registers.
type Machine struct {
	Regs [classCount]RegSet
	// Preferred registers are tried first, as operands seldom ask for them.
	Preferred RegSet
	// Scratch is outside Regs and can hold any value. It breaks cycles of moves.
	Scratch Loc
}

// Role is what an instruction does with an operand.
type Role uint8

// An instruction reads its operands before it writes its result, which may share a register with them.
// It may read a Late operand at any time.
const (
	Reg   Role = iota // read from a register
	Any               // read from a register, a slot or a constant
	Arg               // like Any, but never worth loading first
	State             // like Arg, and not worth keeping in a register either
	Def               // written, to a register
	Temp              // a general register that no other operand has; it has no value

	Late Role = 8
)

// Operand is one use or definition.
type Operand struct {
	Value Value
	Role  Role
	// Fixed is, plus one, the register that a Def must have or that a use would like.
	// A fixed Def must be clobbered by its instruction.
	Fixed uint8
	Loc   Loc // the result

	next int32 // where the value is next used
}

func (o *Operand) isUse() bool { return o.Role&^Late < Def }

// Flags are properties of an instruction.
type Flags uint8

// The flags.
const (
	Call       Flags = 1 << iota // changes every register; its Late operands must be State
	Safepoint                    // references may move, so it gets a map of them
	TwoAddress                   // is shorter if the result has the register of one of the first two operands
)

// Inst is an instruction.
type Inst struct {
	Flags    Flags
	Clobbers RegSet // changed at any time, so no use or temporary is given one

	operands, moves, refs span
}

type span struct{ start, end int32 }

// Phi merges one value from each predecessor.
type Phi struct {
	Value Value
	Args  []Value
	Loc   Loc // the result; NoLoc if the phi is dead
}

// Block is a basic block. Its last instruction leaves it, and defines nothing.
type Block struct {
	Preds, Succs []int32
	Phis         []Phi
	Freq         float32
	First, End   int32 // instructions
}

// Move copies a value. A Swap exchanges two general registers instead.
type Move struct {
	Value    Value
	From, To Loc
	Swap     bool
}

// Func is the allocator's input, and holds its result. The blocks are in reverse postorder with their
// instructions in the same order. A block with phis or several predecessors is the only successor of each.
type Func struct {
	Values []ValueInfo
	Blocks []Block
	Insts  []Inst
	Slots  int // the result: how many frame slots are used

	operands  []Operand
	moves     []Move
	refs      []Loc
	refValues []Value // beside refs
}

// Reset empties the function and keeps its memory.
func (f *Func) Reset() {
	*f = Func{
		Values: append(f.Values[:0], ValueInfo{}), Blocks: f.Blocks[:0], Insts: f.Insts[:0],
		operands: f.operands[:0], moves: f.moves[:0], refs: f.refs[:0], refValues: f.refValues[:0],
	}
}

// NewValue adds a value.
func (f *Func) NewValue(info ValueInfo) Value {
	f.Values = append(f.Values, info)
	return Value(len(f.Values) - 1)
}

// AddInst adds an instruction, which then takes operands.
func (f *Func) AddInst(flags Flags, clobbers RegSet) {
	n := int32(len(f.operands))
	f.Insts = append(f.Insts, Inst{Flags: flags, Clobbers: clobbers, operands: span{n, n}})
}

// AddOperand adds an operand to the last instruction, with a fixed register or NoLoc.
func (f *Func) AddOperand(v Value, role Role, fixed Loc) {
	f.operands = append(f.operands, Operand{Value: v, Role: role, Fixed: uint8(fixed + 1)})
	f.Insts[len(f.Insts)-1].operands.end++
}

// Operands returns the operands of an instruction.
func (f *Func) Operands(inst int32) []Operand {
	s := f.Insts[inst].operands
	return f.operands[s.start:s.end]
}

// MovesBefore returns the moves to make, in order, before an instruction.
func (f *Func) MovesBefore(inst int32) []Move {
	s := f.Insts[inst].moves
	return f.moves[s.start:s.end]
}

// Refs returns every place that holds a live reference during a Safepoint instruction.
func (f *Func) Refs(inst int32) []Loc {
	s := f.Insts[inst].refs
	return f.refs[s.start:s.end]
}

// RefValues returns the value in each of Refs.
func (f *Func) RefValues(inst int32) []Value {
	s := f.Insts[inst].refs
	return f.refValues[s.start:s.end]
}
