package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
	"dewar/internal/jdk/jdktest"
)

// world answers from class files, and records what it was asked.
type world struct {
	self  *classfile.Class
	find  func(name string) *classfile.Class
	asked []string
}

type missingClass string

func (w *world) load(name string) *classfile.Class {
	if name == w.self.Name {
		return w.self
	}
	return w.find(name)
}

func (w *world) extends(class, super string) bool {
	return class == super || class != "" && w.extends(w.load(class).SuperName, super)
}

func (w *world) IsInterface(name string) bool {
	w.asked = append(w.asked, name+"?")
	return w.load(name).Flags.IsInterface()
}

func (w *world) IsSubclass(class, super string) bool {
	w.asked = append(w.asked, class+"<"+super)
	return w.extends(class, super)
}

func (w *world) IsProtectedAccess(class, name, descriptor string) bool {
	if class == "" || !w.extends(w.self.SuperName, class) {
		return false
	}
	c, foreign := w.load(class), classfile.PackageName(class) != classfile.PackageName(w.self.Name)
	if m := c.Method(name, descriptor); m != nil {
		return foreign && m.Flags.IsProtected()
	}
	if f := c.Field(name, descriptor); f != nil {
		return foreign && f.Flags.IsProtected()
	}
	return w.IsProtectedAccess(c.SuperName, name, descriptor)
}

// sample has A with subclasses B and C, an interface I, an exception E, and p/S with protected members.
func sample(name string) *classfile.Class {
	b := classtest.New(classfile.Java8)
	b.Name = name
	switch name {
	case classfile.ObjectName:
		b.Method(classfile.AccProtected|classfile.AccNative, "clone", "()Ljava/lang/Object;")
		object := b.Parse()
		object.SuperName = ""
		return object
	case "p/S":
		b.Field(classfile.AccProtected, "guarded", "I")
		b.Method(classfile.AccProtected, "<init>", "()V", b.Code(0, 1, "return"))
	case "B", "C":
		b.Super = "A"
	case "E":
		b.Super = "java/lang/Throwable"
	case "I", "java/lang/Runnable":
		b.Flags = classfile.AccInterface | classfile.AccAbstract
	case "Missing":
		panic(missingClass(name))
	}
	return b.Parse()
}

// verifyMethod verifies T, a subclass of p/S, with one instance method such as "f(I)V".
func verifyMethod(major int, method, source string) (*world, error) {
	b := classtest.New(major)
	b.Super, b.Interfaces = "p/S", []string{"java/lang/Runnable"}
	b.Field(0, "own", "I")
	name, descriptor, _ := strings.Cut(method, "(")
	b.Method(0, name, "("+descriptor, b.Code(4, 4, source))
	w := &world{self: b.Parse(), find: sample}
	return w, Class(w.self, w)
}

// A rule's complaint is empty if the code is legal.
type rule struct{ method, source, complaint string }

func (r rule) holdsFor(err error) bool {
	return err == nil && r.complaint == "" || err != nil && r.complaint != "" && strings.Contains(err.Error(), r.complaint)
}

func checkRules(t *testing.T, rules []rule, versions ...int) {
	t.Helper()
	for _, r := range rules {
		for _, major := range versions {
			_, err := verifyMethod(major, r.method, r.source)
			if !r.holdsFor(err) {
				t.Errorf("version %d, %s %s:\ngot %v\nwant %q", major, r.method, r.source, err, r.complaint)
			}
		}
	}
}

func TestOnlyOldClassesPassPrimitiveArraysAsAnyInterface(t *testing.T) {
	const method, source = "f([I)LI;", "aload_1 | areturn"
	checkRules(t, []rule{{method, source, ""}, {"f([I)LA;", source, "VerifyError"}, {"f([LA;)LI;", source, "VerifyError"}}, classfile.Java5, classfile.Java6)
	checkRules(t, []rule{{method, source, "VerifyError"}}, classfile.Java25)
}

func TestInferenceAloneRefuses(t *testing.T) {
	for source, complaint := range map[string]string{
		"new A | monitorenter | return":                               "uninitialized 0",
		"new A | dup | if_acmpeq a | a: .frame | return":              "uninitialized 0",
		"aload_0 | invokespecial java/lang/Runnable run ()V | return": "Bad invokespecial",
	} {
		checkRules(t, []rule{{"f()V", source, complaint}}, classfile.Java5)
		checkRules(t, []rule{{"f()V", source, ""}}, classfile.Java6, classfile.Java25)
	}
	checkRules(t, []rule{{"f()V", "invokestatic A m (" + strings.Repeat("I", 256) + ")V | return", "too many arguments"}}, classfile.Java5)
}

