package stored

import (
	"unsafe"

	"dewar/internal/vm"
	"dewar/internal/warm/contentkey"
)

// symbol says how to find an address. Symbols are numbered from 1, and refer only to earlier ones.
type symbol struct {
	kind  symbolKind
	of    uint32 // another symbol
	index uint32
}

type symbolKind uint32

const (
	definedClass    symbolKind = iota // Code.classes[index]
	primitiveClass                    // with the letter in index
	arrayClass                        // of an element class
	declaredMethod                    // of a class, at an index
	handleIntrinsic                   // invokeBasic or the like, of a class; Code.classes[index] has "name descriptor"
	staticField                       // of a class, at an index
	mirrorRoot                        // of a class
	constantRoot                      // the Target of a method's link at the bci in index
	appendixRoot                      // the Extra of such a link
	objectRoot                        // of the facts.Object in index, known only once the facts are checked
	sharedStub                        // at the address in index, which is the same in every run
)

// className finds a class, and says which one was missing.
type className struct {
	key        contentkey.Key
	layout     uint64 // zero unless the class may be edited
	start, end uint32 // in Code.text
	loader     vm.BuiltInLoader
}

func (c *Code) name(n className) string { return unsafe.String(&c.text[n.start], n.end-n.start) }
