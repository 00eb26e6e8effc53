// Package listing explains compiled code to people: what became of each call, and which source each instruction is from.
// Its values hold no ids, so they outlive the code and its classes. All the text that it gives is printable.
package listing

import (
	"strconv"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/observe/printable"
	"dewar/internal/vm"
)

// ClassName spells a class as in "java.lang.String".
func ClassName(c *vm.Class) string { return printable.Name(classfile.ExternalName(c.Name)) }

// MethodName spells a method as in "java.lang.String::length".
func MethodName(m *vm.Method) string { return memberName(m.Class.Name, m.Name) }

func memberName(class, name string) string {
	return printable.Name(classfile.ExternalName(class) + "::" + name)
}

// Source spells a position as in "String.java:42", or as in "bytecode 7" if the class file has no lines.
func Source(p vm.Position) string {
	if file, line := p.Method.Class.File.SourceFile(), p.Line(); file != "" && line >= 0 {
		return printable.Name(file) + ":" + strconv.Itoa(line)
	}
	return "bytecode " + strconv.Itoa(p.BCI)
}

// Bytecode spells the instruction at a position.
func Bytecode(p vm.Position) string {
	if Named(p).Name != "" { // without the descriptor, which is long
		return bytecode.Op(p.Method.Code().Bytes[p.BCI]).String() + " " + NamedMethod(p)
	}
	return printable.Name(bytecode.Sprint(&p.Method.Edition().File.Pool, p.Method.Code().Bytes, p.BCI))
}

// Named returns the method that the instruction at a position names, which is empty if that is no call of a member.
func Named(p vm.Position) classfile.MemberRef {
	if in := bytecode.Decode(p.Method.Code().Bytes, p.BCI); in.Op.Has(bytecode.Invokes) {
		return p.Method.Edition().File.Pool.MemberRef(in.Index)
	}
	return classfile.MemberRef{}
}

// NamedMethod is Named as MethodName would spell it.
func NamedMethod(p vm.Position) string {
	named := Named(p)
	return memberName(named.Class, named.Name)
}