const callSuper = "aload_0 | invokespecial p/S <init> ()V"

func TestRulesOfBothVerifiers(t *testing.T) {
	checkRules(t, []rule{
		{"f()I", "dconst_1 | ldc s | bipush 9 | ireturn", ""},
		{"f()I", "fconst_1 | ireturn", "Type float (current frame, stack[0]) is not assignable to integer"},
		{"f()I", "aconst_null | areturn", "Bad return type"},
		{"f()I", "return", "expects a return value"},
		{"f()V", "iconst_0 | ireturn", "does not expect"},
		{"f()V", "pop | return", "underflow"},
		{"f()V", "lconst_0 | dup2 | dup2 | return", "overflow"},
		{"f()V", "nop", "falls through"},
		{"f()V", ".bytes 202", "Bad instruction"},
		{"f()V", ".bytes 167 0 1", "Illegal target"},
		{"f()V", ".bytes 18 99 177", "Illegal type at constant pool"},
		{"f()V", "iconst_0 | lookupswitch a 2 a 1 a | a: .frame T | return", "Bad lookupswitch"},
		{"f()V", "lconst_0 | lstore_3 | return", "Illegal local variable number"},
		{"f()V", "iload_1 | return", "Bad local variable type"},
		{"f(J)V", "iconst_0 | istore_2 | lload_1 | return", "Bad local variable type"},
		{"f(J)V", "iload_2 | return", "Bad local variable type"},

		{"f()V", "lconst_0 | iconst_0 | dup_x2 | pop | pop2 | return", ""},
		{"f()V", "lconst_0 | pop | return", "category1"},
		{"f()V", "lconst_0 | swap | return", "category1"},
		{"f()V", "lconst_0 | iconst_0 | dup_x1 | return", "category1"},
		{"f()V", "iconst_0 | lconst_0 | dup_x2 | return", "category1"},

		{"f([Z)I", "aload_1 | iconst_0 | baload | ireturn", ""},
		{"f([B)I", "aload_1 | iconst_0 | iaload | ireturn", "in iaload"},
		{"f(LAI;)I", "aload_1 | iconst_0 | iaload | ireturn", "in iaload"},
		{"f([[LB;)[LA;", "aload_1 | iconst_0 | aaload | areturn", ""},
		{"f()LB;", "aconst_null | iconst_0 | aaload | areturn", ""},
		{"f([I)[Ljava/lang/Object;", "aload_1 | areturn", "Bad return type"},
		{"f([I)Ljava/io/Serializable;", "aload_1 | areturn", ""},
		{"f()V", "iconst_0 | multianewarray [I 2 | return", "Illegal dimension"},
		{"f()V", "iconst_0 | newarray 3 | return", "Illegal primitive array"},

		{"f(LA;)LB;", "aload_1 | areturn", "Bad return type"},
		{"f(LA;)V", "aload_1 | invokeinterface I m ()V | return", ""},
		{"f(LA;)V", "aload_1 | athrow", "not assignable to 'java/lang/Throwable'"},
		{"f()V", "a: return | h: .frame / A | return | .catch a h h A", "Catch type"},
		{"f()V", "aload_0 | invokespecial A m ()V | return", "Bad invokespecial"},
		{"f()V", "aload_0 | invokespecial I m ()V | return", "not in a direct superinterface"},
		{"f()V", "return | .frame T | aload_0 | invokespecial A m ()V | return", "Bad invokespecial"},
		{"f(Lp/S;)V", "aload_1 | invokespecial p/S m ()V | return", "not assignable to 'T'"},

		{"f()LA;", "new A | dup | astore_1 | invokespecial A <init> ()V | aload_1 | areturn", ""},
		{"f()LA;", "new A | areturn", "uninitialized 0"},
		{"f()V", "new B | invokespecial A <init> ()V | return", "wrong <init>"},
		{"f()V", "aload_0 | invokespecial T <init> ()V | return", "when invoking <init>"},
		{"f()V", "invokestatic T <init> ()V | return", "internal method"},
		{"<init>()V", "aload_0 | iconst_0 | putfield T own I | " + callSuper + " | return", ""},
		{"<init>()V", "aload_0 | iconst_0 | putfield T guarded I | " + callSuper + " | return", "uninitializedThis"},
		{"<init>()V", "aconst_null | astore_0 | return", "must call super()"},
		{"<init>()V", "aload_0 | invokespecial A <init> ()V | return", "Bad <init> method call"},

		{"f()I", "aload_0 | getfield p/S guarded I | ireturn", ""},
		{"f(Lp/S;)I", "aload_1 | getfield p/S guarded I | ireturn", "protected"},
		{"f()V", "new p/S | invokespecial p/S <init> ()V | return", "protected"},
		{"f([I)V", "aload_1 | invokevirtual java/lang/Object clone ()Ljava/lang/Object; | return", ""},
		{"f(LA;)V", "aload_1 | invokevirtual java/lang/Object clone ()Ljava/lang/Object; | return", "protected"},
	}, classfile.Java5, classfile.Java6, classfile.Java25)
}

