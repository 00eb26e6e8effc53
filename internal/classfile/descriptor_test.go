package classfile

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestMethodDescriptors(t *testing.T) {
	const d = "(IJ[DLa/B);[[Ljava/lang/String;)[J"
	if got := slices.Collect(Args(d)); !slices.Equal(got, []string{"I", "J", "[D", "La/B);", "[[Ljava/lang/String;"}) {
		t.Errorf("Args = %q", got)
	}
	if got := string(slices.Collect(ArgKinds(d))); got != "IJLLL" {
		t.Errorf("ArgKinds = %s", got)
	}
	if ArgCount(d) != 5 || ArgSlots(d) != 6 || ReturnType(d) != "[J" || ReturnKind(d) != Reference {
		t.Errorf("count %d, slots %d, result %s", ArgCount(d), ArgSlots(d), ReturnType(d))
	}
	if got := SourceMethod("a/B", "m", "(I[Ljava/lang/String;)V"); got != "void a.B.m(int, java.lang.String[])" {
		t.Errorf("SourceMethod = %s", got)
	}
}

func TestWellFormedNames(t *testing.T) {
	for _, c := range []struct {
		check     func(string) bool
		good, bad []string
	}{
		{IsClassName, []string{"a", "a/b$c-d", "[I", "[La;"}, []string{"", "a.b", "/a", "a/", "a//b", "a;", "[a", "[V", "La;"}},
		{IsFieldDescriptor, []string{"Z", "La/b;", strings.Repeat("[", 255) + "I"},
			[]string{"", "V", "II", "L;", "La", "La/;", "[", strings.Repeat("[", 256) + "I"}},
		{IsMethodDescriptor, []string{"()V", "(JLa);)[I"}, []string{"", "()", ")V", "I)V", "(V)V", "(I", "()VV", "(La)V"}},
		{isMethodName, []string{"m", "<init>", "<clinit>", "a-b"}, []string{"", "<m>", "a>", "a.b"}},
	} {
		for _, s := range slices.Concat(c.good, c.bad) {
			if want := slices.Contains(c.good, s); c.check(s) != want {
				t.Errorf("%q: want %v", s, want)
			}
		}
	}
}

func TestModifiedUTF8(t *testing.T) {
	const standard, modified = "a\x00é€😀", "a\xc0\x80é€\xed\xa0\xbd\xed\xb8\x80"
	if FromUTF8(standard) != modified || ToUTF8(modified) != standard {
		t.Errorf("got %q and %q", FromUTF8(standard), ToUTF8(modified))
	}
	for _, bad := range []string{"\x00", "1234567\x00", "12345678\x80", "\xc3", "\xe2\x82", "😀", "\xc1\x81", "\xe0\x80\x80"} {
		if isModifiedUTF8(bad, false) {
			t.Errorf("%q accepted", bad)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		units := make([]uint16, random.IntN(12))
		for i := range units {
			units[i] = uint16(random.Uint32()) >> random.IntN(17)
		}
		if text := FromUTF16(units); !isModifiedUTF8(text, false) || !slices.Equal(ToUTF16(text), units) {
			t.Fatalf("%x does not survive as %q", units, text)
		}
	}
}
