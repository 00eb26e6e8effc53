package bytecode

import "dewar/internal/classfile"

// Effect returns how many operand stack slots an instruction pops and the kind of the value that it
// then pushes, Void for none. For jsr the kind is 'R'. If the opcode Shuffles, only pops has a meaning.
func (in Instruction) Effect(pool *classfile.Pool) (pops int, result classfile.Kind) {
	info := &table[in.Op]
	for i := range len(info.Pops) {
		pops += classfile.Kind(info.Pops[i]).Slots()
	}
	if info.Flags&Variable == 0 {
		return pops, classfile.KindOf(info.Pushes)
	}
	switch in.Op {
	case Ldc, Ldc2W:
		return 0, pool.ConstantKind(in.Index).OnStack()
	case Getstatic, Getfield:
		return pops, classfile.KindOf(pool.Descriptor(in.Index)).OnStack()
	case Putstatic, Putfield:
		return pops + classfile.KindOf(pool.Descriptor(in.Index)).Slots(), classfile.Void
	case Multianewarray:
		return in.Value, classfile.Reference
	}
	descriptor := pool.Descriptor(in.Index)
	return pops + classfile.ArgSlots(descriptor), classfile.ReturnKind(descriptor).OnStack()
}

// Shuffle applies a pop, dup or swap opcode to a stack of slots and returns the new stack.
func Shuffle[Slot any](op Op, stack []Slot) []Slot {
	info := &table[op]
	var popped [4]Slot
	base := len(stack) - len(info.Pops)
	copy(popped[:], stack[base:])
	stack = stack[:base]
	for i := range len(info.Pushes) {
		stack = append(stack, popped[info.Pushes[i]-'a'])
	}
	return stack
}
