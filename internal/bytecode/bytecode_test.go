package bytecode_test

import (
	"slices"
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
)

func TestDecodeNormalises(t *testing.T) {
	for _, c := range []struct {
		code []byte
		want bytecode.Instruction
	}{
		{[]byte{0x1c}, bytecode.Instruction{Op: bytecode.Iload, Length: 1, Index: 2}},
		{[]byte{0x4e}, bytecode.Instruction{Op: bytecode.Astore, Length: 1, Index: 3}},
		{[]byte{0x02}, bytecode.Instruction{Op: bytecode.IconstM1, Length: 1, Value: -1}},
		{[]byte{0x10, 0x80}, bytecode.Instruction{Op: bytecode.Bipush, Length: 2, Value: -128}},
		{[]byte{0x11, 0xff, 0}, bytecode.Instruction{Op: bytecode.Sipush, Length: 3, Value: -256}},
		{[]byte{0x13, 1, 2}, bytecode.Instruction{Op: bytecode.Ldc, Length: 3, Index: 258}},
		{[]byte{0x84, 200, 0xff}, bytecode.Instruction{Op: bytecode.Iinc, Length: 3, Index: 200, Value: -1}},
		{[]byte{0xc4, 0x84, 1, 0, 0xfe, 0}, bytecode.Instruction{Op: bytecode.Iinc, Length: 6, Index: 256, Value: -512}},
		{[]byte{0xc4, 0xa9, 1, 1}, bytecode.Instruction{Op: bytecode.Ret, Length: 4, Index: 257}},
		{[]byte{0xc8, 0, 1, 0, 0}, bytecode.Instruction{Op: bytecode.Goto, Length: 5, Target: 65536}},
		{[]byte{0xb9, 0, 7, 3, 0}, bytecode.Instruction{Op: bytecode.Invokeinterface, Length: 5, Index: 7, Value: 3}},
	} {
		if got := bytecode.Decode(c.code, 0); got != c.want || bytecode.Length(c.code, 0) != len(c.code) {
			t.Errorf("% x: got %+v, want %+v", c.code, got, c.want)
		}
	}
}

func TestMalformedInstructionsHaveNoLength(t *testing.T) {
	for name, code := range map[string][]byte{
		"undefined":      {202},
		"cut short":      {byte(bytecode.Sipush), 0},
		"wide at end":    {byte(bytecode.Wide)},
		"wide nop":       {byte(bytecode.Wide), byte(bytecode.Nop), 0, 0},
		"low above high": {byte(bytecode.Tableswitch), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0},
		"every int":      {byte(bytecode.Tableswitch), 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff},
		"negative count": {byte(bytecode.Lookupswitch), 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff},
	} {
		if got := bytecode.Length(code, 0); got != 0 {
			t.Errorf("%s: length %d", name, got)
		}
	}
}

func TestDisassemble(t *testing.T) {
	m := classtest.StaticMethod("()V", 2, 400, `
		a: iload_0 | tableswitch c -1 a 0 b
		b: lookupswitch a 5 c
		c: iinc 300 -2 | ldc hi | ldc2_w -7 | newarray 11 | getstatic a/B x I | multianewarray [[I 2 | goto_w a
		.catch a b c a/E`)
	want := `   0: iload_0
   1: tableswitch {-1: 0, 0: 24, default: 44}
  24: lookupswitch {5: 44, default: 0}
  44: iinc 300 -2
  50: ldc "hi"
  52: ldc2_w -7L
  55: newarray long
  57: getstatic a/B.x:I
  60: multianewarray [[I 2
  64: goto_w 0
catch a/E in [0, 24) at 44
`
	if got := bytecode.Disassemble(m); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	code := m.Code().Bytes
	if got := slices.Collect(bytecode.Decode(code, 1).Targets(code)); !slices.Equal(got, []int{44, 0, 24}) {
		t.Errorf("targets %v", got)
	}
}

func TestEffect(t *testing.T) {
	for _, c := range []struct {
		source string
		pops   int
		result classfile.Kind
	}{
		{"lshl", 3, 'J'}, {"dastore", 4, 'V'}, {"baload", 2, 'I'}, {"ldc2_w 1", 0, 'J'}, {"ldc s", 0, 'L'},
		{"getfield A x Z", 1, 'I'}, {"putfield A x D", 3, 'V'}, {"putstatic A x [J", 1, 'V'},
		{"invokestatic A m (J[DLa);)F", 4, 'F'}, {"invokeinterface A m (I)[I", 2, 'L'}, {"multianewarray [[[I 2", 2, 'L'},
	} {
		m := classtest.StaticMethod("()V", 0, 0, c.source)
		if pops, result := bytecode.Decode(m.Code().Bytes, 0).Effect(&m.Class().Pool); pops != c.pops || result != c.result {
			t.Errorf("%s: pops %d and pushes %c", c.source, pops, result)
		}
	}
}

func TestShuffle(t *testing.T) {
	for op, want := range map[bytecode.Op]string{bytecode.Pop: "123", bytecode.Pop2: "12", bytecode.Dup: "12344", bytecode.DupX1: "12434", bytecode.DupX2: "14234",
		bytecode.Dup2: "123434", bytecode.Dup2X1: "134234", bytecode.Dup2X2: "341234", bytecode.Swap: "1243"} {
		if got := string(bytecode.Shuffle(op, []byte("1234"))); got != want {
			t.Errorf("%v: got %s, want %s", op, got, want)
		}
	}
}
