package stubs

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs/routine"
	"dewar/internal/stubs/stub"
)

// identityHash returns the hash in the mark word, having drawn one first if there is none.
func (s generator) identityHash() {
	const seed, shifted = x.R10, x.R11
	mark := macro.MarkOf(stub.Arg0)
	state := macro.ThreadField(int32(unsafe.Offsetof(abi.Thread{}.HashSeed)))
	draw := s.NewLabel()
	s.JumpIfZero(stub.Arg0, s.Returning(0))
	read := s.Here()
	s.Mov(x.W32, x.RAX, mark)
	s.Shr(x.W32, x.RAX, object.HashShift)
	s.JccShort(x.Zero, draw)
	s.Ret()

	s.Bind(draw)
	s.Mov(x.W32, seed, state)
	for _, step := range [...]struct {
		shift x.ShiftOp
		bits  int32
	}{{x.SHL, 13}, {x.SHR, 17}, {x.SHL, 5}} {
		s.Mov(x.W32, shifted, seed)
		s.Shift(step.shift, x.W32, shifted, x.Imm(step.bits))
		s.Xor(x.W32, seed, shifted)
	}
	s.Mov(x.W32, state, seed)
	s.And(x.W32, seed, x.Imm(-1<<object.HashShift))
	// Other threads may lock the object meanwhile, or give it their hash.
	s.Mov(x.W32, x.RAX, mark)
	retry := s.Here()
	s.Branch(x.W32, x.RAX, x.AboveEqual, x.Imm(1<<object.HashShift), read)
	s.Lea(x.W32, shifted, x.Indexed(seed, x.RAX, 1, 0))
	s.Lock().Cmpxchg(x.W32, mark, shifted)
	s.Jcc(x.NotEqual, retry)
	s.Jmp(read)
}

// clone copies into the allocation buffer, which is young and so needs no barrier.
func (s generator) clone() {
	const class, copied, length = x.R10, x.R12, x.R13
	instance, allocated := s.NewLabel(), s.NewLabel()
	s.LoadClass(class, stub.Arg0)
	s.CheckArray(class, instance)
	s.Mov(x.W32, length, macro.LengthOf(stub.Arg0))
	s.AllocateAnyArray(copied, class, length, x.R11, s.Slow)
	s.Jmp(allocated)

	s.Bind(instance)
	s.Movzx(x.W8, x.RAX, x.At(class, macro.ClassFlags))
	s.And(x.W32, x.RAX, x.Imm(int32(meta.Cloneable|meta.Finalizable)))
	s.Branch(x.W32, x.RAX, x.NotEqual, x.Imm(int32(meta.Cloneable)), s.Slow)
	s.AllocateInstance(copied, class, x.R11, s.Slow)

	s.Bind(allocated)
	s.Lea(x.W64, stub.Arg1, macro.Field(stub.Arg0, object.HeaderBytes))
	s.Lea(x.W64, stub.Arg0, macro.Field(copied, object.HeaderBytes))
	s.Mov(x.W64, stub.Arg2, macro.ThreadField(macro.ThreadTLABTop))
	s.Sub(x.W64, stub.Arg2, stub.Arg0)
	s.CallAddr(routine.Move.Address())
	s.ReturnInt(copied)
}

// superclass reads the display entry before the class's own. Secondary types, interfaces among them, are left to Go.
func (s generator) superclass() {
	const class, offset = x.R10, x.R11
	null, root := s.Returning(0), s.NewLabel()
	s.Mov(x.W32, class, macro.MirroredClass(stub.Arg0))
	s.TestClass(class, meta.Interface|meta.Primitive)
	s.Jcc(x.NotZero, null)
	s.Mov(x.W32, offset, x.Imm(macro.ClassDisplay+4))
	s.Branch(x.W32, x.At(class, macro.ClassElement), x.NotEqual, x.Imm(0), root)
	s.Mov(x.W32, offset, x.At(class, macro.ClassDisplayOffset))
	s.JumpIfZero(offset, s.Slow)
	s.Branch(x.W32, offset, x.Equal, x.Imm(macro.ClassDisplay), null)
	s.Bind(root)
	s.Mov(x.W32, class, x.Indexed(class, offset, 1, -4))
	s.LoadMirror(x.RAX, class)
	s.JumpIfZero(x.RAX, s.Slow)
	s.Ret()
}

func (s generator) isAssignableFrom() {
	const super, class = x.R10, x.R11
	yes, no := s.NewLabel(), s.Returning(0)
	s.JumpIfZero(stub.Arg1, s.Slow)
	s.Branch(x.W32, stub.Arg0, x.Equal, stub.Arg1, yes)
	s.Mov(x.W32, super, macro.MirroredClass(stub.Arg0))
	s.Mov(x.W32, class, macro.MirroredClass(stub.Arg1))
	s.TestClass(class, meta.Primitive)
	s.Jcc(x.NotZero, no)
	s.CheckSubtype(class, super, x.RAX, no)
	s.Bind(yes)
	s.ReturnInt(x.Imm(1))
}

func (s generator) allocateInstance() {
	const class = x.R10
	s.JumpIfZero(stub.Arg1, s.Slow)
	s.Mov(x.W32, class, macro.MirroredClass(stub.Arg1))
	s.TestClass(class, meta.Abstract)
	s.Jcc(x.NotZero, s.Slow)
	s.Branch(x.W32, class, x.Equal, macro.ClassOf(stub.Arg1), s.Slow) // only the VM makes mirrors
	s.CheckInitialised(class, s.Slow)
	s.AllocateInstance(x.RAX, class, x.R11, s.Slow)
	s.Ret()
}

func (s generator) newArray() {
	const class = x.R10
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.Mov(x.W32, class, macro.MirroredClass(stub.Arg0))
	s.Mov(x.W32, class, x.At(class, macro.ClassArrayClass))
	s.JumpIfZero(class, s.Slow)
	s.AllocateAnyArray(x.RAX, class, stub.Arg1, x.R11, s.Slow)
	s.Ret()
}

// checkLockHeld falls through with the first argument in rax, if it is on the thread's lock stack.
func (s generator) checkLockHeld(fail x.Label) {
	const entry = x.R10
	s.Mov(x.W64, entry, macro.ThreadField(macro.ThreadLockTop))
	search := s.Here()
	s.Sub(x.W64, entry, x.Imm(macro.LockEntryBytes))
	s.Mov(x.W32, x.RAX, x.At(entry, 0))
	s.JumpIfZero(x.RAX, fail)
	s.Branch(x.W32, x.RAX, x.NotEqual, stub.Arg0, search)
}

func (s generator) holdsLock() {
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.checkLockHeld(s.Returning(0))
	s.ReturnInt(x.Imm(1))
}

func (s generator) unpin() {
	pins := macro.ThreadField(macro.ThreadPins)
	s.Branch(x.W32, pins, x.Equal, x.Imm(0), s.Slow)
	s.Dec(x.W32, pins)
	s.Ret()
}
