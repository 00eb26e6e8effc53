package regalloc

import "slices"

// Allocator holds working memory, which it reuses from one function to the next.
type Allocator struct {
	f       *Func
	machine *Machine
	values  []valueState
	blocks  []blockState

	uses     []use   // backs the blocks' lists
	live     liveSet // scratch, of next uses
	stack    []int32
	sorted   []use
	edits    []edit // moves, before slots and spill places are chosen
	liveRefs []liveRef
	refSet   liveSet // the references that are live during the scan
	parallel []Move
	slots    slotPool

	regs   registers
	used   RegSet
	locked RegSet // may not be taken by the current instruction
	avoid  RegSet // expected to hold something else at the end of the loop
	freq   float32
}

type valueState struct {
	block     int32 // that defines it
	next      int32 // next use, during the scan
	lateIn    int32 // plus one, the last instruction that read it Late
	group     Value // union-find parent among values joined by phis
	reg       Loc   // present register
	feeds     Value // a phi that it is an argument of, one of a loop if there is such
	lastReg   Loc   // the register that it had last or, for a phi, is to have
	hint      Loc
	clobbered RegSet // while it lives, by the blocks scanned so far
	slot      Loc
	shared    Loc // of a group's root, the slot kept for its members

	storeCost  float32 // summed frequency of its stores
	isPhi      bool
	inGroup    bool
	spilled    bool
	storeAtDef bool
}

// registers is the state between two instructions. A live value that is in no register is at Home.
type registers struct {
	holds [MaxRegs]Value
	dirty RegSet // their values are not at Home as well
}

type blockState struct {
	exposed, liveIn []use
	length          int32
	temps           int32 // the most general registers that one instruction takes for itself
	stale           bool  // liveIn must be recomputed

	loop        int32 // header of the innermost loop, or -1
	depth       int32
	mark        int32
	calls       bool
	isHeader    bool
	loopCalls   float32 // of a header, the summed frequency of the blocks that call
	parentLoop  int32
	pressure    [classCount]int32 // of a header, the most values that are wanted at once at a block's start
	entry, exit registers
	edge        span // edits on the way to the only successor
}

// Allocate fills in the locations, moves and reference maps of f.
func (a *Allocator) Allocate(f *Func, m *Machine) {
	a.f, a.machine = f, m
	a.values = slices.Grow(a.values[:0], len(f.Values))[:len(f.Values)]
	a.blocks = append(a.blocks[:0], make([]blockState, len(f.Blocks))...)
	for i := range a.values {
		a.values[i] = valueState{block: -1, group: Value(i), reg: NoLoc, lastReg: NoLoc, hint: NoLoc, slot: Home, shared: NoLoc}
	}
	a.uses, a.edits, a.liveRefs = a.uses[:0], a.edits[:0], a.liveRefs[:0]
	a.live.reset(len(f.Values))
	a.refSet.reset(len(f.Values))
	a.regs, a.used = registers{}, 0

	a.findLoops()
	a.computeLiveness()
	for b := range int32(len(f.Blocks)) {
		a.scanBlock(b)
	}
	for b := range int32(len(f.Blocks)) {
		a.connect(b)
	}
	a.assignSlots()
	a.finish()
}

func (a *Allocator) root(v Value) *valueState {
	for a.values[v].group != v {
		parent := a.values[v].group
		a.values[v].group = a.values[parent].group
		v = parent
	}
	return &a.values[v]
}
