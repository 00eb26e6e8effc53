package spin

import (
	"slices"
	"strconv"
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
	"dewar/internal/vm"
)

// lambda holds the arguments of LambdaMetafactory.
type lambda struct {
	*site
	factory      signature   // from the captured values to the interface
	methods      []signature // the interface's method, then its bridges
	dynamic      signature   // what their arguments must be
	interfaces   []*vm.Class
	serialisable bool

	// The implementation. Its signature has the receiver first, and a constructor returns its class.
	kind   classfile.RefKind
	named  *vm.Class
	method *vm.Method
	target signature
}

// The flags of altMetafactory.
const (
	flagSerialisable = 1 << iota
	flagMarkers
	flagBridges
)

var serialisable = vm.KnownClass{Name: "java/io/Serializable"}

func (s *site) plainLambda(factory signature) *classwriter.Builder {
	return s.readLambda(factory).write()
}

func (s *site) fullLambda(factory signature) *classwriter.Builder {
	l := s.readLambda(factory)
	flags := s.takeInt()
	list := func(flag int32, take func()) {
		if flags&flag != 0 {
			for count := s.takeInt(); count != 0 && s.require(count > 0); count-- {
				take()
			}
		}
	}
	list(flagMarkers, func() {
		if marker := s.takeClass(); !slices.Contains(l.interfaces, marker) {
			l.interfaces = append(l.interfaces, marker)
		}
	})
	list(flagBridges, func() { l.methods = append(l.methods, s.takeSignature()) })
	if l.serialisable = flags&flagSerialisable != 0; l.serialisable && !l.inheritsSerialisable() {
		l.interfaces = append(l.interfaces, serialisable.Get(s.t))
	}
	return l.write()
}

func (l *lambda) inheritsSerialisable() bool {
	return slices.ContainsFunc(l.interfaces, func(c *vm.Class) bool { return c.IsSubtypeOf(serialisable.Get(l.t)) })
}

func (s *site) readLambda(factory signature) *lambda {
	l := &lambda{site: s, factory: factory, methods: []signature{s.takeSignature()}, interfaces: []*vm.Class{factory.result}}
	if handle := s.take(classfile.TagMethodHandle); handle != 0 {
		l.readImplementation(s.pool.MethodHandle(handle))
	}
	l.dynamic = s.takeSignature()
	return l
}

func (l *lambda) readImplementation(kind classfile.RefKind, index int) {
	if !l.require(kind >= classfile.RefInvokeVirtual) {
		return
	}
	l.kind, l.target = kind, l.resolve(l.pool.Descriptor(index))
	l.method, l.named = l.t.ResolveMethod(l.caller, index)
	flags := l.method.Flags
	l.require(flags.IsStatic() == (kind == classfile.RefInvokeStatic) && !l.method.IsPolymorphic() && !l.named.IsArray())
	// A nestmate has the caller's access, except as a subclass.
	l.require(!flags.IsProtected() || l.method.Class.Package == l.caller.Package)
	l.require(kind != classfile.RefInvokeSpecial || flags.IsPrivate() && l.named == l.caller && l.method.Class == l.caller)
	if kind == classfile.RefNewInvokeSpecial {
		l.target.result = l.named
	} else if l.hasReceiver() {
		l.target.parameters = slices.Insert(l.target.parameters, 0, l.named)
	}
}

func (l *lambda) hasReceiver() bool { return !l.method.Flags.IsStatic() && !l.method.IsConstructor() }

// isValid checks the linkage invariants of LambdaMetafactory's specification, a little more strictly.
func (l *lambda) isValid() bool {
	captured, passed := l.factory.parameters, l.dynamic.parameters
	if !l.require(len(captured)+len(passed) == len(l.target.parameters) && l.slots() < maxSlots && !strings.ContainsAny(l.Name, "<>")) {
		return false
	}
	for i, given := range slices.Concat(captured, passed) {
		switch wanted := l.target.parameters[i]; {
		case i == 0 && l.hasReceiver():
			l.require(!given.IsPrimitive() && given.IsSubtypeOf(wanted))
		case i < len(captured):
			l.require(given == wanted)
		default:
			l.require(l.adapts(given, wanted, false))
		}
	}
	l.require(l.dynamic.result.Kind == classfile.Void || l.adapts(l.target.result, l.dynamic.result, true))
	for i, m := range l.methods {
		l.require(slices.EqualFunc(passed, m.parameters, specialises) && specialises(l.dynamic.result, m.result))
		l.require(!slices.ContainsFunc(l.methods[:i], func(other signature) bool { return other.descriptor == m.descriptor }))
	}
	for _, c := range l.interfaces {
		l.require(c.IsInterface() && c.File.PermittedSubclasses() == nil)
	}
	return !l.declined
}

func specialises(special, general *vm.Class) bool {
	return special == general || !special.IsPrimitive() && !general.IsPrimitive() && special.IsSubtypeOf(general)
}

// slots bounds the operands of a call of the implementation.
func (l *lambda) slots() int { return l.method.ArgSlots() + 3 }

func fieldName(i int) string { return "arg$" + strconv.Itoa(i+1) }

