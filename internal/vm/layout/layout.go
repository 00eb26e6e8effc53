// Package layout places the instance fields of classes.
package layout

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Instance is the part of an object that a class and its superclasses have used. A subclass goes on from a copy.
type Instance struct {
	// End is the first free offset.
	End uint32
	gap uint32 // a free aligned 4 bytes below End, or zero
}

// Add places the fields that are not static, widest first, and tells placed the index and offset of each.
// The references lie in the run that it returns, except that those named as untraced follow it.
// The primitive fields whose indices are listed as contended come last, in cache lines of their own.
func (l *Instance) Add(fields []classfile.Field, untraced []string, contended []int, placed func(index int, offset uint32)) (traced meta.RefRun) {
	l.addPrimitives(fields, contended, 3, placed)
	l.addPrimitives(fields, contended, 2, placed)
	var last []int
	for i := range fields {
		switch f := &fields[i]; {
		case f.Flags.IsStatic() || f.Kind() != classfile.Reference:
		case slices.Contains(untraced, f.Name):
			last = append(last, i)
		default:
			offset := l.take(object.RefBytes)
			if traced.Count++; traced.Count == 1 {
				traced.Offset = offset
			}
			placed(i, offset)
		}
	}
	for _, i := range last {
		placed(i, l.take(object.RefBytes))
	}
	l.addPrimitives(fields, contended, 1, placed)
	l.addPrimitives(fields, contended, 0, placed)
	if len(contended) != 0 {
		l.Pad()
		for _, i := range contended {
			placed(i, l.take(1<<classfile.SizeShift(fields[i].Kind())))
		}
		l.Pad()
	}
	return traced
}

// paddingBytes is two cache lines, since processors fetch them in pairs.
const paddingBytes = 128

// Pad keeps the fields that come next out of the cache lines of those before.
func (l *Instance) Pad() { l.End, l.gap = l.End+paddingBytes, 0 }

func (l *Instance) addPrimitives(fields []classfile.Field, except []int, shift uint8, placed func(index int, offset uint32)) {
	for i := range fields {
		switch kind := fields[i].Kind(); {
		case fields[i].Flags.IsStatic() || kind == classfile.Reference || classfile.SizeShift(kind) != shift || slices.Contains(except, i):
		case shift == 2 && l.gap != 0:
			placed(i, l.gap)
			l.gap = 0
		default:
			placed(i, l.take(1<<shift))
		}
	}
}

func (l *Instance) take(bytes uint32) (offset uint32) {
	if offset = mem.AlignUp(l.End, bytes); offset-l.End >= 4 {
		l.gap = offset - 4
	}
	l.End = offset + bytes
	return offset
}
