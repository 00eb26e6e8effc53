package test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
)

// limitMiB is what a VM may take to run or refuse any of these.
const limitMiB = 700

const publicStatic = classfile.AccPublic | classfile.AccStatic

// An extreme is a set of classes at or past a limit. The class T has a static method run.
type extreme struct {
	name, want string
	classes    func() []*classtest.Builder
}

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

func runs(major, stack, locals int, source string) *classtest.Builder {
	b := classtest.New(major)
	b.Method(publicStatic, "run", "()V", b.Code(stack, locals, source))
	return b
}

func oneMethod(major, stack, locals int, source string) func() []*classtest.Builder {
	return func() []*classtest.Builder { return []*classtest.Builder{runs(major, stack, locals, source)} }
}

// hierarchy has T test an object against the last of n types, which shape fills in.
func hierarchy(n int, shape func(b *classtest.Builder, i int)) func() []*classtest.Builder {
	return func() []*classtest.Builder {
		all := []*classtest.Builder{runs(classfile.Java8, 1, 0, fmt.Sprintf("ldc text | instanceof C%d | return", n-1))}
		for i := range n {
			b := classtest.New(classfile.Java8)
			b.Name = fmt.Sprint("C", i)
			shape(b, i)
			all = append(all, b)
		}
		return all
	}
}

func extendsPrevious(b *classtest.Builder, i int) {
	if i > 0 {
		b.Super = fmt.Sprint("C", i-1)
	}
}

// ladder makes a class whose interfaces can be reached by exponentially many paths.
func ladder(n int) func() []*classtest.Builder {
	return func() []*classtest.Builder {
		all := hierarchy(n, func(b *classtest.Builder, i int) {
			b.Flags |= classfile.AccInterface | classfile.AccAbstract
			for parent := max(0, i-2); parent < i; parent++ {
				b.Interfaces = append(b.Interfaces, fmt.Sprint("C", parent))
			}
			b.Method(classfile.AccPublic, fmt.Sprint("m", i), "()V", b.Code(0, 1, "return"))
		})()
		all[0] = runs(classfile.Java8, 1, 0, "getstatic T missing I | return")
		all[0].Interfaces = []string{fmt.Sprint("C", n-1)}
		return all
	}
}

func manyMembers() []*classtest.Builder {
	b := runs(classfile.Java8, 2, 0, "new T | dup | invokespecial T <init> ()V | invokevirtual T m29999 ()V | return")
	b.Method(classfile.AccPublic, "<init>", "()V", b.Code(1, 1, "aload_0 | invokespecial java/lang/Object <init> ()V | return"))
	body := b.Code(0, 1, "return")
	for i := range 30000 {
		b.Method(classfile.AccPublic, fmt.Sprint("m", i), "()V", body)
		b.Field(classfile.AccPublic, fmt.Sprint("f", i), []string{"J", "LT;"}[i%2])
	}
	return []*classtest.Builder{b}
}

// nestedConstants has each dynamic constant be the argument of the next.
func nestedConstants() []*classtest.Builder {
	const depth, invokeStatic, wideLdc = 30000, 6, 19
	b := classtest.New(classfile.Java17)
	cast := b.Ref(classfile.TagMethodref, "java/lang/invoke/ConstantBootstraps", "explicitCast",
		"(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object;")
	handle := b.Entry(classfile.TagMethodHandle, append([]byte{invokeStatic}, classtest.U2(cast)...))
	constant := b.Class("T")
	var methods [][]byte
	for i := range depth {
		methods = append(methods, classtest.U2(handle, 1, constant))
		constant = b.Entry(classfile.TagDynamic, classtest.U2(i, b.NameAndType("c", "Ljava/lang/Object;")))
	}
	b.AddAttribute("BootstrapMethods", classwriter.Table(methods))
	b.Method(publicStatic, "run", "()V", b.Code(1, 0, fmt.Sprintf(".bytes %d %d %d | return", wideLdc, constant>>8, constant&0xff)))
	return []*classtest.Builder{b}
}

// nestedFinally is what old compilers made of try statements, each in the finally block of the last.
func nestedFinally(depth int) (source string) {
	for i := range depth {
		source = fmt.Sprintf(`a%[1]d: nop | b%[1]d: jsr s%[1]d | goto z%[1]d | h%[1]d: astore %[1]d | jsr s%[1]d | aload %[1]d | athrow
			s%[1]d: astore 1%03[1]d | %[2]s | ret 1%03[1]d | z%[1]d: | .catch a%[1]d b%[1]d h%[1]d |`, i, source)
	}
	return source
}

