// Package meta defines what generated code reads about classes and methods.
// It all lives in mem.Meta and holds no Go pointers.
package meta

import (
	"unsafe"

	"dewar/internal/mem"
)

// ClassID is the address of a Class. Every object header holds one.
type ClassID uint32

// Get returns the class.
func (id ClassID) Get() *Class { return mem.At[Class](mem.Addr(id)) }

// DisplayDepth is the number of superclasses, Object first, that a subtype test finds in one load.
const DisplayDepth = 8

// Class is the fixed part of a class, an interface, an array class or a primitive type.
// Its virtual table, of MethodIDs, follows it directly.
type Class struct {
	// InstanceBytes includes the header and is a multiple of 8. For an array class it is the offset of element 0.
	InstanceBytes uint32
	Shape         Shape
	ElementShift  uint8 // log2 of the bytes in one array element
	ElementKind   uint8 // descriptor letter of an array's elements; 'L' for any reference
	Flags         ClassFlags
	// RefRuns points to RefRunCount RefRun values, which leave out a Reference's referent and discovered fields.
	RefRuns     mem.Low
	RefRunCount uint32
	// Reached is a byte that marking sets when it meets an instance. It is zero if the class stays for good.
	Reached mem.Low

	// Display lists the primary supertypes by depth, this class included. The rest is zero.
	Display [DisplayDepth]ClassID
	// DisplayOffset is the offset from the start of any subclass of the Display entry that holds this class.
	// It is zero for a secondary type: an interface, a very deep class, or an array of those.
	DisplayOffset uint32
	// Secondaries is an open-addressed table of every secondary supertype, this class included if it is one.
	// Probing for type T starts at byte offset T.Hash&SecondaryMask and steps upwards, without wrapping,
	// until it finds T or an empty entry.
	Secondaries   mem.Low
	SecondaryMask uint32
	Hash          uint32

	Element    ClassID // component type of an array class
	ArrayClass ClassID // array of this class, or zero until something needs it
	Mirror     mem.Low // root slot that holds the java.lang.Class
	State      InitState
	// Modifiers is Class.getModifiers, and AccessFlags is Reflection.getClassAccessFlags.
	Modifiers, AccessFlags uint16

	InitThread mem.Addr // the abi.Thread that is running the initialiser

	Index        uint32 // position in the runtime's class table
	VirtualCount uint32
}

// VirtualTableOffset is where a class's virtual table starts.
const VirtualTableOffset = uint32(unsafe.Sizeof(Class{}))

// Secondary is an entry of Class.Secondaries.
type Secondary struct {
	Type ClassID
	// Methods is, for an interface, the table of MethodIDs that the class selects for the interface's methods.
	Methods mem.Low
}

// RefRun is a run of adjacent reference fields.
type RefRun struct{ Offset, Count uint32 }

// Shape tells the collector how to scan an object.
type Shape uint8

// The shapes. Those from SoftReference on are instances of java.lang.ref.Reference.
const (
	Instance Shape = iota
	PrimitiveArray
	ObjectArray
	SoftReference
	WeakReference
	FinalReference
	PhantomReference
)

// ClassFlags are facts about a class that generated code tests.
type ClassFlags uint8

// The class flags.
const (
	Interface ClassFlags = 1 << iota
	Abstract             // cannot be instantiated: also interfaces, arrays and primitive types
	Cloneable
	Finalizable
	Primitive
	Hidden
	Array
)

// InitState is a class's progress through JVMS 5.4 and 5.5.
type InitState uint32

// The states.
const (
	Loaded InitState = iota
	Linked
	Initialising
	Failed
	Initialised
)

// ID returns the class's address.
func (c *Class) ID() ClassID { return ClassID(mem.Of(c)) }

// IsArray reports whether instances are arrays.
func (c *Class) IsArray() bool { return c.Shape == PrimitiveArray || c.Shape == ObjectArray }

// Virtuals returns the virtual table.
func (c *Class) Virtuals() []MethodID {
	return mem.Slice[MethodID](mem.Of(c)+mem.Addr(VirtualTableOffset), int(c.VirtualCount))
}

// Runs returns the reference fields of an instance.
func (c *Class) Runs() []RefRun { return mem.Slice[RefRun](c.RefRuns.Addr(), int(c.RefRunCount)) }

// FindSecondary returns c's entry for a secondary type, or nil.
func (c *Class) FindSecondary(super *Class) *Secondary {
	for at := c.Secondaries.Addr() + mem.Addr(super.Hash&c.SecondaryMask); ; at += mem.Addr(unsafe.Sizeof(Secondary{})) {
		switch entry := mem.At[Secondary](at); entry.Type {
		case super.ID():
			return entry
		case 0:
			return nil
		}
	}
}

// IsSubtypeOf reports whether an instance of c may be assigned to super.
func (c *Class) IsSubtypeOf(super *Class) bool {
	if super.DisplayOffset != 0 {
		return *mem.At[ClassID](mem.Of(c) + mem.Addr(super.DisplayOffset)) == super.ID()
	}
	return c.FindSecondary(super) != nil
}
