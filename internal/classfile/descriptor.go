package classfile

import (
	"iter"
	"strings"
)

// Kind is the first letter of a type's descriptor, with arrays counted as 'L'.
type Kind byte

// The kinds.
const (
	Boolean   Kind = 'Z'
	Byte      Kind = 'B'
	Char      Kind = 'C'
	Short     Kind = 'S'
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Reference Kind = 'L'
	Void      Kind = 'V'
)

// KindOf returns the kind of a field descriptor or return type.
func KindOf(descriptor string) Kind {
	switch {
	case descriptor == "":
		return Void
	case descriptor[0] == '[':
		return Reference
	}
	return Kind(descriptor[0])
}

// IsFloating reports whether the kind is float or double.
func (k Kind) IsFloating() bool { return k == Float || k == Double }

// Slots returns how many local variable or operand stack slots a value takes.
func (k Kind) Slots() int {
	switch k {
	case Void:
		return 0
	case Long, Double:
		return 2
	}
	return 1
}

// OnStack returns the kind that a value has on the operand stack, where small integers are ints.
func (k Kind) OnStack() Kind {
	switch k {
	case Boolean, Byte, Char, Short:
		return Int
	}
	return k
}

// String returns the Java keyword for a primitive kind or void, and "reference" otherwise.
func (k Kind) String() string {
	switch k {
	case Boolean:
		return "boolean"
	case Byte:
		return "byte"
	case Char:
		return "char"
	case Short:
		return "short"
	case Int:
		return "int"
	case Long:
		return "long"
	case Float:
		return "float"
	case Double:
		return "double"
	case Void:
		return "void"
	}
	return "reference"
}

// typeEnd returns the end of the well-formed type that starts at descriptor[at].
func typeEnd(descriptor string, at int) int {
	for descriptor[at] == '[' {
		at++
	}
	if descriptor[at] == 'L' {
		at += max(0, strings.IndexByte(descriptor[at:], ';'))
	}
	return at + 1
}

// Args yields the descriptor of each parameter of a well-formed method descriptor.
func Args(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 1; descriptor[at] != ')'; {
			end := typeEnd(descriptor, at)
			if !yield(descriptor[at:end]) {
				return
			}
			at = end
		}
	}
}

// ArgKinds yields the kind of each parameter.
func ArgKinds(descriptor string) iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		for arg := range Args(descriptor) {
			if !yield(KindOf(arg)) {
				return
			}
		}
	}
}

// ArgCount returns the number of parameters.
func ArgCount(descriptor string) int {
	count := 0
	for range Args(descriptor) {
		count++
	}
	return count
}

// ArgSlots returns the slots that the parameters take, without any receiver.
func ArgSlots(descriptor string) int {
	slots, _ := SlotsAndResult(descriptor)
	return slots
}

// SlotsAndResult is ArgSlots and ReturnKind in one pass.
func SlotsAndResult(descriptor string) (slots int, result Kind) {
	at := 1
	for ; descriptor[at] != ')'; at = typeEnd(descriptor, at) {
		slots += Kind(descriptor[at]).Slots()
	}
	return slots, KindOf(descriptor[at+1:])
}

// ReturnType returns the descriptor of a method's result.
func ReturnType(descriptor string) string {
	at := 1
	for descriptor[at] != ')' { // a class name may itself contain ')'
		at = typeEnd(descriptor, at)
	}
	return descriptor[at+1:]
}

// ReturnKind returns the kind of a method's result.
func ReturnKind(descriptor string) Kind { return KindOf(ReturnType(descriptor)) }

// ClassNameOf turns the descriptor of a reference type into a class name: La/B; gives a/B, and an
// array's descriptor is its name.
func ClassNameOf(descriptor string) string {
	if descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

// DescriptorOf is the inverse of ClassNameOf.
func DescriptorOf(className string) string {
	if strings.HasPrefix(className, "[") {
		return className
	}
	return "L" + className + ";"
}

// Dimensions returns the number of array dimensions in a descriptor or class name.
func Dimensions(descriptor string) int {
	n := 0
	for n < len(descriptor) && descriptor[n] == '[' {
		n++
	}
	return n
}

// PackageName returns the package of a class in internal form, or "" for the unnamed package.
func PackageName(className string) string {
	return className[:max(0, strings.LastIndexByte(className, '/'))]
}

// ExternalName turns a/B into a.B, as Class.getName spells it.
func ExternalName(className string) string { return strings.ReplaceAll(className, "/", ".") }

// SourceType spells a field descriptor as source code does: [La/B; gives a.B[].
func SourceType(descriptor string) string {
	dimensions := Dimensions(descriptor)
	element := descriptor[dimensions:]
	name := KindOf(element).String()
	if KindOf(element) == Reference {
		name = ExternalName(ClassNameOf(element))
	}
	return name + strings.Repeat("[]", dimensions)
}

// SourceArgs spells a method's parameters as in "int, java.lang.String[]".
func SourceArgs(descriptor string) string {
	var types []string
	for arg := range Args(descriptor) {
		types = append(types, SourceType(arg))
	}
	return strings.Join(types, ", ")
}

// SourceMethod spells a method as in "void a.B.m(int, java.lang.String[])".
func SourceMethod(className, name, descriptor string) string {
	return SourceType(ReturnType(descriptor)) + " " + ExternalName(className) + "." + name + "(" + SourceArgs(descriptor) + ")"
}

// SizeShift is log2 of the bytes that a field or an array element of kind k takes.
func SizeShift(k Kind) uint8 {
	switch k {
	case Boolean, Byte:
		return 0
	case Char, Short:
		return 1
	case Long, Double:
		return 3
	}
	return 2
}
