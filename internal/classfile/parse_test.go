package classfile_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dewar/internal/bytecode/classtest"
	cf "dewar/internal/classfile"
)

var u2 = classtest.U2

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantError(t *testing.T, data []byte, class, message string) {
	t.Helper()
	_, err := cf.Parse(data, cf.Options{Name: "T"})
	var fault *cf.Error
	if !errors.As(err, &fault) || fault.Class != class || !strings.Contains(fault.Message, message) {
		t.Errorf("got %v, want %s: %s", err, class, message)
	}
}

func TestPool(t *testing.T) {
	b := classtest.New(cf.Java25)
	long, float := b.Entry(cf.TagLong, u2(-1, -1, -1, -2)), b.Entry(cf.TagFloat, u2(0xff80, 0))
	ref := b.Ref(cf.TagMethodref, "a/B", "m", "()V")
	handle := b.Entry(cf.TagMethodHandle, append([]byte{byte(cf.RefInvokeStatic)}, u2(ref)...))
	dynamic := b.Entry(cf.TagDynamic, u2(1, b.NameAndType("c", "J")))
	b.AddAttribute("BootstrapMethods", u2(2, handle, 1, long, handle, 2, float, long))
	c := b.Parse()
	equal(t, c.Pool.Long(long), -2)
	equal(t, c.Pool.Float(float), float32(math.Inf(-1)))
	equal(t, c.Pool.MemberRef(ref), cf.MemberRef{ClassIndex: b.Class("a/B"), Class: "a/B", Name: "m", Descriptor: "()V"})
	equal(t, c.Pool.DynamicRef(dynamic), cf.DynamicRef{Bootstrap: 1, Name: "c", Descriptor: "J"})
	equal(t, c.Pool.ConstantKind(dynamic), cf.Long)
	equal(t, c.BootstrapMethod(1), cf.BootstrapMethod{Handle: handle, Arguments: []int{float, long}})
	for _, index := range []int{-1, 0, long + 1, c.Pool.Len()} {
		equal(t, c.Pool.Tag(index), cf.TagInvalid)
	}
}

// richClass uses most attributes.
func richClass() *classtest.Builder {
	b := classtest.New(cf.Java25)
	b.Interfaces = []string{"I"}
	name := b.UTF8("v")
	annotations := slices.Concat(u2(2, b.UTF8("LA;"), 1, name), []byte{'['}, u2(2),
		[]byte{'e'}, u2(name, name), []byte{'@'}, u2(name, 0), u2(b.UTF8(cf.Stable), 0))
	b.Field(cf.AccStatic, "x", "I", b.Attribute("ConstantValue", u2(b.Entry(cf.TagInteger, u2(0, 7)))),
		b.Attribute("RuntimeVisibleAnnotations", annotations), b.Attribute("Synthetic", nil))
	code := b.Code(1, 3, "a: nop | nop | nop | h: return | .catch a h h E",
		b.Attribute("LineNumberTable", u2(1, 3, 30)), b.Attribute("LineNumberTable", u2(1, 1, 10)))
	b.Method(0, "m", "(J)V", code, b.Attribute("Exceptions", u2(1, b.Class("E"))),
		b.Attribute("MethodParameters", append([]byte{1}, u2(name, int(cf.AccFinal))...)))
	b.AddAttribute("SourceFile", u2(b.UTF8("T.java")))
	b.AddAttribute("NestHost", u2(b.Class("O")))
	b.AddAttribute("InnerClasses", u2(1, b.Class("T"), b.Class("O"), name, int(cf.AccStatic)))
	b.AddAttribute("Record", slices.Concat(u2(2, name, b.UTF8("I"), 1), b.Attribute("Signature", u2(b.UTF8("TX;"))),
		u2(b.UTF8("w"), b.UTF8("J"), 0)))
	return b
}

