// Package randomjava writes random Java programs whose output the language specification fixes.
//
// A program calls each of its methods for thousands of rounds and prints checksums of the results, the exceptions
// and the heap. Early rounds are tame, so that the compilers speculate. Late ones bring nulls, extreme values,
// untaken branches and a new subclass, so that they must deoptimise. Some methods run one long loop instead, and
// get there by on-stack replacement.
package randomjava

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed driver.java.txt
var driver string

const (
	methodsPerProgram = 8
	methodBudget      = 120 // statements that one call may execute
	longLoopRounds    = 90_000
)

type javaType string

const (
	booleanType javaType = "boolean"
	intType     javaType = "int"
	longType    javaType = "long"
	floatType   javaType = "float"
	doubleType  javaType = "double"
	nodeType    javaType = "Node"
	intsType    javaType = "int[]"
)

var (
	numberTypes = []javaType{intType, intType, intType, longType, longType, floatType, doubleType, "byte", "short", "char"}
	valueTypes  = append([]javaType{booleanType, nodeType, nodeType, intsType}, numberTypes...)
)

// stem is how the driver names the fields, arrays and functions of a type.
func (t javaType) stem() string { return strings.ToLower(strings.Replace(string(t), "[]", "Array", 1)) }

type variable struct {
	name      string
	of        javaType
	isCounter bool // never assigned, so that loops end
}

type method struct {
	name       string
	result     javaType
	parameters []javaType
	cost       int
}

type generator struct {
	*rand.Rand
	out     strings.Builder
	indent  int
	names   int
	methods []method // a method calls only earlier ones, so that calls end

	result     javaType
	scope      []variable
	loopLabels []string
	budget     int
	repeats    int // how often the current statement may run in one call
	isLeaf     bool
}

// ClassName is the main class of a seed's program.
func ClassName(seed uint64) string { return fmt.Sprint("Random", seed) }

// Program returns the Java source for a seed.
func Program(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), indent: 1}
	g.line("static class Node extends Fields implements Mixer {")
	g.virtualMethods()
	for _, class := range []string{"Left extends Node", "Right extends Node", "Late extends Left"} {
		g.line("static class %s {", class)
		g.virtualMethods()
	}
	var runs []string
	for i := range methodsPerProgram {
		runs = append(runs, g.staticMethod(fmt.Sprint("m", i), i%4 == 3))
	}
	g.line("public static void main(String[] args) {")
	for _, run := range runs {
		g.line("%s", run)
	}
	g.line("}")
	return "public class " + ClassName(seed) + " {\n" + g.out.String() + "\n" + driver + "}\n"
}

// line writes one line, indented by the braces at its ends.
func (g *generator) line(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.HasPrefix(text, "}") {
		g.indent--
	}
	g.out.WriteString(strings.Repeat("    ", g.indent) + text + "\n")
	if strings.HasSuffix(text, "{") {
		g.indent++
	}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) newName(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) virtualMethods() {
	g.isLeaf = true
	g.method("public", method{name: "apply", result: intType, parameters: []javaType{intType}}, 2, func() { g.statements(1) })
	g.method("public", method{name: "mix", result: doubleType, parameters: []javaType{longType, floatType}}, 2, func() { g.statements(1) })
	g.isLeaf = false
	g.line("}")
}

// staticMethod writes a method and returns the statement that exercises it.
func (g *generator) staticMethod(name string, loopsLong bool) string {
	m := method{name: name, result: pick(g, valueTypes...)}
	var arguments []string
	for range g.IntN(10) {
		t := pick(g, valueTypes...)
		m.parameters, arguments = append(m.parameters, t), append(arguments, t.stem()+"Input()")
	}
	body, run := func() { g.statements(2 + g.IntN(6)) }, "repeat"
	if loopsLong {
		body, run = g.longLoop, "once"
	}
	m.cost = g.method(pick(g, "static", "static", "static", "static synchronized"), m, methodBudget, body)
	if !loopsLong {
		g.methods = append(g.methods, m)
	}
	return fmt.Sprintf(`%s("%s", () -> record(%s(%s)));`, run, name, name, strings.Join(arguments, ", "))
}

// method writes a method and returns its cost in statements.
func (g *generator) method(modifiers string, m method, budget int, body func()) int {
	g.result, g.scope, g.budget, g.repeats = m.result, nil, budget, 1
	var parameters []string
	for _, t := range m.parameters {
		g.scope = append(g.scope, variable{name: g.newName("p"), of: t})
		parameters = append(parameters, string(t)+" "+g.scope[len(g.scope)-1].name)
	}
	g.line("%s %s %s(%s) {", modifiers, m.result, m.name, strings.Join(parameters, ", "))
	for range g.IntN(min(budget, 10)) {
		g.declaration()
	}
	body()
	for _, v := range g.scope {
		if !g.oneIn(4) { // the rest die early, or never escape
			g.line("record(%s);", v.name)
		}
	}
	g.line("return %s;", g.expression(m.result, 2))
	g.line("}")
	return budget - g.budget + 1
}

// longLoop keeps going after exceptions and has no way out but its end.
func (g *generator) longLoop() {
	result := g.result
	g.result = ""
	g.line("for (int step = 0; step < %d; step++) {", longLoopRounds)
	g.line("round = step - %d;", longLoopRounds-20_000)
	g.line("try {")
	g.budget = methodBudget / 4
	g.block(2+g.IntN(4), variable{"step", intType, true})
	g.line("} catch (RuntimeException e) {")
	g.line("recover(e);")
	g.line("}")
	g.line("}")
	g.result = result
}
