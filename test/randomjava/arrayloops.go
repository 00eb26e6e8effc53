package randomjava

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

//go:embed arrayloops.java.txt
var arrayLoopDriver string

const loopsPerProgram = 40

// LoopClassName is the main class of a seed's LoopProgram.
func LoopClassName(seed uint64) string { return fmt.Sprint("RandomLoops", seed) }

// LoopProgram returns the Java source of many methods that each run one long counted loop over arrays, of the kinds that
// get unrolled, vectorised, unswitched or replaced. The arrays may be the same one, and late rounds run out of range.
func LoopProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), indent: 1}
	var runs []string
	for i := range loopsPerProgram {
		runs = append(runs, (&arrayLoop{generator: g}).method(fmt.Sprint("loop", i)))
	}
	g.line("public static void main(String[] args) {")
	for _, run := range runs {
		g.line("%s", run)
	}
	g.line("}")
	return "public class " + LoopClassName(seed) + " {\n" + g.out.String() + "\n" + arrayLoopDriver + "}\n"
}

// arrayLoop writes a method with the counters i and j, arrays a0 and b0 of its first type, and a1 and b1 of its second.
type arrayLoop struct {
	*generator
	types     [2]javaType
	isRegular bool // it goes element by element, and never leaves early
}

func (g *arrayLoop) method(name string) (run string) {
	elementTypes := []javaType{"byte", "short", "char", intType, intType, longType, floatType, doubleType}
	first := pick(g.generator, elementTypes...)
	g.types, g.isRegular = [2]javaType{first, pick(g.generator, first, pick(g.generator, elementTypes...))}, !g.oneIn(4)
	g.line("static void %s(%s[] a0, %[2]s[] b0, %s[] a1, %[3]s[] b1, Object[] p, Object[] q, int from, int to, int gap, long l, double d) {",
		name, g.types[0], g.types[1])
	g.line("int j = from, intTotal = gap; long longTotal = l; float floatTotal = (float) d; double doubleTotal = d;")
	types := string(g.types[0] + g.types[1])
	switch g.IntN(12) {
	case 0:
		types = "Object"
		g.line("for (%s) {", g.header())
		g.line("q[%s] = %s;", g.index(), pick(g.generator, "null", `"f"`, "p["+g.index()+"]", "q["+g.index()+"]"))
	case 3:
		g.line("for (%s) {", pick(g.generator, g.header(), "long i = l >> 1; i < (l >> 1) + to; i += 3", "long i = (l >> 1) + to; i >= l >> 1; i--"))
		g.line("intTotal += %s; longTotal -= %s;", pick(g.generator, "(int) i", "gap", "5 * (int) i + j"), pick(g.generator, "i", "i * 7L - l", "j"))
	case 1, 2:
		g.unrolledByHand()
	default:
		g.line("for (%s) {", g.header())
		for range pick(g.generator, 1, 1, 2, 3) {
			g.statement()
		}
	}
	g.line("}")
	g.line("record(j); record(intTotal); record(longTotal); record(floatTotal); record(doubleTotal);")
	g.line("}")
	return fmt.Sprintf(`repeat("%s", "%s", () -> %[1]s(%[3]sArrays[0], %[3]sArrays[next(2)], %[4]sArrays[next(2)], %[4]sArrays[1], `+
		`objectArrays[next(2)], objectArrays[wild() ? 2 : 0], start(), end(), gap(), longInput(), doubleInput()));`, name, types, g.types[0], g.types[1])
}

// header keeps a loop short if its start is wild, unless an access ends it anyway.
func (g *arrayLoop) header() string {
	headers := []string{
		"int i = from; i < to && i - from < 400; i++, j++",
		"int i = from & 63; i < to; i++, j++",
		"int i = 4; i <= to; i++, j++",
		"int i = to; i > 4; i--, j--",
		"int i = to; i >= (from & 7); i--, j--",
		"int i = 4; i != to + 4; i++, j++",
		"int i = 4; i < a0.length - 80; i++, j++",
		"int i = 4; i < 13; i++, j += 3",
	}
	if !g.isRegular {
		headers = append(headers,
			"int i = from & 63; i < to; i += 2, j--",
			"int i = to; i >= 4; i -= 3, j++",
			"int i = to; i > j && i - j < 400; i--, j++",
			"int i = 4, k = Integer.MAX_VALUE - 2 * to; k < Integer.MAX_VALUE - 1 + (gap & 1) && i < 200; i++, k += 2",
			"int i = 4; i < 60; i++, j += gap",
			"int i = 4; l + i < l + to && i < 200; i++, j += 1 << 30",
		)
	}
	return pick(g.generator, headers...)
}

func (g *arrayLoop) index() string {
	indices := []string{"i", "i", "i", "i", "i + 1", "i - 2", "i + 33", "i + gap", "j", "gap + 4"}
	if !g.isRegular {
		indices = append(indices, "2 * i + 1", "to - i + 8", "i & 15", "(int) (l + i - (int) l)")
	}
	return pick(g.generator, indices...)
}

