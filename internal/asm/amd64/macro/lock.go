package macro

import (
	"slices"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/object"
)

// MonitorEnter locks a non-null object that nobody holds. Otherwise it jumps to slow, which runs MonitorEnterSlow.
func (a *Assembler) MonitorEnter(obj, tmp x.Reg, slow x.Label) {
	a.Mov(x.W64, tmp, ThreadField(ThreadLockTop))
	a.Cmp(x.W64, tmp, ThreadField(ThreadLockEnd))
	a.Jcc(x.AboveEqual, slow)
	a.Cmp(x.W32, obj, x.At(tmp, -LockEntryBytes)) // spares the usual nested case an atomic instruction
	a.Jcc(x.Equal, slow)
	a.tryLock(obj)
	a.Jcc(x.Carry, slow)
	a.pushLock(obj, tmp)
}

// tryLock sets the carry if the object was locked already.
func (a *Assembler) tryLock(obj x.Reg) { a.Lock().Bts(x.W32, MarkOf(obj), x.Imm(lockedBit)) }

const lockedBit = object.Locked >> 1

func (a *Assembler) pushLock(entry, top x.Reg) {
	a.Mov(x.W64, x.At(top, 0), entry)
	a.Add(x.W64, top, x.Imm(LockEntryBytes))
	a.Mov(x.W64, ThreadField(ThreadLockTop), top)
}

// MonitorEnterSlow takes a nested or contended lock. To its caller it is a MonitorEnter request.
func (a *Assembler) MonitorEnterSlow(obj x.Reg) {
	a.Mov(x.W64, RequestOperand(0), obj)
	a.CallAddr(stubs.lock)
}

// MonitorExit unlocks the non-null object that was locked last, unless that was a nested acquisition.
// Otherwise it jumps to slow, which runs MonitorExitSlow.
func (a *Assembler) MonitorExit(obj, tmp x.Reg, slow x.Label) {
	done := a.NewLabel()
	a.Mov(x.W64, tmp, ThreadField(ThreadLockTop))
	a.Sub(x.W64, tmp, x.Imm(LockEntryBytes))
	a.Cmp(x.W64, obj, x.At(tmp, 0)) // the upper half is Nested
	a.Jcc(x.NotEqual, slow)
	a.Mov(x.W64, ThreadField(ThreadLockTop), tmp)
	a.Mov(x.W32, tmp, x.Imm(-object.Locked))
	a.Lock().Xadd(x.W32, MarkOf(obj), tmp)
	a.Test(x.W8, tmp, x.Imm(object.Contended))
	a.Jcc(x.NotZero, a.OutOfLine(func() {
		a.Request(abi.MonitorWake, obj)
		a.Jmp(done)
	}))
	a.Bind(done)
}

// MonitorExitSlow releases a nested or out-of-order lock. To its caller it is a MonitorExit request.
func (a *Assembler) MonitorExitSlow(obj x.Reg) {
	a.Mov(x.W64, RequestOperand(0), obj)
	a.CallAddr(stubs.unlock)
}

// A thread looks at a held lock after a number of pauses that doubles up to longestPause, since each look takes the
// owner's cache line away. In all it waits a few microseconds, about the cost of parking and waking.
// Each spin that it loses halves the next for that object, up to mostSpinsLost times, and one that it wins restores them.
const firstPause, longestPause, mostSpinsLost = 8, 256, 5

func (a *Assembler) lockStub(request x.Label) {
	const obj, top, cursor, bucket, pauses = x.RAX, x.RCX, x.RDX, x.RSI, x.RDI
	giveUp, nested, take := a.NewLabel(), a.NewLabel(), a.NewLabel()
	saved := []x.Reg{obj, top, cursor, bucket, pauses}
	restore := func() {
		for _, r := range slices.Backward(saved) {
			a.Pop(r)
		}
	}
	for _, r := range saved {
		a.Push(r)
	}
	a.Mov(x.W32, obj, RequestOperand(0))
	a.Mov(x.W64, top, ThreadField(ThreadLockTop))
	a.Cmp(x.W64, top, ThreadField(ThreadLockEnd))
	a.Jcc(x.AboveEqual, giveUp)

	a.Mov(x.W64, cursor, top)
	search := a.Here()
	a.Sub(x.W64, cursor, x.Imm(LockEntryBytes))
	a.Cmp(x.W32, obj, x.At(cursor, 0))
	a.Jcc(x.Equal, nested)
	a.Cmp(x.W32, x.At(cursor, 0), x.Imm(0))
	a.Jcc(x.NotEqual, search)

	held, lost := a.NewLabel(), a.NewLabel()
	spinsLost := x.Indexed(Thread, bucket, 1, threadSpinsLost)
	a.Mov(x.W32, bucket, obj)
	a.And(x.W32, bucket, x.Imm(abi.SpinBuckets-1))
	a.Mov(x.W32, cursor, x.Imm(firstPause))
	spin := a.Here()
	a.Test(x.W8, MarkOf(obj), x.Imm(object.Locked))
	a.JccShort(x.NotZero, held)
	a.tryLock(obj)
	a.JccShort(x.Carry, held)
	a.Mov(x.W8, spinsLost, x.Imm(0))
	a.Jmp(take)
	a.Bind(held)
	a.Movzx(x.W8, pauses, spinsLost)
	a.Shiftx(x.SHL, x.W32, pauses, cursor, pauses)
	a.Cmp(x.W32, pauses, x.Imm(longestPause))
	a.JccShort(x.Above, lost)
	a.Mov(x.W32, pauses, cursor)
	pause := a.Here()
	a.Pause()
	a.Dec(x.W32, pauses)
	a.Jcc(x.NotZero, pause)
	a.Add(x.W32, cursor, cursor)
	a.Jmp(spin)
	a.Bind(lost)
	a.Cmp(x.W8, spinsLost, x.Imm(mostSpinsLost))
	a.JccShort(x.AboveEqual, giveUp)
	a.Add(x.W8, spinsLost, x.Imm(1))
	a.Bind(giveUp)
	restore()
	a.Jmp(request)

	a.Bind(nested)
	a.Bts(x.W64, obj, x.Imm(lockEntryNested*8))
	a.Bind(take)
	a.pushLock(obj, top)
	restore()
	a.Ret()
}

func (a *Assembler) unlockStub(request x.Label) {
	const entry, top = x.RAX, x.RCX
	a.Push(entry)
	a.Push(top)
	a.Mov(x.W32, entry, RequestOperand(0))
	a.Bts(x.W64, entry, x.Imm(lockEntryNested*8))
	a.Mov(x.W64, top, ThreadField(ThreadLockTop))
	a.Cmp(x.W64, entry, x.At(top, -LockEntryBytes))
	a.Pop(top)
	a.Pop(entry)
	a.Jcc(x.NotEqual, request)
	a.Sub(x.W64, ThreadField(ThreadLockTop), x.Imm(LockEntryBytes))
	a.Ret()
}
