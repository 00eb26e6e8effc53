package vm

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm/interned"
)

var (
	stringValue = KnownField{Class: "java/lang/String", Name: "value"}
	stringCoder = KnownField{Class: "java/lang/String", Name: "coder"}
)

const utf16Coder = 1

// NewString makes a String of modified UTF-8. Standard UTF-8 must go through classfile.FromUTF8 first.
func (t *Thread) NewString(s string) object.Handle {
	if !classfile.IsASCII(s) {
		return t.NewStringUTF16(classfile.ToUTF16(s))
	}
	value := t.NewArray(PrimitiveClass(classfile.Byte), len(s))
	copy(object.Elements[byte](value.Ref()), s)
	return t.wrapString(value, 0)
}

// NewStringUTF16 makes a String of units that are not in the Java heap.
func (t *Thread) NewStringUTF16(units []uint16) object.Handle {
	if slices.ContainsFunc(units, func(u uint16) bool { return u > 0xff }) {
		value := t.NewArray(PrimitiveClass(classfile.Byte), 2*len(units))
		copy(object.Elements[uint16](value.Ref()), units)
		return t.wrapString(value, utf16Coder)
	}
	value := t.NewArray(PrimitiveClass(classfile.Byte), len(units))
	latin1 := object.Elements[byte](value.Ref())
	for i, u := range units {
		latin1[i] = byte(u)
	}
	return t.wrapString(value, 0)
}

func (t *Thread) wrapString(value object.Handle, coder int32) object.Handle {
	s := t.NewHandle(t.allocateInstance(StringClass.Meta))
	stringValue.SetObject(s, value)
	stringCoder.Set(s, Int(coder))
	return s
}

// StringContent views a String's characters, which are in one of the two slices.
func StringContent(s object.Ref) (latin1 []byte, utf16 []uint16) {
	value := stringValue.Slot(s).Load()
	if value == 0 { // JNI's AllocObject has made it
		return nil, nil
	}
	if *object.Field[uint8](s, stringCoder.Field().Offset) == utf16Coder {
		return nil, object.Elements[uint16](value)[:value.Length()/2]
	}
	return object.Elements[byte](value), nil
}

// AppendString appends a String in modified UTF-8.
func AppendString(text []byte, s object.Ref) []byte {
	latin1, utf16 := StringContent(s)
	return classfile.AppendModifiedUTF8(classfile.AppendModifiedUTF8(text, latin1), utf16)
}

// viewText is AppendString to an empty buffer, but most strings need no copy. The text is stale after a safepoint.
func viewText(buffer []byte, s object.Ref) []byte {
	if latin1, utf16 := StringContent(s); utf16 == nil && classfile.IsOwnEncoding(latin1) {
		return latin1
	}
	return AppendString(buffer[:0], s)
}

// GoString returns a String in modified UTF-8, and "" for null. classfile.ToUTF8 makes it standard.
func GoString(s object.Handle) string {
	if s.IsNull() {
		return ""
	}
	var buffer [128]byte
	return string(viewText(buffer[:], s.Ref()))
}

var internedStrings *interned.Table

// Intern returns the canonical String of a text, as a handle in mem.Roots that is valid for good.
func (t *Thread) Intern(text string) object.Handle {
	if root := internedStrings.FindLasting(text); root != 0 {
		return root
	}
	if known := internedStrings.Find(text); known != 0 { // quiet work, which must not need the heap
		return internedStrings.AddLasting(text, known)
	}
	t.refuseIfQuiet()
	defer t.Release(t.Scope())
	return internedStrings.AddLasting(text, t.NewString(text).Ref())
}

// InternWeakly is Intern for a string that need not last. It returns a handle like any new one.
func (t *Thread) InternWeakly(text string) object.Handle {
	if known := internedStrings.Find(text); known != 0 {
		return t.NewHandle(known)
	}
	t.refuseIfQuiet()
	return t.InternString(t.NewString(text))
}

// InternString is String.intern.
func (t *Thread) InternString(s object.Handle) object.Handle {
	var buffer [128]byte
	return t.NewHandle(internedStrings.Add(viewText(buffer[:], s.Ref()), s.Ref()))
}

// IsInterned reports whether a String is the canonical one. No object may move meanwhile.
func IsInterned(s object.Ref) bool {
	var buffer [128]byte
	return internedStrings.Is(viewText(buffer[:], s), s)
}

// Literals lists the strings that the runtime has interned for good, by address. No object may move meanwhile.
func Literals() []object.Ref { return internedStrings.Lasting() }
