package classfile

import "strings"

// Limits of JVMS 4.11.
const (
	MaxDimensions = 255
	MaxArgSlots   = 255
	maxCodeLength = 65535
)

// isUnqualifiedName reports whether name is legal for a field or a local variable (JVMS 4.2.2).
func isUnqualifiedName(name string) bool {
	for i := range len(name) {
		switch name[i] {
		case '.', ';', '[', '/':
			return false
		}
	}
	return name != ""
}

func isMethodName(name string) bool {
	if strings.IndexByte(name, '<') >= 0 || strings.IndexByte(name, '>') >= 0 {
		return name == ConstructorName || name == InitializerName
	}
	return isUnqualifiedName(name)
}

// binaryNameLength returns the length of the class name at the start of s, which ends at a
// semicolon or with s, or 0 if it is not legal.
func binaryNameLength(s string) int {
	part := 0 // where the current part began
	for i := range len(s) {
		switch s[i] {
		case '.', '[':
			return 0
		case '/', ';':
			if i == part {
				return 0
			}
			if s[i] == ';' {
				return i
			}
			part = i + 1
		}
	}
	if part == len(s) {
		return 0
	}
	return len(s)
}

// IsClassName reports whether name is legal in a Class entry: an internal name or an array descriptor.
func IsClassName(name string) bool {
	if strings.HasPrefix(name, "[") {
		return IsFieldDescriptor(name)
	}
	return name != "" && binaryNameLength(name) == len(name)
}

// typeLength returns the length of the field descriptor at the start of s, or 0 if there is none.
func typeLength(s string) int {
	at := Dimensions(s)
	if at > MaxDimensions || at == len(s) {
		return 0
	}
	switch Kind(s[at]) {
	case Boolean, Byte, Char, Short, Int, Long, Float, Double:
		return at + 1
	case Reference:
		if n := binaryNameLength(s[at+1:]); n > 0 && at+1+n < len(s) {
			return at + n + 2
		}
	}
	return 0
}

// IsFieldDescriptor reports whether s is a well-formed field descriptor.
func IsFieldDescriptor(s string) bool { return s != "" && typeLength(s) == len(s) }

// IsMethodDescriptor reports whether s is a well-formed method descriptor.
func IsMethodDescriptor(s string) bool {
	s, ok := strings.CutPrefix(s, "(")
	for n := typeLength(s); n > 0; n = typeLength(s) {
		s = s[n:]
	}
	result, closed := strings.CutPrefix(s, ")")
	return ok && closed && (result == "V" || IsFieldDescriptor(result))
}