func (g *arrayLoop) element() (string, javaType) {
	n := g.IntN(2)
	return fmt.Sprintf("%s%d[%s]", pick(g.generator, "a", "b"), n, g.index()), g.types[n]
}

// unrolledByHand repeats a statement for neighbouring elements, and now and then passes over one.
func (g *arrayLoop) unrolledByHand() {
	group := pick(g.generator, 2, 3, 4, 8)
	g.line("for (int i = 4; i < 2 * to - 60; i += %d) {", group)
	place, t := g.element()
	statement := fmt.Sprintf("%s = (%s) %s;", place, t, g.term(promoted(t), 1))
	statement = strings.NewReplacer("[j]", "[i]", "[gap + 4]", "[i]", "+ gap]", "]").Replace(statement)
	for k := range group {
		if !g.oneIn(20) {
			g.line("%s", strings.ReplaceAll(statement, "[i", fmt.Sprintf("[i + %d", k)))
		}
	}
}

func isFloating(t javaType) bool { return t == floatType || t == doubleType }

// promoted is the type in which Java computes with a type.
func promoted(t javaType) javaType {
	if slices.Contains([]javaType{"byte", "short", "char"}, t) {
		return intType
	}
	return t
}

func (g *arrayLoop) statement() {
	place, t := g.element()
	total := string(promoted(t)) + "Total"
	switch kind := g.IntN(10); {
	case kind < 6:
		g.line("%s = (%s) %s;", place, t, g.term(promoted(t), g.IntN(4)))
	case kind == 6 && isFloating(t):
		g.line("%s += %s;", total, g.term(t, 1))
	case kind == 6:
		g.line("%s += %s;", total, pick(g.generator, "i", "3 * i + gap", "j - i", g.term(promoted(t), 2)))
	case kind == 7 && (isFloating(t) || g.oneIn(2)):
		g.line("%s = Math.%s(%[1]s, %[3]s);", total, pick(g.generator, "min", "max"), g.term(promoted(t), 1))
	case kind == 7:
		g.line("%s %s= %s;", total, pick(g.generator, "-", "*", "&", "|", "^"), g.term(promoted(t), 1))
	case kind == 8 || g.isRegular:
		g.line("if (%s) %s += %s;", g.condition(1), pick(g.generator, "intTotal", "longTotal"), pick(g.generator, "1", "i", "gap"))
	default:
		g.line("if (%s == 77 + i || gap == 9) %s;", place, pick(g.generator, "break", "continue", "{ record(i); return; }"))
	}
}

func (g *arrayLoop) condition(depth int) string {
	if g.oneIn(8) {
		return pick(g.generator, "(gap & 1) == 0", "(i & 3) != 0 && i > gap", "Integer.compareUnsigned(i - 40, gap) < 0")
	}
	t := promoted(pick(g.generator, g.types[:]...))
	return g.term(t, depth) + pick(g.generator, " < ", " <= ", " > ", " >= ", " == ", " != ") + g.term(t, 0)
}

// term returns an expression of a promoted type. In its forms X is a term, S a simple one, Q a condition and N a count.
func (g *arrayLoop) term(t javaType, depth int) string {
	if depth == 0 {
		element, _ := g.element()
		return fmt.Sprintf("((%s) %s)", t, pick(g.generator, element, element, element, element, element, element, "i", "j", "gap", "l", "d", "3", "-77", "40000"))
	}
	forms := []string{"X + X", "X - X", "X * X", "-X", "Math.min(X, X)", "Math.max(X, X)", "Math.abs(X)", "Q ? S : S", "Q ? 5 : Q ? -1 : gap"}
	switch {
	case isFloating(t):
		forms = append(forms, "X / X", "Math.fma(X, X, X)", "Math.sqrt(X)", "Math.floor(X)", "Math.ceil(X)", "Math.rint(X)")
	case t == longType:
		forms = append(forms, "Long.rotateLeft(X, N)", "Long.bitCount(X)", "(int) X")
	default:
		forms = append(forms, "Integer.rotateRight(X, N)", "Integer.bitCount(X)", "(byte) X", "(short) X", "(char) X", "X & 0xff")
	}
	if !isFloating(t) {
		forms = append(forms, "X & X", "X | X", "X ^ X", "X << N", "X >> N", "X >>> N", "X >> N", "X >>> N", "X / 8", "X * 31")
	}
	var text strings.Builder
	for _, c := range pick(g.generator, forms...) {
		switch c {
		case 'X':
			text.WriteString(g.term(t, g.IntN(depth)))
		case 'S':
			text.WriteString(pick(g.generator, "i", "gap", "-9", "(i * 7)", "(("+string(t)+") d)"))
		case 'Q':
			text.WriteString(g.condition(depth - 1))
		case 'N':
			text.WriteString(pick(g.generator, "i", "gap", fmt.Sprint(g.IntN(9)), fmt.Sprint(g.IntN(70)), fmt.Sprint(g.IntN(32))))
		default:
			text.WriteRune(c)
		}
	}
	return fmt.Sprintf("((%s) (%s))", t, text.String())
}
