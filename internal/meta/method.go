package meta

import (
	"unsafe"

	"dewar/internal/bytecode"
	"dewar/internal/mem"
)

// MethodID is the address of a Method.
type MethodID uint32

// Get returns the method.
func (id MethodID) Get() *Method { return mem.At[Method](mem.Addr(id)) }

// Method is the fixed part of a method. The fields from Bytecode on are filled in before its first call.
type Method struct {
	Entry    mem.Addr // every call jumps through here
	Class    ClassID
	Index    uint32 // position among the methods of its class; see the runtime for synthetic ones
	ArgSlots uint16 // the receiver included
	Flags    MethodFlags
	Result   uint8 // descriptor letter; 'L' for any reference

	// Bytecode is a private copy. In it the constant-pool operand of each instruction is replaced by the
	// little-endian index of a Link, and the interpreter may replace opcodes by quicker ones of its own.
	Bytecode   mem.Low
	Links      mem.Low
	Profile    mem.Low // zero until the policy wants one
	FrameBytes uint32  // of an interpreter or C1 frame, without the return address
	MaxLocals  uint16
	MaxStack   uint16

	// Tiers 0, 2 and 3 count, and make a request when a count reaches its limit.
	Invocations, InvocationLimit uint32
	BackEdges, BackEdgeLimit     uint32
}

// MethodFlags are facts about a method that generated code tests.
type MethodFlags uint8

// The method flags.
const (
	Static MethodFlags = 1 << iota
	Synchronized
)

// ID returns the method's address.
func (m *Method) ID() MethodID { return MethodID(mem.Of(m)) }

// LinkAt returns the Link of the instruction at bci, which must have a constant-pool operand.
// ldc has room for one byte only, and the interpreter never replaces its opcode.
func (m *Method) LinkAt(bci int) *Link {
	operand := m.Bytecode.Addr() + mem.Addr(bci) + 1
	index := mem.Addr(*mem.At[uint8](operand))
	if *mem.At[bytecode.Op](operand - 1) != bytecode.Ldc {
		index = mem.Addr(*mem.At[uint16](operand))
	}
	return mem.At[Link](m.Links.Addr() + index*mem.Addr(unsafe.Sizeof(Link{})))
}
