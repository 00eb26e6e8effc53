package spin

import (
	"encoding/binary"
	"slices"
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	w "dewar/internal/classfile/classwriter"
	"dewar/internal/vm"
)

// body is the code of a method that is being written.
type body struct {
	class *w.Builder
	code  []byte
}

// Limits that keep a slot's number in a byte and every branch in two.
const (
	maxSlots = 200
	maxCases = 500
)

func (b *body) op(ops ...bytecode.Op) {
	for _, op := range ops {
		b.code = append(b.code, byte(op))
	}
}

func (b *body) withIndex(op bytecode.Op, index int) {
	b.code = binary.BigEndian.AppendUint16(append(b.code, byte(op)), uint16(index))
}

// typed picks from a family of opcodes such as iload, lload, fload, dload and aload.
func typed(forInt bytecode.Op, kind classfile.Kind) bytecode.Op {
	return forInt + bytecode.Op(strings.IndexByte("IJFDL", byte(kind.OnStack())))
}

func (b *body) load(kind classfile.Kind, slot int) {
	b.code = append(b.code, byte(typed(bytecode.Iload, kind)), byte(slot))
}

func (b *body) store(kind classfile.Kind, slot int) {
	b.code = append(b.code, byte(typed(bytecode.Istore, kind)), byte(slot))
}

func (b *body) loadObject(slot int) { b.load(classfile.Reference, slot) }

func (b *body) leave(kind classfile.Kind) {
	if kind == classfile.Void {
		b.op(bytecode.Return)
	} else {
		b.op(typed(bytecode.Ireturn, kind))
	}
}

func (b *body) pushString(text string) {
	b.withIndex(bytecode.LdcW, b.class.Entry(classfile.TagString, w.U2(b.class.UTF8(text))))
}

func (b *body) pushInt(n int) {
	if n == int(int16(n)) {
		b.withIndex(bytecode.Sipush, n)
	} else {
		b.withIndex(bytecode.LdcW, b.class.Entry(classfile.TagInteger, w.U4(n)))
	}
}

func (b *body) withClass(op bytecode.Op, name string) { b.withIndex(op, b.class.Class(name)) }

func (b *body) field(op bytecode.Op, class, name, descriptor string) {
	b.withIndex(op, b.class.Ref(classfile.TagFieldref, class, name, descriptor))
}

func (b *body) call(op bytecode.Op, class, name, descriptor string) {
	b.withIndex(op, b.class.Ref(classfile.TagMethodref, class, name, descriptor))
}

func (b *body) callMethod(named *vm.Class, m *vm.Method) {
	tag, op := classfile.TagMethodref, bytecode.Invokevirtual
	if named.IsInterface() {
		tag, op = classfile.TagInterfaceMethodref, bytecode.Invokeinterface
	}
	if m.IsConstructor() {
		op = bytecode.Invokespecial
	} else if m.Flags.IsStatic() {
		op = bytecode.Invokestatic
	}
	if b.withIndex(op, b.class.Ref(tag, named.Name, m.Name, m.Descriptor)); op == bytecode.Invokeinterface {
		b.code = append(b.code, byte(m.ArgSlots()), 0)
	}
}

func (b *body) allocate(class string) {
	b.withClass(bytecode.New, class)
	b.op(bytecode.Dup)
}

func (b *body) construct(class, parameters string) {
	b.call(bytecode.Invokespecial, class, classfile.ConstructorName, "("+parameters+")V")
}

// jump starts a forward branch, which land ends.
func (b *body) jump(op bytecode.Op) (from int) {
	b.withIndex(op, 0)
	return len(b.code) - 3
}

func (b *body) land(jumps ...int) {
	for _, from := range jumps {
		binary.BigEndian.PutUint16(b.code[from+1:], uint16(len(b.code)-from))
	}
}

// finish adds the method to its class.
func (b *body) finish(flags classfile.Flags, name, descriptor string, maxStack, maxLocals int) {
	code := slices.Concat(w.U2(maxStack, maxLocals), w.U4(len(b.code)), b.code, w.U2(0, 0))
	b.class.Method(flags, name, descriptor, b.class.Attribute("Code", code))
}

// finishAdapter must add the last method of its class.
func (b *body) finishAdapter(descriptor string, maxStack, maxLocals int) *w.Builder {
	b.finish(classfile.AccPrivate|classfile.AccStatic|classfile.AccSynthetic, adapterName, descriptor, maxStack, maxLocals)
	return b.class
}
