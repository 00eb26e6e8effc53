package host

import (
	"syscall"
	"unsafe"
)

// NameThread gives the calling OS thread a name in UTF-8, for tools such as top.
func NameThread(name string) {
	text := []byte(name + "\x00")
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(unsafe.Pointer(&text[0])), 0)
}