func TestAttributes(t *testing.T) {
	b := richClass()
	c := b.Parse()
	field, method := c.Field("x", "I"), c.Method("m", "(J)V")
	code := method.Code()
	equal(t, c.Interfaces, []string{"I"})
	equal(t, c.SourceFile(), "T.java")
	equal(t, c.NestHost(), b.Class("O"))
	equal(t, c.PermittedSubclasses(), nil)
	equal(t, slices.Collect(c.InnerClasses), []cf.InnerClass{{Inner: b.Class("T"), Outer: b.Class("O"), NameIndex: b.UTF8("v"), Flags: cf.AccStatic}})
	equal(t, c.RecordComponents()[0].Signature(), "TX;")
	equal(t, c.RecordComponents()[1].Name, "w")
	equal(t, field.Flags, cf.AccStatic|cf.AccSynthetic)
	equal(t, c.Pool.Int(field.ConstantValue()), 7)
	equal(t, slices.Collect(field.AnnotationTypes()), []string{"LA;", cf.Stable})
	equal(t, []bool{field.HasAnnotation(cf.Stable), method.HasAnnotation(cf.Stable)}, []bool{true, false})
	equal(t, method.ArgSlots(), 3)
	equal(t, method.Exceptions(), []int{b.Class("E")})
	equal(t, method.Parameters(), []cf.Parameter{{NameIndex: b.UTF8("v"), Flags: cf.AccFinal}})
	equal(t, code.Handlers(), []cf.Handler{{Start: 0, End: 3, Target: 3, CatchType: b.Class("E")}})
	equal(t, []int{code.Line(0), code.Line(1), code.Line(2), code.Line(3)}, []int{-1, 10, 10, 30})

	b.Major = cf.Java8 // before nests and records, these names mean nothing
	equal(t, b.Parse().NestHost(), 0)
	equal(t, b.Parse().RecordComponents(), nil)
}

func TestVersions(t *testing.T) {
	for version, message := range map[[2]int]string{
		{44, 0}: "invalid major", {70, 0}: "more recent version", {69, 3}: "non-zero minor",
		{68, cf.PreviewMinor}: "preview features that are unsupported", {69, cf.PreviewMinor}: "--enable-preview",
	} {
		b := classtest.New(version[0])
		b.Minor = version[1]
		wantError(t, b.Bytes(), cf.UnsupportedClassVersionError, message)
	}
	b := classtest.New(cf.Java25)
	b.Minor = cf.PreviewMinor
	_, err := cf.Parse(b.Bytes(), cf.Options{EnablePreview: true})
	equal(t, err, nil)
}

// withVariables adds a method whose two tables of local variables have a row for each letter.
func withVariables(b *classtest.Builder, plain, generic string) {
	table := func(attribute, names string) []byte {
		body := u2(len(names))
		for _, name := range names {
			body = append(body, u2(0, 1, b.UTF8(string(name)), b.UTF8("I"), 0)...)
		}
		return b.Attribute(attribute, body)
	}
	b.Method(0, "m", "()V", b.Code(0, 1, "return", table("LocalVariableTable", plain), table("LocalVariableTypeTable", generic)))
}

func TestAttributesOutOfPlaceAreIgnored(t *testing.T) {
	b := classtest.New(cf.Java25)
	withVariables(b, "", "a")
	annotations := b.Attribute("RuntimeVisibleTypeAnnotations", u2(0))
	b.Method(0, "n", "()V", b.Code(0, 1, "return", b.Attribute("Signature", nil), annotations, annotations))
	b.AddAttribute("Record", append(u2(1, b.UTF8("a"), b.UTF8("I"), 1), b.Attribute("Deprecated", u2(1))...))
	_, err := cf.Parse(b.Bytes(), cf.Options{})
	equal(t, err, nil)
}

func TestUnverifiedClassesMayRepeatRows(t *testing.T) {
	b := classtest.New(cf.Java25)
	withVariables(b, "aa", "b")
	_, err := cf.Parse(b.Bytes(), cf.Options{Unverified: true})
	equal(t, err, nil)
}

