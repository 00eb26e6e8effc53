package verify

// These check that no class file causes a Go panic, and that what is accepted is safe for the analyses that trust it.

import (
	"slices"
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/classtest"
	"dewar/internal/bytecode/flow"
	"dewar/internal/bytecode/npe"
	"dewar/internal/bytecode/revision"
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
)

const seedDescriptor, seedSlots = "(I[LA;J)LA;", 8

// seedMethods are legal as instance methods with the seedDescriptor, in the newest version or else in an old one.
var seedMethods = []string{
	"a: aload_2 | iload_1 | aaload | b: areturn | h: .frame / E | athrow | .catch a b h E",
	"a: .frame T I [LA; J | iinc 1 -1 | lload_3 | dup2 | lmul | lstore_3 | iload_1 | ifgt a | aconst_null | areturn",
	"n: new A | dup | astore 5 | goto a | a: .frame T I top J ^n / ^n | invokespecial A <init> ()V | aload 5 | areturn",
	"iload_1 | tableswitch a 0 a 1 b | a: .frame T I | iload_1 | lookupswitch b 7 a | b: .frame T | ldc text | checkcast A | areturn",
	"aload_0 | monitorenter | aload_0 | dup | getfield T x I | putfield T x I | aload_0 | monitorexit | getstatic A a LA; | areturn",
	"aload_0 | ldc2_w 5 | invokeinterface I m (J)I | newarray 10 | arraylength | dup | multianewarray [[I 2 | invokestatic A f ([[I)LA; | areturn",
	"a: jsr s | aload_2 | astore_1 | jsr s | b: aconst_null | areturn | h: athrow | s: astore 5 | jsr t | ret 5 | t: astore 6 | ret 6 | .catch a b h",
}

// FuzzClass changes whole files, which mostly tries the format checks.
func FuzzClass(f *testing.F) {
	u2 := classtest.U2
	for i, source := range seedMethods {
		b := classtest.New([]int{classfile.Java25, classfile.Java6}[i/(len(seedMethods)-1)])
		b.Method(0, "f", seedDescriptor, b.Code(seedSlots, seedSlots, source))
		f.Add(b.Bytes())
	}
	b := classtest.New(classfile.Java25)
	name, class, plain := b.UTF8("v"), b.Class("A"), b.UTF8("I")
	variable := u2(1, 0, 1, name, plain, 0)
	b.Field(classfile.AccStatic, "v", "J", b.Attribute("ConstantValue", u2(b.Entry(classfile.TagLong, u2(0, 0, 0, 1)))),
		b.Attribute("RuntimeVisibleAnnotations", slices.Concat(u2(1, name, 1, name), []byte{'['}, u2(1), []byte{'@'}, u2(name, 0))))
	b.Method(0, "f", "()V", b.Attribute("Exceptions", u2(1, class)), b.Attribute("MethodParameters", []byte{0}), b.Code(0, 1, "return",
		b.Attribute("LineNumberTable", u2(1, 0, 1)), b.Attribute("LocalVariableTable", variable), b.Attribute("LocalVariableTypeTable", variable)))
	f.Add(b.Bytes())
	handle := b.Entry(classfile.TagMethodHandle, append([]byte{byte(classfile.RefInvokeStatic)}, u2(b.Ref(classfile.TagMethodref, "A", "f", "()V"))...))
	b.AddAttribute("BootstrapMethods", u2(1, handle, 1, b.Entry(classfile.TagDynamic, u2(0, b.NameAndType("v", "I")))))
	b.AddAttribute("InnerClasses", u2(1, class, 0, name, 0))
	b.AddAttribute("EnclosingMethod", u2(class, 0))
	b.AddAttribute("NestMembers", u2(1, class))
	b.AddAttribute("PermittedSubclasses", u2(1, class))
	b.AddAttribute("Record", append(u2(1, name, plain, 1), b.Attribute("Signature", u2(name))...))
	f.Add(b.Bytes())
	f.Fuzz(checkClass)
}

