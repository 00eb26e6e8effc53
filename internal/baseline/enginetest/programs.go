package enginetest

import (
	"strings"

	"dewar/internal/abi"
	"dewar/internal/classfile"
)

var callees = []Source{
	{0, "get", "()I", "aload_0 | getfield T i I | ireturn"},
	{0, "set", "(I)V", "aload_0 | iload_1 | putfield T i I | return"},
	{0, "wide", "(JD)D", "lload_1 | l2d | dload_3 | dsub | dreturn"},
	{classfile.AccSynchronized, "locked", "(I)J", "iload_1 | ifeq end | aload_0 | iconst_0 | invokespecial T locked (I)J | pop2 | end: iload_1 | i2l | lreturn"},
	{classfile.AccSynchronized | classfile.AccStatic, "lockedByte", "(I)B", "iload_0 | ireturn"},
	static("toBoolean", "(I)Z", "iload_0 | ireturn"),
	static("toChar", "(I)C", "iload_0 | ireturn"),
	static("second", "(ILT;)LT;", "aload_1 | areturn"),
	static("fourth", "(IIILT;)LT;", "aload_3 | areturn"),
	static("many", "(IIIIIJILT;)I", "iload_0 | iload 4 | isub | lload 5 | l2i | imul | iload 7 | isub | aload 8 | instanceof T | iadd | ireturn"),
	static("fib", "(I)I", `iload_0 | iconst_2 | if_icmpge more | iload_0 | ireturn
		more: iload_0 | iconst_1 | isub | invokestatic T fib (I)I | iload_0 | iconst_2 | isub | invokestatic T fib (I)I | iadd | ireturn`),
}

// digits folds the top n ints into a decimal number, the top one first.
func digits(n int) string { return strings.Repeat(" | bipush 10 | imul | iadd", n-1) + " | ireturn" }

const four = "iconst_1 | iload_0 | iconst_4 | iload_1 | "

