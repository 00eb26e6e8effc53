package frames

import (
	"iter"

	"dewar/internal/abi"
	"dewar/internal/mem"
)

// Mounts yields a thread's mounted continuations, innermost first.
func Mounts(t *abi.Thread) iter.Seq[*abi.Mount] {
	return func(yield func(*abi.Mount) bool) {
		for at := t.Mount; at != 0 && yield(mem.At[abi.Mount](at)); {
			at = mem.At[abi.Mount](at).Outer
		}
	}
}

// VirtualMount returns the mount of the virtual thread that a thread is running, or nil.
func VirtualMount(t *abi.Thread) *abi.Mount {
	for m := range Mounts(t) {
		if m.Virtual != 0 {
			return m
		}
	}
	return nil
}