func TestStackMaps(t *testing.T) {
	checkRules(t, []rule{
		{"f(LB;J)LA;", "goto a | a: .frame top A J | aload_1 | areturn", ""},
		{"f()V", "n: new A | goto a | a: .frame / ^n | invokespecial A <init> ()V | return", ""},
		{"f()V", "goto a | a: return", "Expecting a stackmap frame at branch target 3"},
		{"f()V", "return | return", "Expecting a stack map frame"},
		{"f(F)V", "goto a | a: .frame T I | return", "Inconsistent stackmap frames at branch target 3"},
		{"f()V", "iconst_0 | .frame T | return", "stack size"},
		{"f()V", "iconst_0 | .frame / top | pop | return", "category1"},
		{"f()V", "n: nop | .frame ^n | return", "ClassFormatError: StackMapTable format error: bad offset"},
		{"f()V", "nop | .frame J J J | return", "ClassFormatError: StackMapTable format error: bad type array size"},
		{"f(I)V", "a: fconst_0 | fstore_1 | b: return | h: .frame T I / E | athrow | .catch a b h E", ""},
		{"f(I)V", "a: fconst_0 | fstore_1 | return | h: .frame T I / E | athrow | .catch a h h E", "exception handler 3"},
		{"<init>()V", "goto a | a: .frame | return", "flags are not assignable"},
		{"<init>()V", "a: " + callSuper + " | b: return | h: .frame uninit / E | athrow | .catch a b h E", "exception handler"},
		{"<init>()V", "aload_0 | goto a | a: .frame / uninit | invokespecial p/S <init> ()V | return", "flags are not assignable"},
		{"f()V", "jsr a | a: .frame | return", "Bad instruction"},
	}, classfile.Java25)
}

func TestInference(t *testing.T) {
	const either = "iload_1 | ifeq a | aload_2 | goto b | a: aload_3 | b: "
	checkRules(t, []rule{
		{"f(ILB;LC;)LA;", either + "areturn", ""},
		{"f(ILB;LC;)LB;", either + "areturn", "Bad return type"},
		{"f(I[LB;[LC;)LA;", either + "iconst_0 | aaload | areturn", ""},
		{"f(I[I[F)I", either + "iconst_0 | iaload | ireturn", "in iaload"},
		{"f(I[ILA;)LI;", either + "areturn", ""},
		{"f(I)V", "iload_1 | ifeq a | iconst_0 | a: return", "Inconsistent stack height"},
		{"f(I)V", "iconst_0 | iload_1 | ifeq a | i2f | a: return", "Mismatched stack types"},
		{"f(I)V", "a: iload_1 | i2f | fstore_1 | goto a", "Bad local variable type"},
		{"f()V", "return | iadd", ""},
		{"<init>(I)V", "iload_1 | ifeq a | " + callSuper + " | a: return", "must call super()"},

		{"f(I)LA;", "jsr s | iload_1 | pop | aconst_null | astore_1 | jsr s | aload_1 | areturn | s: astore_2 | ret 2", ""},
		{"f(I)I", "jsr s | iload_1 | ireturn | s: astore_2 | fconst_0 | fstore_1 | ret 2", "Bad local variable type"},
		{"f()V", "jsr s | return | s: astore_1 | jsr t | t: pop | ret 1", ""},
		{"f()V", "jsr s | ret 1 | s: astore_1 | ret 1", "Illegal return from subroutine"},
		{"f()V", "ret 1", "returnAddress"},
		{"f()V", "jsr s | return | s: astore_1 | jsr s | ret 1", "Recursive call"},
		{"f()V", "a: jsr s | s: pop | goto a", ""},
		{"f(I)V", "jsr s | return | s: astore_2 | iload_1 | ifeq a | ret 2 | a: ret 2", "Multiple returns"},
		{"f(J)J", "jsr s | lload_1 | lreturn | s: astore_2 | ret 2", "Bad local variable type"},
		{"f()V", "new A | jsr s | invokespecial A <init> ()V | return | s: astore_1 | ret 1", "when invoking <init>"},
		{"<init>()V", "aload_0 | astore_2 | jsr s | aload_2 | getfield T own I | return | s: astore_1 | " + callSuper + " | ret 1", ""},
		{"f()V", "jsr s | s: astore_1 | aload_1 | return", "Bad local variable type"},
		{"f()V", "goto a | s: astore_1 | ret 1 | a: jsr s", "falls through"},
	}, classfile.Java1, classfile.Java6)
}

