package host

import (
	"syscall"
	"time"
	"unsafe"
)

const (
	futexWaitPrivate = 128
	futexWakePrivate = 129
)

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

// FutexWait sleeps while the word holds value, until a FutexWake or the timeout. It may return early for no reason.
// The word may be in Go's heap, but not on a goroutine's stack.
func FutexWait(word *uint32, value uint32, timeout time.Duration) {
	var limit *syscall.Timespec
	if timeout >= 0 {
		limit = &syscall.Timespec{Sec: int64(timeout / time.Second), Nsec: int64(timeout % time.Second)}
	}
	if shortOfPs() {
		waitWithoutP(word, value, limit)
		return
	}
	_, _, _ = syscall.Syscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWaitPrivate, uintptr(value),
		uintptr(unsafe.Pointer(limit)), 0, 0)
}

//go:nosplit
func waitWithoutP(word *uint32, value uint32, limit *syscall.Timespec) {
	entersyscallblock()
	_, _, _ = syscall.RawSyscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWaitPrivate, uintptr(value),
		uintptr(unsafe.Pointer(limit)), 0, 0)
	exitsyscall()
}

// FutexWake wakes up to count threads that wait on the word.
func FutexWake(word *uint32, count int) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWakePrivate, uintptr(min(count, 1<<30)))
}