func (l *lambda) write() *classwriter.Builder {
	if l.declined || !l.isValid() {
		return nil
	}
	class := newClass(l.caller.Name + vm.Release.LambdaSuffix)
	for _, c := range l.interfaces {
		class.Interfaces = append(class.Interfaces, c.Name)
	}
	captures := l.Descriptor[1 : len(l.Descriptor)-len(classfile.ReturnType(l.Descriptor))-1]
	l.writeConstructor(&body{class: class}, captures)
	flags := classfile.AccPublic
	for _, m := range l.methods {
		l.writeForwarder(&body{class: class}, flags, m)
		flags |= classfile.AccBridge
	}
	if l.serialisable {
		l.writeReplacement(&body{class: class})
	} else if l.inheritsSerialisable() {
		refuseSerialisation(&body{class: class}, "writeObject", "(Ljava/io/ObjectOutputStream;)V")
		refuseSerialisation(&body{class: class}, "readObject", "(Ljava/io/ObjectInputStream;)V")
	}
	if captures == "" {
		return class
	}
	b, slot := &body{class: class}, 0
	b.allocate(class.Name)
	for _, c := range l.factory.parameters {
		b.load(c.Kind, slot)
		slot += c.Kind.Slots()
	}
	b.construct(class.Name, captures)
	b.op(bytecode.Areturn)
	return b.finishAdapter(l.Descriptor, slot+2, slot)
}

func (l *lambda) writeConstructor(b *body, captures string) {
	b.loadObject(0)
	b.construct(objectName, "")
	slot := 1
	for i, c := range l.factory.parameters {
		b.class.Field(classfile.AccPrivate|classfile.AccFinal, fieldName(i), c.Descriptor())
		b.loadObject(0)
		b.load(c.Kind, slot)
		b.field(bytecode.Putfield, b.class.Name, fieldName(i), c.Descriptor())
		slot += c.Kind.Slots()
	}
	b.op(bytecode.Return)
	b.finish(classfile.AccPrivate, classfile.ConstructorName, "("+captures+")V", 3, slot)
}

func (l *lambda) loadCaptured(b *body, i int) {
	b.loadObject(0)
	b.field(bytecode.Getfield, b.class.Name, fieldName(i), l.factory.parameters[i].Descriptor())
}

func (l *lambda) writeForwarder(b *body, flags classfile.Flags, m signature) {
	if l.method.IsConstructor() {
		b.allocate(l.named.Name)
	}
	for i := range l.factory.parameters {
		l.loadCaptured(b, i)
	}
	slot := 1
	for i, c := range m.parameters {
		b.load(c.Kind, slot)
		b.convert(c, l.dynamic.parameters[i])
		b.convert(l.dynamic.parameters[i], l.target.parameters[len(l.factory.parameters)+i])
		slot += c.Kind.Slots()
	}
	b.callMethod(l.named, l.method)
	switch result := l.target.result; {
	case m.result.Kind != classfile.Void:
		b.convert(result, m.result)
	case result.Kind.Slots() == 1:
		b.op(bytecode.Pop)
	case result.Kind.Slots() == 2:
		b.op(bytecode.Pop2)
	}
	b.leave(m.result.Kind)
	b.finish(flags, l.Name, m.descriptor, l.slots(), slot)
}

// serialisedKind is the reference kind that MethodHandleInfo reports, which $deserializeLambda$ compares.
func (l *lambda) serialisedKind() classfile.RefKind {
	if l.kind == classfile.RefInvokeInterface && !l.method.Class.IsInterface() {
		return classfile.RefInvokeVirtual
	}
	return l.kind
}

func (l *lambda) writeReplacement(b *body) {
	const form = "java/lang/invoke/SerializedLambda"
	b.allocate(form)
	b.withClass(bytecode.LdcW, l.caller.Name)
	for _, text := range []string{l.factory.result.Name, l.Name, l.methods[0].descriptor} {
		b.pushString(text)
	}
	b.pushInt(int(l.serialisedKind()))
	for _, text := range []string{l.method.Class.Name, l.method.Name, l.method.Descriptor, l.dynamic.descriptor} {
		b.pushString(text)
	}
	b.pushInt(len(l.factory.parameters))
	b.withClass(bytecode.Anewarray, objectName)
	for i, c := range l.factory.parameters {
		b.op(bytecode.Dup)
		b.pushInt(i)
		l.loadCaptured(b, i)
		b.box(c.Kind)
		b.op(bytecode.Aastore)
	}
	b.construct(form, "Ljava/lang/Class;"+strings.Repeat(stringType, 3)+"I"+strings.Repeat(stringType, 4)+"["+objectType)
	b.op(bytecode.Areturn)
	b.finish(classfile.AccPrivate|classfile.AccFinal, "writeReplace", "()"+objectType, 16, 1)
}

func refuseSerialisation(b *body, name, descriptor string) {
	const exception = "java/io/NotSerializableException"
	b.allocate(exception)
	b.pushString("Non-serializable lambda")
	b.construct(exception, stringType)
	b.op(bytecode.Athrow)
	b.finish(classfile.AccPrivate|classfile.AccFinal, name, descriptor, 3, 2)
}
