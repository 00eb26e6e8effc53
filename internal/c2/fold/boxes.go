package fold

import (
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/object"
)

// CacheLength returns how many values, from its Aux on, a Box finds in the cache.
func (b *Builder) CacheLength(box *ir.Value) int64 {
	return b.VM.Read(query.Object(box.Args[1].Aux), object.LengthOffset, classfile.Int)
}

// CachedValue returns what v holds if it is a constant that a Box like this one could return, and otherwise nil.
func (b *Builder) CachedValue(v, like *ir.Value) *ir.Value {
	if v.Op != ir.ConstObject || v.Type.Class != like.Type.Class {
		return nil
	}
	value := b.VM.Read(query.Object(v.Aux), uint32(like.Access.Offset), like.Access.Kind)
	if index := value - like.Aux; index >= 0 && index < b.CacheLength(like) {
		element := b.ElementAccess(classfile.Reference)
		if b.VM.Read(query.Object(like.Args[1].Aux), uint32(element.Offset)+uint32(index)<<element.Shift, element.Kind) == v.Aux {
			return b.F.Const(like.Args[0].Kind, value)
		}
	}
	return nil
}
