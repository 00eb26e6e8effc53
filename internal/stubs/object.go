package stubs

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs/inline"
)

// identityHash returns the hash in the mark word, having drawn one first if there is none.
func (s *stub) identityHash() {
	const seed, shifted = x.R10, x.R11
	mark := macro.MarkOf(arg0)
	state := macro.ThreadField(int32(unsafe.Offsetof(abi.Thread{}.HashSeed)))
	draw := s.NewLabel()
	s.jumpIfZero(arg0, s.returning(0))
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
	s.branch(x.W32, x.RAX, x.AboveEqual, x.Imm(1<<object.HashShift), read)
	s.Lea(x.W32, shifted, x.Indexed(seed, x.RAX, 1, 0))
	s.Lock().Cmpxchg(x.W32, mark, shifted)
	s.Jcc(x.NotEqual, retry)
	s.Jmp(read)
}

// clone copies into the allocation buffer, which is young and so needs no barrier.
func (s *stub) clone() {
	const class, copied, length = x.R10, x.R12, x.R13
	instance, allocated := s.NewLabel(), s.NewLabel()
	s.LoadClass(class, arg0)
	inline.CheckArray(&s.Assembler, class, x.RAX, instance)
	s.Mov(x.W32, length, macro.LengthOf(arg0))
	s.AllocateAnyArray(copied, class, length, x.R11, s.slow)
	s.Jmp(allocated)

	s.Bind(instance)
	s.Movzx(x.W8, x.RAX, x.At(class, macro.ClassFlags))
	s.And(x.W32, x.RAX, x.Imm(int32(meta.Cloneable|meta.Finalizable)))
	s.branch(x.W32, x.RAX, x.NotEqual, x.Imm(int32(meta.Cloneable)), s.slow)
	s.AllocateInstance(copied, class, x.R11, s.slow)

	s.Bind(allocated)
	s.Lea(x.W64, arg1, macro.Field(arg0, object.HeaderBytes))
	s.Lea(x.W64, arg0, macro.Field(copied, object.HeaderBytes))
	s.Mov(x.W64, arg2, macro.ThreadField(macro.ThreadTLABTop))
	s.Sub(x.W64, arg2, arg0)
	s.CallAddr(Move.Address())
	s.returnInt(copied)
}

// superclass reads the display entry before the class's own. Secondary types, interfaces among them, are left to Go.
func (s *stub) superclass() {
	const class, offset = x.R10, x.R11
	null, root := s.returning(0), s.NewLabel()
	s.Mov(x.W32, class, inline.MirroredClass(arg0))
	s.Test(x.W8, x.At(class, macro.ClassFlags), x.Imm(int32(meta.Interface|meta.Primitive)))
	s.Jcc(x.NotZero, null)
	s.Mov(x.W32, offset, x.Imm(macro.ClassDisplay+4))
	s.branch(x.W32, x.At(class, macro.ClassElement), x.NotEqual, x.Imm(0), root)
	s.Mov(x.W32, offset, x.At(class, macro.ClassDisplayOffset))
	s.jumpIfZero(offset, s.slow)
	s.branch(x.W32, offset, x.Equal, x.Imm(macro.ClassDisplay), null)
	s.Bind(root)
	s.Mov(x.W32, class, x.Indexed(class, offset, 1, -4))
	inline.LoadMirror(&s.Assembler, x.RAX, class, s.slow)
	s.Ret()
}

func (s *stub) isAssignableFrom() {
	const super, class = x.R10, x.R11
	yes, no := s.NewLabel(), s.returning(0)
	s.jumpIfZero(arg1, s.slow)
	s.branch(x.W32, arg0, x.Equal, arg1, yes)
	s.Mov(x.W32, super, inline.MirroredClass(arg0))
	s.Mov(x.W32, class, inline.MirroredClass(arg1))
	s.Test(x.W8, x.At(class, macro.ClassFlags), x.Imm(int32(meta.Primitive)))
	s.Jcc(x.NotZero, no)
	s.CheckSubtype(class, super, x.RAX, no)
	s.Bind(yes)
	s.returnInt(x.Imm(1))
}

func (s *stub) allocateInstance() {
	const class = x.R10
	s.jumpIfZero(arg1, s.slow)
	s.Mov(x.W32, class, inline.MirroredClass(arg1))
	s.Test(x.W8, x.At(class, macro.ClassFlags), x.Imm(int32(meta.Abstract)))
	s.Jcc(x.NotZero, s.slow)
	s.branch(x.W32, class, x.Equal, macro.ClassOf(arg1), s.slow) // only the VM makes mirrors
	s.CheckInitialised(class, s.slow)
	s.AllocateInstance(x.RAX, class, x.R11, s.slow)
	s.Ret()
}

func (s *stub) newArray() {
	const class = x.R10
	s.jumpIfZero(arg0, s.slow)
	s.Mov(x.W32, class, inline.MirroredClass(arg0))
	s.Mov(x.W32, class, x.At(class, macro.ClassArrayClass))
	s.jumpIfZero(class, s.slow)
	s.AllocateAnyArray(x.RAX, class, arg1, x.R11, s.slow)
	s.Ret()
}

// checkLockHeld falls through with the first argument in rax, if it is on the thread's lock stack.
func (s *stub) checkLockHeld(fail x.Label) {
	const entry = x.R10
	s.Mov(x.W64, entry, macro.ThreadField(macro.ThreadLockTop))
	search := s.Here()
	s.Sub(x.W64, entry, x.Imm(int32(unsafe.Sizeof(abi.LockEntry{}))))
	s.Mov(x.W32, x.RAX, x.At(entry, 0))
	s.jumpIfZero(x.RAX, fail)
	s.branch(x.W32, x.RAX, x.NotEqual, arg0, search)
}

func (s *stub) holdsLock() {
	s.jumpIfZero(arg0, s.slow)
	s.checkLockHeld(s.returning(0))
	s.returnInt(x.Imm(1))
}

func (s *stub) unpin() {
	pins := macro.ThreadField(macro.ThreadPins)
	s.branch(x.W32, pins, x.Equal, x.Imm(0), s.slow)
	s.Dec(x.W32, pins)
	s.Ret()
}