func TestFormatChecks(t *testing.T) {
	type builder = classtest.Builder
	for message, damage := range map[string]func(b *builder){
		"Unknown constant tag 99 in class file T":               func(b *builder) { b.Entry(99, u2(0)) },
		"Illegal UTF8 string":                                   func(b *builder) { b.UTF8("a\x00") },
		`Illegal class name "a.b"`:                              func(b *builder) { b.Class("a.b") },
		"Invalid constant pool index 9":                         func(b *builder) { b.Entry(cf.TagString, u2(9)) },
		"does not support constant tag":                         func(b *builder) { b.Major = cf.Java6; b.Entry(cf.TagMethodType, u2(b.UTF8("()V"))) },
		`illegal signature "()V"`:                               func(b *builder) { b.Ref(cf.TagFieldref, "A", "x", "()V") },
		`illegal signature "()I"`:                               func(b *builder) { b.Ref(cf.TagMethodref, "A", "<init>", "()I") },
		"Bad method handle kind":                                func(b *builder) { b.Entry(cf.TagMethodHandle, []byte{10, 0, 1}) },
		"Missing BootstrapMethods":                              func(b *builder) { b.Entry(cf.TagInvokeDynamic, u2(0, b.NameAndType("m", "()V"))) },
		"Illegal class modifiers":                               func(b *builder) { b.Flags = cf.AccFinal | cf.AccAbstract },
		"Bad superclass name":                                   func(b *builder) { b.Super = "[I" },
		"cannot implement an interface":                         func(b *builder) { b.Name, b.Interfaces = cf.ObjectName, []string{"I"} },
		"Duplicate interface":                                   func(b *builder) { b.Interfaces = []string{"I", "I"} },
		"Duplicate field":                                       func(b *builder) { b.Field(0, "x", "I"); b.Field(0, "x", "I") },
		"Illegal field modifiers":                               func(b *builder) { b.Field(cf.AccFinal|cf.AccVolatile, "x", "I") },
		"Inconsistent constant value":                           func(b *builder) { b.Field(cf.AccStatic, "x", "I", b.Attribute("ConstantValue", u2(1))) },
		"has illegal modifiers: 0x402":                          func(b *builder) { b.Method(cf.AccAbstract|cf.AccPrivate, "m", "()V") },
		"Too many arguments":                                    func(b *builder) { b.Method(cf.AccNative, "m", "("+strings.Repeat("J", 127)+"I)V") },
		"<clinit> is not static":                                func(b *builder) { b.Method(0, "<clinit>", "()V") },
		"Absent Code":                                           func(b *builder) { b.Method(0, "m", "()V") },
		"Code attribute in native":                              func(b *builder) { b.Method(cf.AccNative, "m", "()V", b.Code(0, 1, "return")) },
		"Invalid method Code length 0":                          func(b *builder) { b.Method(0, "m", "()V", b.Code(0, 1, "")) },
		"Arguments can't fit":                                   func(b *builder) { b.Method(0, "m", "()V", b.Code(0, 0, "return")) },
		"Illegal exception table":                               func(b *builder) { b.Method(0, "m", "()V", b.Code(0, 1, "a: return | .catch a a a")) },
		"Duplicated LocalVariableTable attribute entry for 'a'": func(b *builder) { withVariables(b, "aba", "") },
		"Duplicated LocalVariableTypeTable":                     func(b *builder) { withVariables(b, "a", "aa") },
		"LVTT entry for 'c' does not match":                     func(b *builder) { withVariables(b, "ab", "bc") },
		"Duplicate entry in InnerClasses":                       func(b *builder) { b.AddAttribute("InnerClasses", u2(2, b.Class("A"), 0, 0, 8, b.Class("A"), 0, 0, 8)) },
		"Wrong SourceFile":                                      func(b *builder) { b.AddAttribute("SourceFile", nil) },
		"Multiple NestMembers":                                  func(b *builder) { b.AddAttribute("NestMembers", u2(0)); b.AddAttribute("NestMembers", u2(0)) },
	} {
		b := classtest.New(cf.Java25)
		damage(b)
		wantError(t, b.Bytes(), cf.ClassFormatError, message)
	}
	module := classtest.New(cf.Java25)
	module.Flags = cf.AccModule
	wantError(t, module.Bytes(), cf.NoClassDefFoundError, "ACC_MODULE")
	module.Flags = cf.AccPublic
	module.AddAttribute("InnerClasses", u2(1, module.Class("A"), 0, 0, int(cf.AccModule)))
	wantError(t, module.Bytes(), cf.NoClassDefFoundError, "ACC_MODULE")
}

func TestTrustedClassesSkipChecks(t *testing.T) {
	b := classtest.New(cf.Java25)
	b.Class("a.b")
	_, err := cf.Parse(b.Bytes(), cf.Options{Trusted: true})
	equal(t, err, nil)
}

func TestWrongLength(t *testing.T) {
	data := richClass().Bytes()
	for n := range data {
		wantError(t, data[:n], cf.ClassFormatError, "Truncated class file")
	}
	wantError(t, append(data, 0), cf.ClassFormatError, "Extra bytes at the end of class file T")
	wantError(t, data[1:], cf.ClassFormatError, "Incompatible magic value")
}

// Whatever passes the checks can be read without a panic.
func TestEveryFlippedBit(t *testing.T) {
	good, rejected := richClass().Bytes(), 0
	for bit := range 8 * len(good) {
		data := slices.Clone(good)
		data[bit/8] ^= 1 << (bit % 8)
		c, err := cf.Parse(data, cf.Options{})
		if err != nil {
			rejected++
			continue
		}
		_, _, _, _ = slices.Collect(c.InnerClasses), c.RecordComponents(), c.SourceFile(), c.NestHost()
		for _, f := range c.Fields {
			_, _ = f.HasAnnotation(cf.Hidden), f.ConstantValue()
		}
		for _, m := range c.Methods {
			_, _, _, _ = m.Exceptions(), m.Parameters(), m.Code().Handlers(), m.Code().Line(2)
		}
	}
	if rejected == 0 {
		t.Error("no damage was noticed")
	}
}
