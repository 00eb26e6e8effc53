package host

/*
#cgo noescape dewar_builtin
#cgo nocallback dewar_builtin
#cgo noescape find_symbol
#cgo nocallback find_symbol
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include "host.h"

static uintptr_t find_symbol(uintptr_t library, const char *name) { return (uintptr_t)dlsym((void *)library, name); }
static Dl_info locate(uintptr_t address) { Dl_info info = {0}; dladdr((void *)address, &info); return info; }
static uintptr_t allocate(size_t bytes) { return (uintptr_t)malloc(bytes); }
static uintptr_t resize(uintptr_t block, size_t bytes) { return (uintptr_t)realloc((void *)block, bytes); }
static void release(uintptr_t block) { free((void *)block); }
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"dewar/internal/mem"
)

// Library is a handle from dlopen.
type Library mem.Addr

// The flags of dlopen.
const (
	BindLazily = C.RTLD_LAZY
	BindGlobal = C.RTLD_GLOBAL
)

func terminated(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s + "\x00"))) }

// Open loads a library on the host stack, which is small: it is for libraries whose initialisers are known to do little.
// Load others by CallC of Builtin("dlopen").
func Open(path string, flags int) (Library, error) {
	runtime.LockOSThread() // the error is kept per thread
	defer runtime.UnlockOSThread()
	library := Library(C.dlopen(terminated(path), C.int(flags)))
	if library == 0 {
		return 0, LoaderError()
	}
	return library, nil
}

// LoaderError says why this thread's last dlopen failed.
func LoaderError() error { return errors.New(C.GoString(C.dlerror())) }

// Symbol returns the address of a symbol, or zero. The zero Library stands for all global symbols.
func (l Library) Symbol(name string) mem.Addr {
	return mem.Addr(C.find_symbol(C.uintptr_t(l), terminated(name)))
}

// Describe names the library that holds an address, and the exported function if there is one.
func Describe(address mem.Addr) string {
	info := C.locate(C.uintptr_t(address))
	if info.dli_fname == nil {
		return fmt.Sprintf("%#x", address)
	}
	place := fmt.Sprintf("%s+%#x", C.GoString(info.dli_fname), address-mem.Addr(info.dli_fbase))
	if info.dli_sname != nil {
		place += " (" + C.GoString(info.dli_sname) + ")"
	}
	return place
}

// Builtin returns the address of a function that library.c lists, or zero.
func Builtin(name string) mem.Addr { return mem.Addr(C.dewar_builtin(terminated(name))) }

// Malloc returns memory from the C heap, or zero.
func Malloc(bytes int) mem.Addr { return mem.Addr(C.allocate(C.size_t(max(bytes, 1)))) }

// Realloc resizes memory from Malloc, or returns zero.
func Realloc(block mem.Addr, bytes int) mem.Addr {
	return mem.Addr(C.resize(C.uintptr_t(block), C.size_t(max(bytes, 1))))
}

// Free undoes Malloc.
func Free(block mem.Addr) { C.release(C.uintptr_t(block)) }

// CString views the bytes at an address up to the first zero.
func CString(at mem.Addr) []byte {
	length := 0
	for *mem.At[byte](at + mem.Addr(length)) != 0 {
		length++
	}
	return mem.Slice[byte](at, length)
}
