package verify

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// stackMap is a frame that the StackMapTable attribute declares (JVMS 4.7.4).
type stackMap struct {
	locals, stack    []Type // locals past the end are top
	constructorState Type
}

// The first frame_type of each form.
const (
	sameLocalsOneItem         = 64
	reservedFrame             = 128
	sameLocalsOneItemExtended = 247
	sameFrameExtended         = 251 // just below are the forms that chop locals, just above those that append
	fullFrame                 = 255
)

// Tags of verification_type_info.
const (
	itemTop = iota
	itemInteger
	itemFloat
	itemDouble
	itemLong
	itemNull
	itemUninitializedThis
	itemObject
	itemUninitialized
)

type stackMapReader struct {
	*verifier
	rest []byte
}

// readStackMaps decodes the table, given the locals on entry, and marks where its frames apply.
func (v *verifier) readStackMaps(arguments []Type) {
	r := stackMapReader{v, v.code.StackMapTable()}
	if len(r.rest) == 0 {
		return
	}
	v.stackMaps, v.mapTypes = v.stackMaps[:0], append(v.mapTypes[:0], arguments...)
	bci, locals := -1, v.mapTypes
	for range r.u2() {
		delta, frame := r.frame(locals)
		bci, locals = bci+delta+1, frame.locals
		if len(frame.locals) > v.code.MaxLocals || len(frame.stack) > v.code.MaxStack {
			v.malformed("StackMapTable format error: bad type array size")
		}
		v.spendOnStorage(v.code.MaxLocals + len(frame.stack))
		if !v.isInstruction(bci) {
			v.reject("StackMapTable error: bad offset", "No instruction starts at %d", bci)
		}
		if slices.Contains(locals, uninitializedThis) {
			frame.constructorState = uninitializedThis
		}
		v.marks[bci] = firstStackMap + mark(len(v.stackMaps))
		v.stackMaps = append(v.stackMaps, frame)
	}
	if len(r.rest) != 0 {
		v.malformed("StackMapTable format error: wrong attribute size")
	}
}

func (r *stackMapReader) u1() int {
	if len(r.rest) == 0 {
		r.malformed("StackMapTable format error: access beyond the end of attribute")
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return int(b)
}

func (r *stackMapReader) u2() int {
	high := r.u1()
	return high<<8 | r.u1()
}

func (r *stackMapReader) frame(locals []Type) (delta int, frame stackMap) {
	form := r.u1()
	switch {
	case form < sameLocalsOneItem:
		return form, stackMap{locals: locals}
	case form < reservedFrame:
		return form - sameLocalsOneItem, stackMap{locals: locals, stack: r.types(nil, 1)}
	case form < sameLocalsOneItemExtended:
		r.malformed("StackMapTable format error: reserved frame type")
	}
	delta = r.u2()
	switch {
	case form == sameLocalsOneItemExtended:
		return delta, stackMap{locals: locals, stack: r.types(nil, 1)}
	case form <= sameFrameExtended:
		return delta, stackMap{locals: r.chop(locals, sameFrameExtended-form)}
	case form < fullFrame:
		return delta, stackMap{locals: r.types(locals, form-sameFrameExtended)}
	}
	locals = r.types(nil, r.u2())
	return delta, stackMap{locals: locals, stack: r.types(nil, r.u2())}
}

func (r *stackMapReader) chop(locals []Type, count int) []Type {
	for range count {
		last := len(locals) - 1
		if last < 0 {
			r.malformed("StackMapTable format error: bad chop")
		}
		if locals[last] == secondHalf {
			last--
		}
		locals = locals[:last]
	}
	return locals
}

// types returns a copy of prefix followed by the next count types.
func (r *stackMapReader) types(prefix []Type, count int) []Type {
	first := len(r.mapTypes)
	r.mapTypes = append(r.mapTypes, prefix...)
	for range count {
		r.mapTypes = appendValue(r.mapTypes, r.item())
	}
	return r.mapTypes[first:]
}

func (r *stackMapReader) item() Type {
	switch tag := r.u1(); {
	case tag == itemObject:
		index := r.u2()
		if r.pool.Tag(index) != classfile.TagClass {
			r.malformed("StackMapTable format error: bad class index")
		}
		return r.classAt(index)
	case tag == itemUninitialized:
		bci := r.u2()
		if !r.isInstruction(bci) || bytecode.Op(r.code.Bytes[bci]) != bytecode.New {
			r.malformed("StackMapTable format error: bad offset for Uninitialized")
		}
		return numbered(uninitialized, bci)
	case tag > itemUninitialized:
		r.malformed("StackMapTable format error: bad verification type")
		return top
	default:
		return [...]Type{itemTop: top, itemInteger: integer, itemFloat: float, itemDouble: double,
			itemLong: long, itemNull: null, itemUninitializedThis: uninitializedThis}[tag]
	}
}