// programs run with the arguments 3 and 5.
var programs = []struct {
	code string
	want int32
	end  abi.Request
}{
	{code: four + "swap" + digits(4), want: 4531},
	{code: four + "dup" + digits(5), want: 55431},
	{code: four + "dup_x1" + digits(5), want: 54531},
	{code: four + "dup_x2" + digits(5), want: 54351},
	{code: four + "dup2" + digits(6), want: 545431},
	{code: four + "dup2_x1" + digits(6), want: 543541},
	{code: four + "dup2_x2" + digits(6), want: 543154},
	{code: four + "pop2 | pop | ireturn", want: 1},
	{code: four + "goto next | next: dup2_x2 | goto last | last: swap" + digits(6), want: 453154},
	{code: "iload_0 | iinc 0 4 | iload_0 | iload_1 | istore_0 | iload_0" + digits(3), want: 573},
	{code: "iload_0 | iload_1 | istore_0 | istore_1 | iload_0 | iload_1" + digits(2), want: 35},
	{code: strings.Repeat("iload_0 | iload_1 | imul | ", 20) + strings.Repeat("iadd | ", 19) + "ireturn", want: 300},
	{code: strings.Repeat("iload_0 | i2f | ", 20) + strings.Repeat("fadd | ", 19) + "f2i | ireturn", want: 60},
	{code: "iload_0 | iload_1 | iadd | iload_1 | iload_0 | irem | sipush 100 | iload_1 | idiv" + digits(3), want: 2028},
	{code: "iload_1 | istore 300 | iinc 300 -1000 | lconst_1 | lstore 302 | iload 300 | lload 302 | l2i | iadd | ireturn", want: -994},
	{code: "dconst_1 | dup2 | dadd | fconst_2 | f2d | dmul | dstore_2 | dload_2 | d2i | sipush -300 | iadd | ireturn", want: -296},
	{code: "ldc2_w 12884901895 | bipush 32 | lushr | l2i | ldc 100000 | iadd | ldc_w 20 | iadd | ldc text | instanceof T | iadd | ireturn", want: 100024},
	{code: "iconst_0 | loop: iload_0 | iadd | iinc 1 -1 | iload_1 | ifne loop | ireturn", want: 15},
	{code: "dconst_1 | dstore_2 | loop: dload_2 | dload_2 | dadd | dstore_2 | iinc 1 -1 | iload_1 | ifne loop | dload_2 | d2i | ireturn", want: 32},
	{code: `fconst_1 | fstore_2 | loop: fload_2 | fconst_2 | fmul | fstore_2 | iinc 1 -1 | iload_1 | ifeq end | iload_1 | iconst_2 | if_icmpeq loop
		iload_1 | tableswitch loop 1 loop 2 loop 3 loop 4 loop | end: fload_2 | f2i | ireturn`, want: 32},
	{code: "iconst_0 | istore_2 | loop: iload_2 | i2f | fstore_2 | fload_2 | f2i | iload_0 | iadd | istore_2 | iinc 1 -1 | iload_1 | ifne loop | iload_2 | ireturn", want: 15},
	{code: "goto last | back: iload_0 | ireturn | last: goto back", want: 3},
	{code: "jsr sub | jsr_w sub | goto_w end | sub: astore_2 | iinc 0 2 | ret 2 | end: iload_0 | ireturn", want: 7},
	{code: "iload_1 | tableswitch a 3 a 4 a 5 b 6 a 7 a 8 a | a: iconst_0 | ireturn | b: iconst_1 | ireturn", want: 1},
	{code: "iconst_2 | iload_0 | tableswitch b 4 a 5 a 6 a 7 a 8 a | a: iconst_0 | ireturn | b: ireturn", want: 2},
	{code: "iload_1 | lookupswitch a -9 a 0 a 2 a 3 a 5 b 70 a 900 a | a: iconst_0 | ireturn | b: iconst_1 | ireturn", want: 1},
	{code: "iload_1 | lookupswitch b -9 a 4 a 6 a | a: iconst_0 | ireturn | b: iconst_1 | ireturn", want: 1},
	{code: "iload_1 | lookupswitch b | b: iconst_1 | ireturn", want: 1},

	{code: "iload_1 | newarray 8 | dup | iload_0 | sipush 200 | bastore | iload_0 | baload | ireturn", want: -56},
	{code: "iload_1 | newarray 4 | dup | iconst_4 | iload_0 | bastore | iconst_4 | baload | iload_0 | iadd | ireturn", want: 4},
	{code: "iload_1 | newarray 5 | dup | iload_0 | iconst_m1 | castore | iload_0 | caload | ireturn", want: 65535},
	{code: "iconst_5 | newarray 9 | dup | iload_0 | ldc 65535 | sastore | iload_0 | saload | ireturn", want: -1},
	{code: "iload_1 | newarray 7 | dup | iload_0 | dconst_1 | dastore | iload_0 | daload | d2i | ireturn", want: 1},
	{code: "iload_1 | newarray 11 | dup | iload_0 | ldc2_w -7 | lastore | iload_0 | laload | l2i | ireturn", want: -7},
	{code: "iload_1 | anewarray T | dup | iload_0 | new T | aastore | iload_0 | aaload | instanceof I | ireturn", want: 1},
	{code: "iconst_1 | iload_0 | iload_1 | multianewarray [[LT; 2 | arraylength | iadd | ireturn", want: 36},
	{code: "iload_0 | newarray 10 | iload_0 | iaload | ireturn", end: abi.ThrowIndex},
	{code: "iload_0 | newarray 10 | iconst_m1 | iaload | ireturn", end: abi.ThrowIndex},
	{code: "aconst_null | iconst_m1 | iaload | ireturn", end: abi.ThrowNull},
	{code: "iload_0 | anewarray T | iconst_0 | iload_0 | newarray 10 | aastore | iload_0 | ireturn", end: abi.ThrowArrayStore},

	{code: "new T | astore_0 | aload_0 | iload_1 | putfield T volatile I | aload_0 | getfield T i I | ireturn", want: 5},
	{code: "new T | dup | sipush 255 | putfield T b B | getfield T b B | ireturn", want: -1},
	{code: "new T | dup | iload_0 | putfield T z Z | getfield T z Z | ireturn", want: 1},
	{code: "new T | dup | dconst_1 | putfield T d D | getfield T d D | d2i | ireturn", want: 1},
	{code: "new T | dup | dup | putfield T l LT; | getfield T l LT; | checkcast I | instanceof T | ireturn", want: 1},
	{code: "iload_0 | iconst_m1 | putstatic T c C | getstatic T c C | iadd | ireturn", want: 65538},
	{code: "iload_1 | i2l | putstatic T volatile J | getstatic T j J | l2i | ireturn", want: 5},
	{code: "aconst_null | getfield T i I | ireturn", end: abi.ThrowNull},
	{code: "aconst_null | checkcast T | instanceof T | ireturn", want: 0},
	{code: "iload_0 | newarray 10 | instanceof I | ifne yes | iconst_2 | ireturn | yes: iconst_1 | ireturn", want: 2},
	{code: "iload_0 | new T | instanceof T | ifeq no | ireturn | no: iconst_1 | ireturn", want: 3},
	{code: "iload_0 | newarray 10 | checkcast T | instanceof T | ireturn", end: abi.ThrowCast},
	{code: "new T | athrow", end: abi.Throw},
	{code: "new T | dup | dup2 | monitorenter | monitorenter | monitorexit | monitorexit | iload_0 | ireturn", want: 3},

	{code: "bipush 15 | invokestatic T fib (I)I | ireturn", want: 610},
	{code: "new T | dup | iload_1 | invokevirtual T set (I)V | invokeinterface I get ()I | ireturn", want: 5},
	{code: "new T | dup | iload_1 | invokespecial T set (I)V | invokespecial T get ()I | ireturn", want: 5},
	{code: "iload_0 | new T | ldc2_w 9 | dconst_1 | invokeinterface I wide (JD)D | d2i | iadd | ireturn", want: 11},
	{code: "new T | iload_0 | invokevirtual T locked (I)J | l2i | ireturn", want: 3},
	{code: "sipush 255 | invokestatic T lockedByte (I)B | ireturn", want: -1},
	{code: "bipush 6 | invokestatic T toBoolean (I)Z | iconst_m1 | invokestatic T toChar (I)C | iadd | ireturn", want: 65535},
	{code: "iload_0 | invokestatic T second (I)LT; | instanceof T | ireturn", want: 1},
	{code: "iload_0 | dup | dup | invokestatic T fourth (III)LT; | instanceof T | ireturn", want: 1},
	{code: "iload_1 | " + four + "ldc2_w 7 | iload_0 | new T | invokestatic T many (IIIIIJILT;)I | ireturn", want: -2},
	{code: four + "iload_0 | ldc2_w 7 | iload_1 | invokestatic T many (IIIIIJI)I | ireturn", want: -18},
	{code: "aconst_null | invokevirtual T get ()I | ireturn", end: abi.ThrowNull},
	{code: "aconst_null | invokespecial T get ()I | ireturn", end: abi.ThrowNull},
	{code: "iload_0 | newarray 10 | invokeinterface I get ()I | ireturn", end: abi.ThrowIncompatible},
}
