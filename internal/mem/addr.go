// Package mem is the memory outside Go's heap: addresses, the fixed areas and arenas.
package mem

import "unsafe"

// Addr is a machine address outside Go's heap.
type Addr uintptr

// Low is an address below 2 GiB, which machine code can hold in a 32-bit immediate.
type Low uint32

// Addr widens a low address.
func (l Low) Addr() Addr { return Addr(l) }

// At views the memory at a as a T, which must hold no Go pointers.
func At[T any](a Addr) *T { return (*T)(unsafe.Add(nil, a)) }

// Slice views the memory at a as n values of T.
func Slice[T any](a Addr, n int) []T { return unsafe.Slice(At[T](a), n) }

// Of is the inverse of At.
func Of[T any](p *T) Addr { return Addr(unsafe.Pointer(p)) }

// AlignUp rounds n up to a multiple of a power of two.
func AlignUp[N ~int | ~uint32 | ~uint64 | ~uintptr](n, to N) N { return (n + to - 1) &^ (to - 1) }