func nestedAnnotations() []*classtest.Builder {
	b := runs(classfile.Java8, 0, 0, "return")
	arrays := slices.Repeat([]byte{'[', 0, 1}, 10_000_000)
	b.AddAttribute("RuntimeVisibleAnnotations", slices.Concat(classtest.U2(1, b.UTF8("LA;"), 1, b.UTF8("value")), arrays, []byte{'[', 0, 0}))
	return []*classtest.Builder{b}
}

const tooComplex = "java.lang.VerifyError: too complex"

var extremes = []extreme{
	{"many locals and frames", tooComplex, oneMethod(classfile.Java8, 1, 65535, repeat(20000, "goto l# | l#: | .frame\n")+"return")},
	{"many locals and blocks", tooComplex, oneMethod(classfile.Java5, 1, 65535, repeat(20000, "goto l# | l#:\n")+"return")},
	{"deep stack and many blocks", tooComplex, oneMethod(classfile.Java5, 30000, 0, repeat(30000, "iconst_0\n")+repeat(11000, "goto l# | l#:\n")+"return")},
	{"many wide handlers", tooComplex, oneMethod(classfile.Java5, 1, 0,
		"a:\n"+repeat(20000, "goto l# | l#:\n")+"b: return | h: athrow\n"+repeat(60000, ".catch a b h\n"))},
	{"many wide handlers and stores", tooComplex, oneMethod(classfile.Java8, 1, 1,
		"a:\n"+repeat(30000, "iconst_0 | istore_0\n")+"b: return | h: | .frame / java/lang/Throwable | athrow\n"+repeat(60000, ".catch a b h\n"))},
	{"many subroutines", tooComplex, oneMethod(classfile.Java5, 1, 1,
		repeat(5000, "jsr s#\n")+"return\n"+repeat(5000, "s#: astore_0 | ret 0\n"))},
	{"many locals and new objects", tooComplex, oneMethod(classfile.Java8, 1, 65535, repeat(16000, "new T | pop\n")+"return")},
	{"nested finally blocks", "ran", oneMethod(classfile.Java5, 1, 2000, nestedFinally(40)+"return")},
	{"a large generated method", "ran", oneMethod(classfile.Java5, 1, 1000,
		repeat(2500, "a#: iconst_1 | istore 999 | iload 999 | ifeq b# | b#: goto e# | h#: pop | e#: | .catch a# b# h#\n")+"return")},
	{"many members", "ran", manyMembers},
	{"deep superclasses", "ran", hierarchy(500, extendsPrevious)},
	{"too deep superclasses", "java.lang.StackOverflowError", hierarchy(30000, extendsPrevious)},
	{"a ladder of interfaces", "java.lang.NoSuchFieldError", ladder(200)},
	{"nested constants", "java.lang.StackOverflowError", nestedConstants},
	{"nested annotations", "ran", nestedAnnotations},
}

// TestLimits loads classes that are as large or as deep as the format allows.
func TestLimits(t *testing.T) {
	driver := filepath.Join(workDir, "limits")
	compileJava(t, driver, []string{"testdata/limits/Extreme.java"})
	for _, e := range extremes {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			jar := filepath.Join(t.TempDir(), "extreme.jar")
			must(t, os.WriteFile(jar, classtest.Jar(e.classes()), 0o644))
			run(t, dewar(t), "-Xbatch", "-cp", jar+":"+driver, "Extreme").expectWithinLimit(t, e.want)
		})
	}
}

// TestBoundedMemory runs programs that a leak, or recursion without a limit, would take far past limitMiB.
func TestBoundedMemory(t *testing.T) {
	classes := t.TempDir()
	sources, err := filepath.Glob("testdata/limits/*.java")
	must(t, err)
	compileJava(t, classes, sources)
	for _, c := range []struct {
		main, flags, want string
		runs              int
	}{
		{"RuntimeRecursion", "-Xss400m", "java.lang.StackOverflowError", 1},
		{"IdleLoaders", "", "ran", 1},
		{"Deployments", "-Xbatch", "ran", 2}, // the first run compiles the methods, and the second binds their stored code
	} {
		t.Run(c.main, func(t *testing.T) {
			home := t.TempDir()
			for range c.runs {
				runAt(t, home, dewar(t), c.flags, "-cp", classes, c.main).expectWithinLimit(t, c.want)
			}
		})
	}
}

func (o outcome) expectWithinLimit(t *testing.T, line string) {
	t.Helper()
	o.expect(t, line+"\n", 0)
	if o.peakMiB > limitMiB {
		t.Errorf("it took %d MiB", o.peakMiB)
	}
}
