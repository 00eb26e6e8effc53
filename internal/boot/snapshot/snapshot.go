// Package snapshot stores and restores a graph of the class library's objects, as a list of words:
//
//	classes | objects | the bodies of the copied objects
//
// An object that has an identity outside the graph is not copied but found again: a mirror, an interned string,
// the value of a static final field. Objects are numbered from 1, and a body holds numbers in place of references.
package snapshot

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/warm/words"
)

type objectKind = uint32

const (
	copiedObject objectKind = iota
	mirrorObject
	internedObject
	staticObject
)

// bodyOf views an object from its header on.
func bodyOf(r object.Ref) words.List { return mem.Slice[uint32](r.Addr(), r.Bytes()/4) }

const headerWords = object.HeaderBytes / 4

// eachReference visits the words of a body that are references.
func eachReference(class *meta.Class, body words.List, visit func(*uint32)) {
	if class.Shape == meta.ObjectArray {
		elements := body[class.InstanceBytes/4:][:body[object.LengthOffset/4]]
		for i := range elements {
			visit(&elements[i])
		}
		return
	}
	for _, run := range class.Runs() {
		for i := range run.Count {
			visit(&body[run.Offset/4+i])
		}
	}
}
