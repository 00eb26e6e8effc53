// Package classtest writes class files for tests, including ones that no compiler would produce.
// It panics on input that it does not understand.
package classtest

import (
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
)

// Builder collects a class, and assembles its methods from text; see Code.
type Builder struct{ *classwriter.Builder }

// New starts a public class T that extends Object.
func New(major int) *Builder { return &Builder{classwriter.New(major, "T")} }

// U2 encodes each value in two bytes.
func U2(values ...int) []byte { return classwriter.U2(values...) }

// Parse returns the parsed class, which must pass the format checks.
func (b *Builder) Parse() *classfile.Class {
	return must(classfile.Parse(b.Bytes(), classfile.Options{}))
}

// StaticMethod returns the one method, f, of a version 49 class.
func StaticMethod(descriptor string, maxStack, maxLocals int, source string) *classfile.Method {
	b := New(classfile.Java5)
	b.Method(classfile.AccStatic, "f", descriptor, b.Code(maxStack, maxLocals, source))
	return &b.Parse().Methods[0]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
