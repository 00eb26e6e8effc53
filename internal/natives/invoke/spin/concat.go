package spin

import (
	"math"
	"slices"
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	w "dewar/internal/classfile/classwriter"
	"dewar/internal/vm"
)

// A concatenation lives in java.lang, to use the library's own steps for building a string in an array of the right size.
// They pass along one long, with a length or an index in its lower half and the string's coder in its upper half.
const (
	concatClassName = "java/lang/String$$StringConcat"
	helperName      = "java/lang/StringConcatHelper"

	argumentTag, constantTag = '\x01', '\x02'
)

// readRecipe returns the text before each argument, and that after the last.
func (s *site) readRecipe() []string {
	texts := strings.Split(s.takeString(), string(argumentTag))
	for i, text := range texts {
		pieces := strings.Split(text, string(constantTag))
		for j := range pieces[1:] {
			pieces[j] += s.takeString()
		}
		texts[i] = strings.Join(pieces, "")
		s.require(len(texts[i]) <= math.MaxUint16)
	}
	return texts
}

// operand is an argument as the library's steps take it.
type operand struct {
	kind classfile.Kind
	slot int
}

func (o operand) descriptor() string {
	switch o.kind {
	case classfile.Reference:
		return stringType
	case classfile.Byte, classfile.Short:
		return "I"
	}
	return string(rune(o.kind))
}

func (s *site) concatenation(g signature) *w.Builder {
	texts, slots := s.readRecipe(), classfile.ArgSlots(g.descriptor)
	if !s.require(g.result == vm.StringClass && len(texts) == len(g.parameters)+1 && slots < maxSlots) {
		return nil
	}
	b := &body{class: newClass(concatClassName)}
	operands, erased := stringify(b, g.parameters)
	step := func(name, descriptor string) { b.call(bytecode.Invokestatic, helperName, name, descriptor) }

	suffix := texts[len(operands)]
	length, coder := len(classfile.ToUTF16(strings.Join(texts[:len(operands)], ""))), 0
	if slices.ContainsFunc(classfile.ToUTF16(strings.Join(texts, "")), func(unit uint16) bool { return unit > math.MaxUint8 }) {
		coder = 1
	}
	b.withIndex(bytecode.Ldc2W, b.class.Entry(classfile.TagLong, append(w.U4(coder), w.U4(length)...)))
	for _, o := range operands {
		b.load(o.kind, o.slot)
		step("mix", "(J"+o.descriptor()+")J")
	}
	index, buffer := slots, slots+2
	b.store(classfile.Long, index)
	b.pushString(suffix)
	b.load(classfile.Long, index)
	step("newArrayWithSuffix", "("+stringType+"J)[B")
	b.op(bytecode.Dup)
	b.store(classfile.Reference, buffer)
	b.load(classfile.Long, index)
	for i, o := range slices.Backward(operands) {
		b.loadObject(buffer)
		b.load(o.kind, o.slot)
		b.pushString(texts[i])
		step("prepend", "(J[B"+o.descriptor()+stringType+")J")
	}
	step("newString", "([BJ)"+stringType)
	b.op(bytecode.Areturn)
	return b.finishAdapter("("+erased+")"+stringType, 7, buffer+1)
}

// stringify replaces objects and floating-point arguments by strings, from left to right (JLS 15.18.1).
// It also returns parameter types that the boot loader can name.
func stringify(b *body, parameters []*vm.Class) (operands []operand, erased string) {
	slot := 0
	for _, c := range parameters {
		o, descriptor := operand{c.Kind, slot}, objectType
		if c.IsPrimitive() || c == vm.StringClass {
			descriptor = c.Descriptor()
		}
		switch {
		case c == vm.StringClass:
			b.loadObject(slot)
			isString := b.jump(bytecode.Ifnonnull)
			b.pushString("null")
			b.store(classfile.Reference, slot)
			b.land(isString)
		case c.Kind == classfile.Reference || c.Kind.IsFloating():
			b.load(c.Kind, slot)
			if c.IsPrimitive() {
				b.call(bytecode.Invokestatic, stringName, "valueOf", "("+descriptor+")"+stringType)
			} else {
				b.call(bytecode.Invokestatic, helperName, "stringOf", "("+descriptor+")"+stringType)
			}
			o.kind = classfile.Reference
			b.store(o.kind, slot)
		}
		operands, erased, slot = append(operands, o), erased+descriptor, slot+c.Kind.Slots()
	}
	return operands, erased
}