func TestHandlerInsideInstruction(t *testing.T) {
	const source = "a: .bytes 16 | h: .bytes 0 | b: return | .catch a b h"
	checkRules(t, []rule{{"f()V", source, "VerifyError"}}, classfile.Java5)
	checkRules(t, []rule{{"f()V", source, "ClassFormatError: Illegal exception table"}}, classfile.Java25)
}

func TestSwitchPadding(t *testing.T) {
	const source = "iconst_0 | .bytes 171 0 1 0 0 0 11 0 0 0 0 | .frame T | return"
	checkRules(t, []rule{{"f()V", source, "Non zero padding"}}, classfile.Java5, classfile.Java6)
	checkRules(t, []rule{{"f()V", source, ""}}, classfile.Java7)
}

// finallyBlocks is what old compilers made of try { g(); } finally { inner }, with # in its labels and locals.
const finallyBlocks = `a#: invokestatic T g ()V | b#: jsr s# | goto z# | h#: astore 1# | jsr s# | aload 1# | athrow
	s#: astore 2# | inner | ret 2# | z#: | .catch a# b# h#
`

func TestManySubroutinesStayWithinTheBudget(t *testing.T) {
	nest := func(depth int, shape string) (source string) {
		for i := range depth {
			source = strings.Replace(strings.ReplaceAll(shape, "#", fmt.Sprintf("%03d", i)), "inner", source, 1)
		}
		return source
	}
	for name, c := range map[string]rule{
		"nested":                  {source: nest(255, finallyBlocks)},
		"left by exceptions":      {source: nest(60, "t#: | "+finallyBlocks+"goto e# | c#: pop | e#: | .catch t# c# c#\n")},
		"one after another":       {source: nest(700, "inner | "+strings.Replace(finallyBlocks, "inner", "nop", 1))},
		"nested beyond the limit": {source: nest(256, finallyBlocks), complaint: "nest more than 255 deep"},
	} {
		err := Class(classtest.StaticMethod("()V", 1, 2700, c.source+"return").Class(), credulous{})
		if !c.holdsFor(err) {
			t.Errorf("%s: got %v, want %q", name, err, c.complaint)
		}
	}
}

func TestAsksOnlyWhatNamesCannotDecide(t *testing.T) {
	for method, want := range map[string][]string{
		"f(LMissing;)LMissing;":            nil,
		"f([LMissing;)[Ljava/lang/Object;": nil,
		"f(LT;)Lp/S;":                      nil,
		"f(LMissing;)LI;":                  {"I?"},
		"f(LB;)LA;":                        {"A?", "B<A"},
	} {
		w, err := verifyMethod(classfile.Java25, method, "aload_1 | areturn | .frame | aconst_null | areturn")
		if err != nil || !slices.Equal(w.asked, want) {
			t.Errorf("%s: asked %q (%v), want %q", method, w.asked, err, want)
		}
	}
}

func TestHierarchyPanicsPassThrough(t *testing.T) {
	defer func() {
		if got := recover(); got != missingClass("Missing") {
			t.Errorf("recovered %v", got)
		}
	}()
	_, err := verifyMethod(classfile.Java6, "f(LA;)LMissing;", "aload_1 | areturn")
	t.Errorf("returned %v", err)
}

// library is jdktest.BaseModule with a loader's way of failing.
func library(t testing.TB) (find func(string) *classfile.Class, names []string) {
	read, names := jdktest.BaseModule(t)
	return func(name string) *classfile.Class {
		if class := read(name); class != nil {
			return class
		}
		panic(missingClass(name))
	}, names
}

func TestClassLibraryPassesBothVerifiers(t *testing.T) {
	find, names := library(t)
	for _, name := range names {
		class, err := classfile.Parse(find(name).Bytes, classfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, inferring := range []bool{false, true} {
			v := newVerifier(class.Name, class, &world{self: class, find: find})
			v.inferring = inferring
			if err := v.verifyMethods(); err != nil {
				t.Error(err)
			}
		}
	}
}
