package test

import (
	"os"
	"path/filepath"
	"testing"

	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
)

// The subroutine throws for its second caller, whose local 1 is a number. The slot that the return address has been
// moved to still holds that of the first caller, whose local 1 is a reference.
func TestThrowingSubroutineIsNotGivenAnEarlierCaller(t *testing.T) {
	b := classtest.New(classfile.Java5)
	b.Method(publicStatic, "run", "()V", b.Code(4, 3, `
		iconst_1 | istore_0 | iconst_1 | newarray 10 | astore_1 | jsr s
		iconst_0 | istore_0 | ldc 1431655765 | istore_1 | jsr s | return
		s: iconst_0 | swap | iconst_1 | iload_0 | idiv | pop | invokestatic java/lang/System nanoTime ()J | pop2 | astore_2 | pop | ret 2`))
	b.Method(publicStatic, "main", "([Ljava/lang/String;)V", b.Code(1, 2, `
		bipush 20 | istore_1 | a: invokestatic T run ()V | h: aconst_null | c: pop | iinc 1 -1 | iload_1 | ifgt a | return | .catch a h c`))
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "T.class"), b.Bytes(), 0o644))
	run(t, dewar(t), "-Xbatch -XX:Tier3InvocationThreshold=3 -XX:C1Only=T::* -XX:StressGC=1 -XX:+VerifyHeap", "-cp", dir, "T").expect(t, "", 0)
}