// FuzzCode changes one method's code, handlers and stack maps in a sound file, so that each input reaches a verifier.
func FuzzCode(f *testing.F) {
	shared := classtest.New(classfile.Java6) // type checking, and then inference
	for _, source := range seedMethods {
		shared.Method(0, "f", seedDescriptor, shared.Code(seedSlots, seedSlots, source))
	}
	seeds, err := classfile.Parse(shared.Bytes(), classfile.Options{Trusted: true})
	if err != nil {
		f.Fatal(err)
	}
	for _, m := range seeds.Methods {
		var handlers []byte
		for _, h := range m.Code().Handlers() {
			handlers = append(handlers, classtest.U2(h.Start, h.End, h.Target, h.CatchType)...)
		}
		f.Add(m.Code().Bytes, handlers, m.Code().StackMapTable(), false)
	}
	const handlerBytes, headerBytes = 8, 8 // the header has no interfaces
	start := seeds.Bytes[:seeds.Pool.Index()[seeds.Pool.Len()]+headerBytes]
	constructor := shared.UTF8(classfile.ConstructorName)
	f.Fuzz(func(t *testing.T, code, handlers, stackMaps []byte, isConstructor bool) {
		name, descriptor, count := shared.UTF8("f"), shared.UTF8(seedDescriptor), len(handlers)/handlerBytes
		if isConstructor {
			name, descriptor = constructor, shared.UTF8("()V")
		}
		body := slices.Concat(classtest.U2(seedSlots, seedSlots), classwriter.U4(len(code)), code,
			classtest.U2(count), handlers[:count*handlerBytes], classtest.U2(1), shared.Attribute("StackMapTable", stackMaps))
		checkClass(t, slices.Concat(start, classtest.U2(0, 1, 0, name, descriptor, 1), shared.Attribute("Code", body), classtest.U2(0)))
	})
}

func checkClass(t *testing.T, data []byte) {
	const manyLocals = 1000 // they only take time
	class, err := classfile.Parse(data, classfile.Options{})
	if err != nil || slices.ContainsFunc(class.Methods, func(m classfile.Method) bool { return m.Code().MaxLocals > manyLocals }) {
		return
	}
	_, _, _ = slices.Collect(class.InnerClasses), class.SourceFile(), class.HasAnnotation(classfile.Hidden)
	for _, field := range class.Fields {
		_, _ = field.ConstantValue(), field.HasAnnotation(classfile.Stable)
	}
	if obstacle := revision.Obstacle(class, class); obstacle != "" {
		t.Errorf("the class cannot replace itself: %s", obstacle)
	}
	if Class(class, credulous{}) != nil {
		return
	}
	for i := range class.Methods {
		if m := &class.Methods[i]; m.HasCode() {
			checkAnalyses(t, m)
		}
	}
}

func checkAnalyses(t *testing.T, m *classfile.Method) {
	frames, code := flow.NewFrames(m), m.Code()
	var slots []flow.Slot
	for in := range bytecode.All(code.Bytes) {
		if slots = frames.At(in.BCI, nil, slots); slots == nil {
			continue
		}
		if len(slots) > code.MaxLocals+code.MaxStack {
			t.Errorf("%v has %d slots at %d", m, len(slots), in.BCI)
		}
		// A collector would have missed a reference that the frames do not show.
		if in.Op.Has(bytecode.LoadsLocal) && in.Op != bytecode.Ret && (slots[in.Index].Kind() != in.Op.Kind() || !frames.LiveAt(in.BCI).Has(in.Index)) {
			t.Errorf("the load at %d finds %q, or a dead local:\n%s", in.BCI, slots[in.Index].Kind(), bytecode.Disassemble(m))
		}
		if in.Op.Has(bytecode.CanThrow) {
			npe.Message(m, in.BCI)
		}
	}
	frames.BalancesMonitors()
	if !revision.SameBody(m, m) {
		t.Errorf("%v differs from itself", m)
	}
}

type credulous struct{}

func (credulous) IsInterface(string) bool               { return false }
func (credulous) IsSubclass(_, _ string) bool           { return true }
func (credulous) IsProtectedAccess(_, _, _ string) bool { return false }

func TestSeedsAreLegal(t *testing.T) {
	for _, source := range seedMethods {
		b := classtest.New(classfile.Java6)
		b.Method(0, "f", seedDescriptor, b.Code(seedSlots, seedSlots, source))
		if err := Class(b.Parse(), credulous{}); err != nil {
			t.Error(err)
		}
	}
}
