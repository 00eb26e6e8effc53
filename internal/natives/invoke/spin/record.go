package spin

import (
	"slices"
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
	"dewar/internal/natives/members"
	"dewar/internal/vm"
)

// recordMethod is ObjectMethods.bootstrap, for a record's own fields. java.lang.Record specifies the three methods.
func (s *site) recordMethod(g signature) *classwriter.Builder {
	record, names := s.takeClass(), s.takeString()
	var fields []*vm.Field
	for s.nextTag() == classfile.TagMethodHandle && !s.declined {
		kind, index := s.pool.MethodHandle(s.take(classfile.TagMethodHandle))
		if s.require(kind == classfile.RefGetField && s.pool.MemberRef(index).Class == record.Name) {
			f := s.t.ResolveField(s.caller, index)
			s.t.ResolveType(s.caller, f.Descriptor)
			s.require(f.Class == record && !f.Flags.IsStatic())
			fields = append(fields, f)
		}
	}
	if !s.require(record == s.caller && len(fields) < maxCases) {
		return nil
	}
	b := &body{class: newClass(record.Name + "$$Record")}
	labels := strings.FieldsFunc(names, func(r rune) bool { return r == ';' })
	switch {
	case s.Name == "equals" && g.is(primitive(classfile.Boolean), record, vm.ObjectClass):
		b.recordEquals(record, fields)
	case s.Name == "hashCode" && g.is(primitive(classfile.Int), record):
		b.recordHash(fields)
	case s.Name == "toString" && g.is(vm.StringClass, record) && len(labels) == len(fields) && strings.Join(labels, ";") == names:
		b.recordText(s.simpleName(), labels, fields)
	default:
		return nil
	}
	return b.finishAdapter(s.Descriptor, 5, 3)
}

// simpleName is Class.getSimpleName of the caller.
func (s *site) simpleName() string {
	members.DeclaringClass(s.t, s.caller) // for its errors
	if own := members.OwnEntry(s.caller); own.Inner != 0 && s.require(own.NameIndex != 0) {
		return s.pool.UTF8(own.NameIndex)
	}
	return s.caller.Name[strings.LastIndexByte(s.caller.Name, '/')+1:]
}

func (b *body) loadField(slot int, f *vm.Field) {
	b.loadObject(slot)
	b.field(bytecode.Getfield, f.Class.Name, f.Name, f.Descriptor)
}

// recordEquals compares the last field first, as the JDK does. Calls are made here, not in java.util.Objects,
// so that each has a profile of its own.
func (b *body) recordEquals(record *vm.Class, fields []*vm.Field) {
	const self, other, cast = 0, 1, 2
	b.loadObject(self)
	b.loadObject(other)
	same := b.jump(bytecode.IfAcmpeq)
	b.loadObject(other)
	b.withClass(bytecode.Instanceof, record.Name)
	unequal := []int{b.jump(bytecode.Ifeq)}
	b.loadObject(other)
	b.withClass(bytecode.Checkcast, record.Name)
	b.store(classfile.Reference, cast)
	for _, f := range slices.Backward(fields) {
		b.loadField(self, f)
		b.loadField(cast, f)
		switch kind := f.Kind(); kind {
		case classfile.Reference:
			identical := b.jump(bytecode.IfAcmpeq)
			b.loadField(self, f)
			unequal = append(unequal, b.jump(bytecode.Ifnull))
			b.loadField(self, f)
			b.loadField(cast, f)
			b.call(bytecode.Invokevirtual, objectName, "equals", "("+objectType+")Z")
			unequal = append(unequal, b.jump(bytecode.Ifeq))
			b.land(identical)
		case classfile.Float, classfile.Double:
			b.call(bytecode.Invokestatic, vm.WrapperName(kind), "compare", "("+f.Descriptor+f.Descriptor+")I")
			unequal = append(unequal, b.jump(bytecode.Ifne))
		case classfile.Long:
			b.op(bytecode.Lcmp)
			unequal = append(unequal, b.jump(bytecode.Ifne))
		default:
			unequal = append(unequal, b.jump(bytecode.IfIcmpne))
		}
	}
	b.land(same)
	b.op(bytecode.Iconst1, bytecode.Ireturn)
	b.land(unequal...)
	b.op(bytecode.Iconst0, bytecode.Ireturn)
}

func (b *body) recordHash(fields []*vm.Field) {
	b.op(bytecode.Iconst0)
	for _, f := range fields {
		b.pushInt(31)
		b.op(bytecode.Imul)
		b.loadField(0, f)
		if kind := f.Kind(); kind != classfile.Reference {
			b.call(bytecode.Invokestatic, vm.WrapperName(kind), "hashCode", "("+f.Descriptor+")I")
			b.op(bytecode.Iadd)
			continue
		}
		null := b.jump(bytecode.Ifnull)
		b.loadField(0, f)
		b.call(bytecode.Invokevirtual, objectName, "hashCode", "()I")
		b.op(bytecode.Iadd)
		b.land(null)
	}
	b.op(bytecode.Ireturn)
}

func (b *body) recordText(simpleName string, labels []string, fields []*vm.Field) {
	const builder = "java/lang/StringBuilder"
	add := func(descriptor string) {
		b.call(bytecode.Invokevirtual, builder, "append", "("+descriptor+")L"+builder+";")
	}
	b.allocate(builder)
	b.pushString(simpleName + "[")
	b.construct(builder, stringType)
	separator := ""
	for i, f := range fields {
		b.pushString(separator + labels[i] + "=")
		add(stringType)
		if b.loadField(0, f); f.Kind() == classfile.Reference {
			b.call(bytecode.Invokestatic, stringName, "valueOf", "("+objectType+")"+stringType)
		}
		add(operand{kind: f.Kind()}.descriptor())
		separator = ", "
	}
	b.pushInt(']')
	add("C")
	b.call(bytecode.Invokevirtual, builder, "toString", "()"+stringType)
	b.op(bytecode.Areturn)
}
