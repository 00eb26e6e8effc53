package c1_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"dewar/internal/baseline/enginetest"
	"dewar/internal/c1"
	"dewar/internal/classfile"
)

// program writes deep expressions, so that registers run out, with branches, calls and stores in their midst.
type program struct {
	*rand.Rand
	text   strings.Builder
	labels int
}

const kinds = "ilfd"

func (p *program) emit(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

func (p *program) pick(words string) string {
	choices := strings.Fields(words)
	return choices[p.IntN(len(choices))]
}

// local chooses among the five locals of a kind.
func (p *program) local(k byte) int { return 10*strings.IndexByte(kinds, k) + 2*p.IntN(5) }

func (p *program) expression(k byte, depth int) {
	other, wide := kinds[p.IntN(len(kinds))], map[bool]string{true: "2"}[k == 'l' || k == 'd']
	descriptor := strings.ToUpper(strings.ReplaceAll(string(k), "l", "j"))
	if depth <= 0 {
		if p.IntN(4) == 0 {
			p.emit("%cconst_%d", k, p.IntN(2))
		} else {
			p.emit("%cload %d", k, p.local(k))
		}
		return
	}
	switch p.IntN(12) {
	case 0:
		if p.expression(other, depth-1); other != k {
			p.emit("%c2%c", other, k)
		}
	case 1:
		p.expression(k, depth-1)
		p.emit("dup%s | %cstore %d | iinc %d 3", wide, k, p.local(k), p.local('i'))
	case 2:
		p.labels++
		label := p.labels
		p.expression(other, depth/3)
		p.expression(other, depth/3)
		compare := map[byte]string{'i': "isub", 'l': "lcmp", 'f': "fcmpl", 'd': "dcmpg"}[other]
		p.emit("%s | %s else%d", compare, p.pick("ifeq ifne iflt ifge"), label)
		p.expression(k, depth/2)
		p.emit("goto end%d | else%[1]d:", label)
		p.expression(k, depth/2)
		p.emit("end%d:", label)
	case 3:
		p.emit("aload 40")
		p.expression(k, depth/2)
		p.expression(k, depth/2)
		p.emit("%s T mix%c (%s%[3]s)%[3]s", p.pick("invokevirtual invokespecial"), k, descriptor)
	case 4:
		p.emit("aload 40")
		p.expression(k, depth-1)
		p.emit("dup%s_x1 | putfield T f %s | aload 40 | getfield T f %[2]s | %cadd", wide, descriptor, k)
	case 5:
		p.emit("aload 41")
		p.expression('i', depth-1)
		p.emit("iconst_3 | iand | dup2 | iaload | iconst_1 | iadd | dup_x2 | iastore")
		p.emit("bipush 7 | %s", p.pick("idiv irem ishl"))
		if k != 'i' {
			p.emit("i2%c", k)
		}
	default:
		p.expression(k, 0)
		p.emit("%cneg", k)
		p.expression(k, depth-1)
		p.emit("%c%s", k, p.pick("add sub mul"))
	}
}

func randomProgram(seed uint64) []enginetest.Source {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 0))}
	p.emit("new T | astore 40 | iconst_4 | newarray 10 | astore 41 | iconst_3 | istore 42")
	for local := 0; local < 40; local += 2 {
		k := kinds[local/10]
		if p.emit("bipush %d", local-7); k != 'i' {
			p.emit("i2%c", k)
		}
		p.emit("%cstore %d", k, local)
	}
	p.emit("lconst_0 | loop:")
	for _, k := range []byte(kinds) {
		if p.expression(k, 20); k != 'l' {
			p.emit("%c2l", k)
		}
		p.emit("lxor")
	}
	p.emit("iinc 42 -1 | iload 42 | ifne loop | lreturn")
	sources := []enginetest.Source{{Flags: classfile.AccStatic, Name: "main", Descriptor: "()J", Code: p.text.String()}}
	for i, k := range kinds {
		sources = append(sources, enginetest.Source{Name: fmt.Sprintf("mix%c", k), Descriptor: fmt.Sprintf("(%c%[1]c)%[1]c", "IJFD"[i]),
			Code: fmt.Sprintf("%cload %d | %[1]cload_1 | %[1]csub | %[1]creturn", k, 2+i%2)})
	}
	return sources
}

func TestRandomProgramsMatchTheInterpreter(t *testing.T) {
	for seed := range uint64(300) {
		m := enginetest.Load(t, randomProgram(seed)...)
		want, wantEnd := m.Call()
		for _, tier := range []int{c1.Plain, c1.Profiling} {
			m = enginetest.Load(t, randomProgram(seed)...)
			engine(t, tier, seed%4 != 0)(m)
			if got, end := m.Call(); got != want || end != wantEnd {
				t.Fatalf("seed %d, tier %d: got %d by %v, want %d by %v", seed, tier, got, end, want, wantEnd)
			}
		}
	}
}
