// Package lockstack is the runtime's side of a thread's list of the monitors that it owns.
//
// There is an entry for each acquisition, oldest first. Only the first for an object stands for the Locked bit of its mark.
// Generated code pushes and pops entries too. Nothing here waits or reaches a safepoint.
package lockstack

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// EntryBytes is the size of an abi.LockEntry.
const EntryBytes = mem.Addr(unsafe.Sizeof(abi.LockEntry{}))

// reserveEntries lie past LockEnd, so that a frame can take its elided locks while a full stack unwinds.
const reserveEntries = 8 * code.MostElidedLocks

// What abi.LockEntry.Nested holds, other than zero. Generated code never pops a fence.
const (
	nested = 1
	fence  = 2
)

// Stack belongs to one thread. Others may read it while that is stopped.
type Stack struct {
	thread *abi.Thread
	base   mem.Addr
}

// New gives a thread an empty stack in zeroed memory. The first entry stays null, for code that looks below the top.
func New(t *abi.Thread, start, end mem.Addr) Stack {
	t.LockTop, t.LockEnd = start+EntryBytes, end-reserveEntries*EntryBytes
	return Stack{t, t.LockTop}
}

// Between views the entries from one address up to another.
func Between(start, end mem.Addr) []abi.LockEntry {
	return mem.Slice[abi.LockEntry](start, int((end-start)/EntryBytes))
}

// All views the entries of the thread and of any virtual thread that it carries.
func (s Stack) All() []abi.LockEntry { return Between(s.base, s.thread.LockTop) }

// Below views the entries that were there before a continuation was mounted.
func (s Stack) Below(m *abi.Mount) []abi.LockEntry { return Between(s.base, m.OuterLocks) }

// Own leaves out the carrier's entries if a virtual thread is running.
func (s Stack) Own() []abi.LockEntry {
	if m := frames.VirtualMount(s.thread); m != nil {
		return Between(m.Locks, s.thread.LockTop)
	}
	return s.All()
}

// Top returns the object of the last entry, or null.
func (s Stack) Top() object.Ref { return mem.At[abi.LockEntry](s.thread.LockTop - EntryBytes).Object }

// Latest returns the index of the last entry for an object, or -1.
func Latest(entries []abi.LockEntry, r object.Ref) int {
	for i, entry := range slices.Backward(entries) {
		if entry.Object == r {
			return i
		}
	}
	return -1
}

// Holds reports whether an object is among the Own entries.
func (s Stack) Holds(r object.Ref) bool { return Latest(s.Own(), r) >= 0 }

// HasRoom reports whether so many more entries fit.
func (s Stack) HasRoom(count int) bool {
	return s.thread.LockTop+mem.Addr(count)*EntryBytes <= s.thread.LockEnd
}

// HasRoomInReserve is HasRoom for elided locks.
func (s Stack) HasRoomInReserve(count int) bool {
	return s.thread.LockTop+mem.Addr(count)*EntryBytes <= s.thread.LockEnd+reserveEntries*EntryBytes
}

// TryLock takes a monitor, unless another thread owns it.
func (s Stack) TryLock(r object.Ref) bool {
	switch {
	case atomic.OrUint32(r.Mark(), object.Locked)&object.Locked == 0:
		s.Push(r)
	case s.Holds(r):
		s.push(r, nested)
	default:
		return false
	}
	return true
}

// Push records a monitor whose Locked bit the caller sets for this thread.
func (s Stack) Push(r object.Ref) { s.push(r, 0) }

func (s Stack) push(r object.Ref, kind uint32) {
	*mem.At[abi.LockEntry](s.thread.LockTop) = abi.LockEntry{Object: r, Nested: kind}
	s.thread.LockTop += EntryBytes
}

// Unlock undoes the latest acquisition of an object, if there is one. It also reports whether an entrant is to be woken.
func (s Stack) Unlock(r object.Ref) (held, contended bool) {
	entries := s.Own()
	i := Latest(entries, r)
	if i < 0 {
		return false, false
	}
	isFirst := entries[i].Nested == 0
	copy(entries[i:], entries[i+1:])
	s.thread.LockTop -= EntryBytes
	return true, isFirst && ClearLocked(r)
}

// ClearLocked frees a monitor, and reports whether an entrant is to be woken.
func ClearLocked(r object.Ref) (contended bool) {
	return atomic.AndUint32(r.Mark(), ^uint32(object.Locked))&object.Contended != 0
}

// PushFence marks where a frame's entries begin. The object is one that no program can lock.
func (s Stack) PushFence(r object.Ref) { s.push(r, fence) }

// IsFence reports whether PushFence made an entry.
func IsFence(e abi.LockEntry) bool { return e.Nested == fence }

// AboveFence views the Own entries that are later than any fence.
func (s Stack) AboveFence() []abi.LockEntry {
	entries := s.Own()
	for i, entry := range slices.Backward(entries) {
		if IsFence(entry) {
			return entries[i+1:]
		}
	}
	return entries
}
