package mutants

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
)

// The locals of a tangle: the argument, a sum, those that change type, and then a return address for each subroutine.
const (
	firstShared  = 2
	sharedLocals = 4
	firstAddress = firstShared + sharedLocals + 1
)

// A tangle is a method whose routines are numbered from 0, the main one, and have the labels r<routine>_<statement>.
type tangle struct {
	*rand.Rand
	text                 strings.Builder
	routines, statements int
	kinds                [sharedLocals]byte // what the text has last stored
}

// Subroutines returns a class T whose method "long run(int)" is a tangle of jsr, ret, jumps and handlers.
// It guesses what its locals hold, so it is often illegal.
func Subroutines(random *rand.Rand) []byte {
	t := tangle{Rand: random, routines: 2 + random.IntN(4), statements: 2 + random.IntN(7)}
	t.emit("iconst_0 | istore_1")
	for local := range sharedLocals {
		t.store(local, "ia"[t.IntN(2)])
	}
	for routine := range t.routines {
		t.routine(routine)
	}
	for i := range t.IntN(3) {
		routine, last := t.IntN(t.routines), t.IntN(t.statements)
		t.emit("h%d: pop | goto %s", i, t.labelIn(t.IntN(routine+1)))
		t.emit(".catch r%d_%d r%[1]d_%[3]d h%d java/lang/ArithmeticException", routine, t.IntN(last+1), last+1, i)
	}
	b := classtest.New(classfile.Java5)
	b.Method(classfile.AccPublic|classfile.AccStatic, "run", "(I)J", b.Code(4, firstAddress+t.routines, t.text.String()))
	return b.Bytes()
}

func (t *tangle) emit(format string, args ...any) { fmt.Fprintf(&t.text, format+"\n", args...) }

func (t *tangle) labelIn(routine int) string {
	return fmt.Sprintf("r%d_%d", routine, t.IntN(t.statements+1))
}

func (t *tangle) routine(routine int) {
	if routine > 0 {
		if t.emit("s%d:", routine); t.IntN(4) == 0 { // an exception may find the address on the stack, in another slot
			t.emit("iconst_0 | swap | iload_1 | iload_0 | iconst_3 | irem | idiv | istore_1 | iinc 0 1 | invokestatic Judge burn ()V | swap | pop")
		}
		t.emit("astore %d", firstAddress+routine)
	}
	for i := range t.statements {
		t.emit("r%d_%d: invokestatic Judge burn ()V", routine, i)
		t.statement(routine)
	}
	t.emit("r%d_%d:", routine, t.statements)
	switch {
	case routine == 0 || t.IntN(10) == 0:
		t.emit("iload_1 | i2l | lreturn")
	case t.IntN(10) == 0:
		t.emit("ret %d", firstAddress+1+t.IntN(routine))
	default:
		t.emit("ret %d", firstAddress+routine)
	}
}

func (t *tangle) statement(routine int) {
	local, rare := t.IntN(sharedLocals), t.IntN(12) == 0
	switch choice := t.IntN(12); {
	case choice < 4 && rare:
		t.emit("jsr s%d", 1+t.IntN(t.routines-1))
	case choice < 4 && routine == 0: // the local has a kind that other callers need not give it
		kind := "iaal"[t.IntN(4)]
		t.store(local, kind)
		t.emit("jsr s%d", 1+t.IntN(t.routines-1))
		t.load(local, kind)
	case choice < 4 && routine+1 < t.routines:
		t.emit("jsr s%d", routine+1+t.IntN(t.routines-routine-1))
	case choice == 4:
		t.store(local, "ial"[t.IntN(3)])
	case choice == 5 && (routine == 0 || rare):
		t.load(local, t.kinds[local])
	case choice == 6:
		if rare || t.IntN(3) == 0 {
			routine = t.IntN(routine + 1)
		}
		t.emit("iinc 0 1 | iload_0 | iconst_5 | irem | ifeq %s", t.labelIn(routine))
	case choice == 7:
		t.emit("iinc 0 1 | iload_1 | iload_0 | bipush 7 | irem | idiv | istore_1")
	default: // a chance to collect
		t.emit("iconst_3 | newarray 10 | pop")
	}
}

func (t *tangle) store(local int, kind byte) {
	t.kinds[local] = kind
	value := map[byte]string{'i': "iload_0", 'l': "iload_0 | i2l", 'a': "iload_0 | invokestatic java/lang/Integer toString (I)Ljava/lang/String;"}
	t.emit("%s | %cstore %d", value[kind], kind, firstShared+local)
}

func (t *tangle) load(local int, kind byte) {
	toInt := map[byte]string{'l': "l2i", 'a': "invokevirtual java/lang/String hashCode ()I"}
	t.emit("%cload %d | %s | iload_1 | bipush 31 | imul | iadd | istore_1", kind, firstShared+local, toInt[kind])
}
