package npe

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
	"dewar/internal/jdk"
)

func compile(t *testing.T, source string) *classfile.Class {
	t.Helper()
	home, err := jdk.FindRelease(jdk.Newest)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if out, err := exec.Command(home.Tool("javac"), "-d", dir, source).CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	data, err := os.ReadFile(filepath.Join(dir, "N.class"))
	if err != nil {
		t.Fatal(err)
	}
	class, err := classfile.Parse(data, classfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return class
}

func TestMessagesForCompiledCode(t *testing.T) {
	const path = "testdata/N.java"
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	class, messages := compile(t, path), map[string][]string{}
	for i := range class.Methods {
		m := &class.Methods[i]
		for in := range bytecode.All(m.Code().Bytes) {
			messages[m.Name] = append(messages[m.Name], Message(m, in.BCI))
		}
	}
	cases := regexp.MustCompile(`// (Cannot [^\r\n]*)\s+[^(]* (\w+)\(`).FindAllStringSubmatch(string(source), -1)
	if len(cases) == 0 {
		t.Fatal("no cases in " + path)
	}
	for _, c := range cases {
		if want, method := c[1], c[2]; !slices.Contains(messages[method], want) {
			t.Errorf("%s: got %q, want %q", method, slices.Compact(messages[method]), want)
		}
	}
}

func TestConstructedExceptionHasNoMessage(t *testing.T) {
	m := classtest.StaticMethod("()V", 2, 0, "new E | dup | invokespecial E <init> ()V | athrow")
	for _, bci := range []int{-1, 4, 100} {
		if got := Message(m, bci); got != "" {
			t.Errorf("at %d: %q", bci, got)
		}
	}
}

func TestVariableNameAfterSubroutine(t *testing.T) {
	b := classtest.New(classfile.Java1)
	names := b.Attribute("LocalVariableTable", classtest.U2(1, 0, 6, b.UTF8("values"), b.UTF8("[I"), 0))
	b.Method(classfile.AccStatic, "f", "([I)I", b.Code(1, 2, "jsr s | aload_0 | arraylength | ireturn | s: astore_1 | ret 1", names))
	if got, want := Message(&b.Parse().Methods[0], 4), `Cannot read the array length because "values" is null`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
