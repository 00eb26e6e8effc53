package npe

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
)

// origin is the instruction that pushed a stack slot; nil stands for several or an unknown one.
type origin struct {
	bytecode.Instruction
	operands   [2]*origin // its deepest two
	reassigned bool       // for a load: the local may no longer hold an argument
}

// trackedLocals is how many locals can be recognised as arguments.
const trackedLocals = 64

type frame struct {
	stack  []*origin
	stored uint64 // a bit for each local
}

// originsAt returns the origins of the operand stack's slots before bci, or nil if they are unknown.
//
// This is deliberately no fixed point. To name what HotSpot names, it visits each block once, in
// bytecode order, and starts every handler afresh: a store later in a loop, or before a handler,
// does not stop a local being called a parameter.
func originsAt(m *classfile.Method, bci int) []*origin {
	g := flow.NewGraph(m)
	entries, visited := make([]*frame, len(g.Blocks)), make([]bool, len(g.Blocks))
	entries[0] = &frame{}
	for _, b := range g.Order {
		if b.IsHandler {
			entries[b.ID] = &frame{stack: []*origin{nil}}
		}
	}
	for progress := true; progress; {
		progress = false
		for id := range g.Blocks {
			if entries[id] == nil || visited[id] {
				continue
			}
			visited[id], progress = true, true
			b, f := &g.Blocks[id], entries[id].clone()
			var in bytecode.Instruction
			for at := b.Start; at < b.End; at = in.Next() {
				if at == bci {
					return f.stack
				}
				if in = bytecode.Decode(g.Code.Bytes, at); !f.step(in, &m.Class().Pool) {
					return nil
				}
			}
			if in.Op == bytecode.Ret {
				continue
			}
			for _, next := range b.Successors {
				entries[next.ID] = f.mergedInto(entries[next.ID])
			}
			if in.Op == bytecode.Jsr && id+1 < len(entries) { // assume that the subroutine keeps the stack
				f.stack = f.stack[:len(f.stack)-1]
				entries[id+1] = f.mergedInto(entries[id+1])
			}
		}
	}
	return nil
}

func (f *frame) clone() *frame { return &frame{slices.Clone(f.stack), f.stored} }

func (f *frame) mergedInto(entry *frame) *frame {
	if entry == nil {
		return f.clone()
	}
	entry.stored |= f.stored
	for i := range min(len(entry.stack), len(f.stack)) {
		if entry.stack[i] != f.stack[i] {
			entry.stack[i] = nil
		}
	}
	return entry
}

// step applies an instruction. It fails only after a subroutine that left operands behind.
func (f *frame) step(in bytecode.Instruction, pool *classfile.Pool) bool {
	pops, result := in.Effect(pool)
	base := len(f.stack) - pops
	switch {
	case base < 0:
		return false
	case in.Op.Has(bytecode.Shuffles):
		f.stack = bytecode.Shuffle(in.Op, f.stack)
	case in.Op != bytecode.Checkcast:
		if in.Op.Has(bytecode.StoresLocal) && in.Op != bytecode.Iinc {
			f.stored |= (1<<pops - 1) << in.Index
		}
		o := &origin{Instruction: in, reassigned: in.Index >= trackedLocals || f.stored>>in.Index&1 != 0}
		copy(o.operands[:], f.stack[base:])
		f.stack = f.stack[:base]
		for range result.Slots() {
			f.stack = append(f.stack, o)
		}
	}
	return true
}
