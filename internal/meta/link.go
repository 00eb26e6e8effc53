package meta

import (
	"sync/atomic"
	"unsafe"
)

// Link is what an instruction's constant-pool operand resolved to. A method's instructions that have the same opcode
// and operand may share one, except for invokedynamic.
//
//	instruction             Kind              Target                Extra
//	getfield, putfield      field's letter    offset
//	getstatic, putstatic    field's letter    address (a root slot for 'L')
//	ldc, ldc_w, ldc2_w      'L'               root slot
//	                        'I' 'F' 'J' 'D'   low 32 bits           high 32 bits
//	new, checkcast, instanceof                ClassID
//	anewarray, multianewarray                 ClassID of the array
//	invoke*                 result's letter   see Mode
type Link struct {
	Target, Extra uint32
	// Guard is the class that must be initialised, or be initialising in this thread, while State is Guarded.
	// For other calls than CallStatic, see RequiredInterface.
	Guard    ClassID
	State    LinkState
	Kind     uint8
	Mode     Mode
	ArgSlots uint8 // slots that an invoke pops, the receiver included and an appendix not
}

// LinkState says whether generated code may use a Link.
type LinkState uint8

// The states. Only Ready and Guarded links have their other fields set.
const (
	Unlinked LinkState = iota
	Guarded
	Ready
)

// Mode refines a field or invoke Link.
type Mode uint8

// The modes.
const (
	// Plain is an ordinary field.
	Plain Mode = iota
	// Volatile is a volatile field.
	Volatile
	// CallStatic calls the MethodID in Target. If Extra is not zero it is a root slot whose content, the appendix,
	// goes after the other arguments: this is how invokedynamic calls its adapter.
	CallStatic
	// CallDirect is CallStatic after a null check of the first argument. Signature-polymorphic calls have an appendix.
	CallDirect
	// CallVirtual calls the MethodID at byte offset Target from the receiver's Class. Extra is the resolved MethodID.
	CallVirtual
	// CallInterface finds interface Extra among the receiver's Secondaries, or throws IncompatibleClassChangeError,
	// and calls the MethodID at byte offset Target of that entry's Methods.
	CallInterface
)

// RequiredInterface returns what the receiver of a CallDirect or CallVirtual must implement, or zero.
// The call tests that after its null check, and fails as a CallInterface does.
func (l Link) RequiredInterface() ClassID {
	if l.Mode == CallDirect || l.Mode == CallVirtual {
		return l.Guard
	}
	return 0
}

// MeansTheSameAs reports whether two links differ only in how far their class's initialisation has come.
func (l Link) MeansTheSameAs(other Link) bool {
	l.State, l.Guard, other.Guard = other.State, l.RequiredInterface(), other.RequiredInterface()
	return l == other
}

// Publish fills in the link so that a racing reader sees the state change last.
func (l *Link) Publish(from Link) {
	l.Target, l.Extra = from.Target, from.Extra
	if from.Guard != 0 { // a reader that has just seen Guarded still needs the old guard
		l.Guard = from.Guard
	}
	atomic.StoreUint32(l.tail(), *from.tail())
}

// Snapshot reads a link that another thread may be publishing.
func (l *Link) Snapshot() Link {
	var s Link
	*s.tail() = atomic.LoadUint32(l.tail())
	s.Target, s.Extra, s.Guard = l.Target, l.Extra, l.Guard
	return s
}

func (l *Link) tail() *uint32 { return (*uint32)(unsafe.Pointer(&l.State)) }
