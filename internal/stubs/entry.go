// Package stubs generates the machine code of intrinsic methods.
//
// A stub is a method entry in the Java calling convention. It has no frame, never reaches a safepoint and throws nothing.
// For a rare case it jumps to its fallback with the arguments and the callee register as it found them.
package stubs

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// Request describes a method of a boot class.
type Request struct {
	Class, Name, Descriptor string
	Method                  *meta.Method
	// FieldOffset returns the offset of an instance field of a boot class.
	FieldOffset func(class, field string) uint32
	// Fallback returns the entry that runs the method without its stub: its Go implementation or its bytecode.
	// Entry calls it only for a stub that has a rare case.
	Fallback func() mem.Addr
}

// Entry generates the stub of a method and returns its address, or zero if the method has none.
func Entry(r Request) mem.Addr {
	return 0
}
