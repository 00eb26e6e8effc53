package randomjava

import "fmt"

const maxIndent = 7

func (g *generator) statements(count int) {
	for range count {
		g.statement()
	}
}

// block writes statements whose variables go out of scope afterwards.
func (g *generator) block(count int, declared ...variable) {
	outer := len(g.scope)
	g.scope = append(g.scope, declared...)
	g.statements(count)
	g.scope = g.scope[:outer]
}

func (g *generator) shortBlock() { g.block(1 + g.IntN(3)) }

func (g *generator) statement() {
	g.budget -= g.repeats
	choices := []func(){g.assignment, g.assignment, g.update, g.update, g.declaration, g.observation}
	if g.indent < maxIndent && g.budget > 2*g.repeats {
		choices = append(choices, g.branch, g.branch, g.loop, g.loop, g.switchStatement, g.try, g.locked, g.jump, g.bulkOperation)
		choices = append(choices, pick(g, g.settledLoop, g.clearedArray))
	}
	pick(g, choices...)()
}

func (g *generator) declaration() {
	v := variable{name: g.newName("v"), of: pick(g, valueTypes...)}
	g.line("%s %s = %s;", v.of, v.name, g.expression(v.of, 2))
	g.scope = append(g.scope, v)
}

func (g *generator) assignment() {
	t := pick(g, valueTypes...)
	g.line("%s = %s;", g.place(t, 2), g.expression(t, 3))
}

func (g *generator) update() {
	if t := pick(g, intType, longType, "byte", "short", "char"); g.oneIn(2) {
		g.line("%s %s= %s;", g.place(t, 2), pick(g, "^", "|", "&", "<<", ">>", ">>>"), g.expression(intType, 2))
		return
	}
	t := pick(g, numberTypes...)
	g.line("%s %s= %s;", g.place(t, 2), pick(g, "+", "+", "-", "*"), g.expression(pick(g, t, t, pick(g, numberTypes...)), 2))
}

func (g *generator) observation() { g.line("record(%s);", g.expression(pick(g, valueTypes...), 3)) }

func (g *generator) bulkOperation() {
	array := pick(g, numberTypes...).stem() + "s"
	if g.oneIn(3) {
		g.line("%s = %[1]s.clone();", array)
		return
	}
	g.line("System.arraycopy(%s, %s & 7, %[1]s, %[3]s & 7, %[4]d);", array, g.leaf(intType), g.leaf(intType), g.IntN(11))
}

func (g *generator) branch() {
	g.line("if (%s) {", g.expression(booleanType, 2))
	g.shortBlock()
	if g.oneIn(2) {
		g.line("} else {")
		g.shortBlock()
	}
	g.line("}")
}

func (g *generator) loop() {
	trips := min(2+g.IntN(15), g.budget/g.repeats/2+1)
	i, label := g.newName("i"), g.newName("loop")
	header := pick(g,
		"int %[1]s = 0; %[1]s < %[2]d; %[1]s++",
		"int %[1]s = %[2]d - 1; %[1]s >= 0; %[1]s--",
		"int %[1]s = 1; %[1]s <= %[2]d; %[1]s += 3",
		"int %[1]s = 0; %[1]s < %[2]d && %[1]s < ints.length; %[1]s++",
		"int %[1]s = round & 3; %[1]s < %[2]d; %[1]s++",
		"int %[1]s = Integer.MAX_VALUE - %[2]d; %[1]s > 0; %[1]s++",
	)
	g.line("%s: for (%s) {", label, fmt.Sprintf(header, i, trips))
	g.repeats *= trips
	g.loopLabels = append(g.loopLabels, label)
	g.block(1+g.IntN(3), variable{i, intType, true})
	g.loopLabels = g.loopLabels[:len(g.loopLabels)-1]
	g.repeats /= trips
	g.line("}")
}

// switchStatement makes a tableswitch of keys that are close together, and a lookupswitch of others.
func (g *generator) switchStatement() {
	stride, first := pick(g, 1, 1, 1000), g.IntN(7)-5
	g.line("switch (%s %% 7 * %d) {", g.expression(intType, 2), stride)
	for key := range 2 + g.IntN(4) {
		g.line("case %d: {", (first+key)*stride)
		g.block(1)
		if !g.oneIn(3) {
			g.line("break;")
		}
		g.line("}")
	}
	g.line("default: {")
	g.block(g.IntN(2))
	g.line("}")
	g.line("}")
}

func (g *generator) try() {
	g.line("try {")
	g.shortBlock()
	if g.oneIn(2) { // often enough for the handlers to be compiled
		g.line("if ((round & 7) == 1 && %s) throw new Failure(%s);", g.expression(booleanType, 1), g.expression(intType, 1))
		g.block(g.IntN(2))
	}
	hasFinally := g.oneIn(3)
	if !hasFinally || g.oneIn(2) {
		caught := g.newName("e")
		g.line("} catch (%s %s) {", pick(g, "RuntimeException", "RuntimeException", "Failure",
			"ArithmeticException | NullPointerException", "IndexOutOfBoundsException | ClassCastException"), caught)
		g.line("record(%s);", caught)
		g.block(g.IntN(2))
	}
	if hasFinally {
		g.line("} finally {")
		g.block(1)
	}
	g.line("}")
}

func (g *generator) locked() {
	g.line("synchronized (%s) {", g.expression(nodeType, 1))
	g.shortBlock()
	g.line("}")
}

// jump is always conditional, since javac refuses unreachable statements.
func (g *generator) jump() {
	condition := g.expression(booleanType, 2)
	switch {
	case len(g.loopLabels) > 0 && !g.oneIn(4):
		g.line("if (%s) %s %s;", condition, pick(g, "break", "continue"), pick(g, g.loopLabels...))
	case g.result != "" && g.oneIn(2):
		g.line("if ((round & 3) == 0 && %s) return %s;", condition, g.expression(g.result, 2))
	default:
		g.line("if (%s) throw new Failure(%s);", pick(g, g.lateRound(), "(round & 31) == 0 && "+condition), g.expression(intType, 1))
	}
}
