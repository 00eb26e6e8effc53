package spin

import (
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
	"dewar/internal/vm"
)

// The parameters of a pattern switch. It returns the first label from restart on that matches the selector.
const selector, restart = 0, 1

// A labelTest reads a label and emits its test. It returns the branches that are taken if that fails.
type labelTest func(b *body) (mismatches []int)

func (s *site) writeSwitch(g signature, test labelTest) *classwriter.Builder {
	count, integer := len(s.arguments), primitive(classfile.Int)
	if !s.require(len(g.parameters) == 2 && !g.parameters[selector].IsPrimitive() && g.is(integer, g.parameters[selector], integer) && count < maxCases) {
		return nil
	}
	b := &body{class: newClass(s.caller.Name + "$$TypeSwitch")}
	b.load(classfile.Int, restart)
	b.pushInt(count + 1)
	b.call(bytecode.Invokestatic, objectsName, "checkIndex", "(II)I")
	b.op(bytecode.Pop)
	b.loadObject(selector)
	present := b.jump(bytecode.Ifnonnull)
	b.pushInt(-1)
	b.op(bytecode.Ireturn)
	b.land(present)
	for i := 0; i < count && !s.declined; i++ {
		b.load(classfile.Int, restart)
		b.pushInt(i)
		passed := b.jump(bytecode.IfIcmpgt)
		mismatches := test(b)
		b.pushInt(i)
		b.op(bytecode.Ireturn)
		b.land(append(mismatches, passed)...)
	}
	b.pushInt(count)
	b.op(bytecode.Ireturn)
	return b.finishAdapter(s.Descriptor, 2, 2)
}

func (b *body) unlessInstance(class string) int {
	b.loadObject(selector)
	b.withClass(bytecode.Instanceof, class)
	return b.jump(bytecode.Ifeq)
}

func (s *site) typeSwitch(g signature) *classwriter.Builder {
	return s.writeSwitch(g, func(b *body) []int {
		switch s.nextTag() {
		case classfile.TagString:
			b.pushString(s.takeString())
			b.loadObject(selector)
			b.call(bytecode.Invokevirtual, stringName, "equals", "("+objectType+")Z")
			return []int{b.jump(bytecode.Ifeq)}
		case classfile.TagInteger:
			return b.unlessNumber(int(s.takeInt()))
		}
		return []int{b.unlessInstance(s.takeClass().Name)}
	})
}

func (b *body) unlessNumber(label int) []int {
	read := func(class string, kind classfile.Kind) {
		b.loadObject(selector)
		b.withClass(bytecode.Checkcast, class)
		b.unbox(class, kind)
	}
	noNumber := b.unlessInstance(numberName)
	read(numberName, classfile.Int)
	compare := b.jump(bytecode.Goto)
	b.land(noNumber)
	noCharacter := b.unlessInstance(vm.WrapperName(classfile.Char))
	read(vm.WrapperName(classfile.Char), classfile.Char)
	b.land(compare)
	b.pushInt(label)
	return []int{noCharacter, b.jump(bytecode.IfIcmpne)}
}

func (s *site) enumSwitch(g signature) *classwriter.Builder {
	return s.writeSwitch(g, func(b *body) []int {
		enum := g.parameters[selector]
		s.require(enum.Flags.Has(classfile.AccEnum) && enum.Super != nil && enum.Super.Name == "java/lang/Enum")
		if s.nextTag() == classfile.TagClass {
			s.require(s.takeClass() == enum)
			return nil
		}
		constant := enum.DeclaredField(s.takeString(), enum.Descriptor())
		if !s.require(constant != nil && constant.Flags.Has(classfile.AccEnum) && constant.Flags.IsStatic() && constant.Flags.IsPublic()) {
			return nil
		}
		b.loadObject(selector)
		b.field(bytecode.Getstatic, enum.Name, constant.Name, constant.Descriptor)
		return []int{b.jump(bytecode.IfAcmpne)}
	})
}
