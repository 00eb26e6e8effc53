// Package code defines machine code as a value that can be stored, and the cache in which it is installed.
package code

import "dewar/internal/meta"

// Kind says what a piece of code's frames look like.
type Kind uint8

// The kinds.
const (
	Stub        Kind = iota // has no frame of its own at a request
	Interpreter             // abi.Frame, which names the method and bci
	Baseline                // abi.Frame layout; a Site gives the bci
	Optimised               // FrameBytes of spill slots; a Site describes them
	Native                  // a native method's wrapper: FrameBytes that hold no references
	Mount                   // abi.Mount
)

// NoOSR is the OSRBCI of code that is entered by a call.
const NoOSR = -1

// Compiled is the result of a compilation. It is entered at offset 0.
type Compiled struct {
	Kind        Kind
	Name        string // for profilers and crash reports
	Tier        int
	Method      meta.MethodID
	OSRBCI      int // optimised code only
	Bytes       []byte
	Relocations []Relocation
	FrameBytes  uint32 // without the return address

	Sites   []Site  // sorted by PC
	Entries []Entry // baseline only: every exception handler and loop header, sorted by BCI

	// Optimised only: the tables that Sites index.
	States   []FrameState
	Values   []Location
	RefSlots []uint16
	Objects  []Object
	Fields   []Field
}

// Entry is a place where baseline code can take over a frame whose slots hold the state before BCI.
type Entry struct{ BCI, PC uint32 }

// Relocation marks four bytes of code that depend on where something is.
type Relocation struct {
	Offset uint32
	Kind   RelocationKind
	Addend int32  // reaches a field of the target
	Target uint32 // the address in this run
}

// RelocationKind says what a Relocation's target is, so that a later run can find it again.
type RelocationKind uint8

// The kinds. All but the first two and the last are stored in the code as absolute addresses.
const (
	RelocStubCall RelocationKind = iota // relative to the end of the four bytes
	RelocSelf                           // Target is an offset in this code, and is made absolute
	RelocStub
	RelocClass   // a meta.Class, or a field of one
	RelocMethod  // a meta.Method, or a field of one
	RelocLink    // a meta.Link, or a field of one
	RelocProfile // a profile cell
	RelocStatic  // a static field
	RelocRoot    // a root slot that holds an object constant
	RelocCard    // the card of the static field at Target
	// RelocDirectCall is the displacement of a call to the method at Target, which follows the method's entry.
	// It lies within one aligned CallWordBytes, so that it can change while it runs.
	RelocDirectCall
)

// CallWordBytes is the most code that a processor is sure to fetch in one piece.
const CallWordBytes = 8
