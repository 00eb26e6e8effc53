package vm

// A StackOverflowError in the middle of a method such as ReentrantLock.unlock would leave the lock broken for good.
// The library marks such methods (JEP 270), and the calls that they make may go on into a reserve.

import (
	"dewar/internal/mem"
)

const (
	criticalAnnotation = "Ljdk/internal/vm/annotation/ReservedStackAccess;"
	criticalStackBytes = 32 << 10
)

func (t *Thread) stackLimit() mem.Addr {
	if t.inReserve {
		return t.stack.Low + stackReserve - criticalStackBytes
	}
	return t.stack.Low + stackReserve
}

// callPastLimit makes a call for which the stack has no room, or throws.
func (t *Thread) callPastLimit(m *Method, args []Value) Value {
	if t.inReserve || !t.isInCriticalMethod() {
		t.throwStackOverflow()
	}
	t.setInReserve(true)
	var result Value
	exception := t.Try(func() { result = t.Call(m, args...) })
	if t.setInReserve(false); exception != 0 {
		t.Rethrow(exception)
	}
	return result
}

func (t *Thread) setInReserve(in bool) {
	t.Exclusive(func() {
		t.inReserve = in
		t.ABI.StackLimit = t.stackLimit()
	})
}

func (t *Thread) isInCriticalMethod() bool {
	left := 100 // frames, which is far more than these methods put above themselves
	for p := range t.Stack {
		if left--; left == 0 || p.Method.HasVMAnnotation(criticalAnnotation) {
			return left != 0
		}
	}
	return false
}
