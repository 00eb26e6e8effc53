// Package facts holds what compiled code relies on, and finds the code that a change in the VM breaks.
//
// A Record is plain data. Each id in it names a class or a method, and each object is reached by a path from a root,
// so it can be put into symbolic form and checked against another run. Within a run most facts stay true for ever;
// only UniqueTargets and CallSites can fail, and Dependents watches those.
package facts

import (
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Record is every answer of the VM that one compilation relied on.
type Record struct {
	// Bodies are the methods whose bytecode or intrinsic meaning went into the code.
	Bodies      []meta.MethodID
	Links       []Link
	Catches     []Catch
	Names       []Name
	Initialised []meta.ClassID
	// Selections hold for receivers of exactly their class, and UniqueTargets for all its loaded subtypes too.
	Selections, UniqueTargets []Target

	// Objects[i] is Object i+1.
	Objects []Constant
	// Reads are in order: the first that gives an object is its path, and a later one says that two paths meet.
	Reads     []Read
	CallSites []CallSite
}

// Link says what an instruction linked to.
type Link struct {
	Method meta.MethodID
	BCI    int32
	Op     bytecode.Op
	meta.Link
	// Holder declares the instance field or the interface method, of which the link has only an offset. It is zero for other links.
	// Which accesses may overlap, and whether a field is constant, follow from it.
	Holder meta.ClassID
}

// LinkOf describes an instruction that has linked.
func LinkOf(m *vm.Method, bci int, link meta.Link) Link {
	l := Link{Method: m.ID(), BCI: int32(bci), Op: bytecode.Decode(m.Code().Bytes, bci).Op, Link: link}
	l.Holder = l.findHolder()
	return l
}

func (l *Link) findHolder() meta.ClassID {
	switch {
	case l.IsInstanceAccess():
		return l.Field().Class.ID()
	case l.Mode == meta.CallInterface:
		return vm.MethodOfLink(l.Link).Class.ID()
	}
	return 0
}

// Field returns the field of a get or put instruction.
func (l *Link) Field() *vm.Field {
	m := vm.MethodByID(l.Method)
	return m.Edition().PeekField(bytecode.Decode(m.Code().Bytes, int(l.BCI)).Index)
}

// IsStaticAccess reports whether the instruction is getstatic or putstatic.
func (l *Link) IsStaticAccess() bool { return l.Op == bytecode.Getstatic || l.Op == bytecode.Putstatic }

// IsInstanceAccess reports whether the instruction is getfield or putfield.
func (l *Link) IsInstanceAccess() bool { return l.Op == bytecode.Getfield || l.Op == bytecode.Putfield }

// IsConstant reports whether the instruction is of the ldc family.
func (l *Link) IsConstant() bool { return l.Op == bytecode.Ldc || l.Op == bytecode.Ldc2W }

// Catch says what the type of an exception handler resolved to.
type Catch struct {
	Method  meta.MethodID
	Handler int32 // its position in the table, which an edit of other methods leaves alone
	Class   meta.ClassID
}

// Name says which class a name has for the loader of From, or for the boot loader if that is zero.
type Name struct {
	From, Class meta.ClassID
}

// Target says which method a call of Resolved selects.
type Target struct {
	Class              meta.ClassID
	Resolved, Selected meta.MethodID
}

// Object numbers the heap objects of a Record from 1. Zero is null.
type Object uint32

// Constant is an object that the compiler looked at.
type Constant struct {
	Class meta.ClassID
	// Owned says that Root exists only for the code, and goes with it.
	Owned bool
	// Root is the slot that holds the object. After the compilation it is zero unless the code needs it.
	Root object.Handle
}

// Read says that a place holds a value: an Object if Kind is Reference, and otherwise raw bits.
type Read struct {
	Place
	Kind  classfile.Kind
	Value int64
}

// The kinds of a Read of a field that the runtime adds to an object.
const (
	ClassIDKind  classfile.Kind = 'c'
	MethodIDKind classfile.Kind = 'm'
)

// Place is where a constant was found.
type Place struct {
	Source Source
	Class  meta.ClassID // of a Mirror or a Static
	Base   Object       // of a Field
	Offset uint32       // of a Field; the address of a Static or a LinkRoot
}

// Source is the kind of a Place.
type Source uint8

// The sources. All but Field start a path.
const (
	LinkRoot Source = iota // the constant or appendix of one of the Links
	Mirror
	Static
	Field // or an array's element or length
)

// CallSite says that a java.lang.invoke.CallSite has a target, in the field at Offset.
type CallSite struct {
	Site, Target Object
	Offset       uint32
}

// Handle returns the root slot of an object.
func (r *Record) Handle(o Object) object.Handle {
	if o == 0 {
		return 0
	}
	return r.Objects[o-1].Root
}

// OwnRoots yields the root slots that exist only for the code.
func (r *Record) OwnRoots(yield func(object.Handle) bool) {
	for i := range r.Objects {
		if o := &r.Objects[i]; o.Owned && !yield(o.Root) {
			return
		}
	}
}

// FreeRoots frees the OwnRoots. No object may move meanwhile, unless they are null.
func (r *Record) FreeRoots() {
	for i := range r.Objects {
		if o := &r.Objects[i]; o.Owned {
			vm.Heap.Free(o.Root)
			o.Root, o.Owned = 0, false
		}
	}
}

// Holds reports whether the facts that can fail are still true. No object may move meanwhile.
func (r *Record) Holds() bool {
	for _, t := range r.UniqueTargets {
		if !t.isUnique() {
			return false
		}
	}
	for _, s := range r.CallSites {
		if r.Handle(s.Site).Ref().Slot(s.Offset).Load() != r.Handle(s.Target).Ref() {
			return false
		}
	}
	return true
}

func (t Target) isUnique() bool {
	return UniqueTarget(vm.ClassByID(t.Class), vm.MethodByID(t.Resolved)) == vm.MethodByID(t.Selected)
}
