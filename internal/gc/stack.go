package gc

import "dewar/internal/mem"

const entryBytes = 8

// stack is a list of words outside Go's heap. It has addresses for the most that it can ever hold.
type stack struct{ bottom, top mem.Addr }

func stackAt(bottom mem.Addr) stack { return stack{bottom, bottom} }

func (s *stack) len() int      { return int(s.top-s.bottom) / entryBytes }
func (s *stack) isEmpty() bool { return s.top == s.bottom }
func (s *stack) clear()        { s.top = s.bottom }

func (s *stack) entries() []uint64 { return mem.Slice[uint64](s.bottom, s.len()) }

func (s *stack) push(entry uint64) {
	*mem.At[uint64](s.top) = entry
	s.top += entryBytes
}

func (s *stack) pop() uint64 {
	s.top -= entryBytes
	return *mem.At[uint64](s.top)
}

// give moves the top entries to another stack.
func (s *stack) give(to *stack, count int) {
	bytes := mem.Addr(count) * entryBytes
	s.top -= bytes
	move(to.top, s.top, bytes)
	to.top += bytes
}

// giveOldest is give for the bottom entries.
func (s *stack) giveOldest(to *stack, count int) {
	bytes := mem.Addr(count) * entryBytes
	move(to.top, s.bottom, bytes)
	to.top += bytes
	s.top -= bytes
	move(s.bottom, s.bottom+bytes, s.top-s.bottom)
}

func move(to, from, bytes mem.Addr) {
	copy(mem.Slice[byte](to, int(bytes)), mem.Slice[byte](from, int(bytes)))
}
