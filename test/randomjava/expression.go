package randomjava

import (
	"fmt"
	"strings"
)

// templates gives the expressions of each type. A {type} is replaced by a random expression of that type,
// {number} by one of any numeric type, {same} by one of the type itself and {late} by a rare condition.
func templates(t javaType) []string {
	switch t {
	case booleanType:
		return []string{
			"({int} {compare} {int})", "({int} {compare} {int})", "({long} {compare} {long})", "({number} {compare} {number})",
			"({double} {compare} {double})", "(!({float} {compare} {float}))", "({same} && {same})", "({same} || {same})",
			"({same} ^ {same})", "({Node} == {Node})", "({Node} != null)", "({Node} instanceof {class})", "{late}",
			"(Integer.compareUnsigned({int}, {int}) < 0)",
		}
	case intType:
		return append(integerTemplates("Integer"), "({byte} + {char})", "({short} * {same})", "{int[]}.length",
			"Long.compare({long}, {long})", "Double.compare({double}, {double})", "Float.floatToIntBits({float})",
			"Long.bitCount({long})", "Long.numberOfLeadingZeros({long})", "Integer.numberOfTrailingZeros({same})",
			"Integer.numberOfLeadingZeros({same})", "Math.round({float})", "Integer.valueOf({same}).intValue()",
			"{Node}.apply({same})", "{Node}.apply({same})")
	case longType:
		return append(integerTemplates("Long"), "Double.doubleToLongBits({double})", "Math.multiplyHigh({same}, {same})",
			"({int} & 0xFFFFFFFFL)", "((long) {int} * {int})")
	case floatType:
		return append(floatTemplates(), "Float.intBitsToFloat({int})")
	case doubleType:
		return append(floatTemplates(), "Math.sqrt({same})", "Math.floor({same})", "Math.ceil({same})", "Math.rint({same})",
			"((Mixer) {Node}).mix({long}, {float})")
	case nodeType:
		return []string{"((Node) new {class}())", "((Node) new {class}().with({int}, {double}))", "({late} ? (Node) new Late() : {same})",
			"({late} ? null : {same})", "({late} ? (Node) (Left) {same} : {same})"}
	case intsType:
		return []string{"(new int[16])", "(new int[({late} ? {int} % 9 : 16)])", "{same}.clone()", "({late} ? null : {same})"}
	}
	return []string{"((" + string(t) + ") {number})"}
}

func integerTemplates(box string) []string {
	return []string{
		"({same} + {same})", "({same} - {same})", "({same} * {same})", "({same} & {same})", "({same} | {same})", "({same} ^ {same})",
		"({same} << {int})", "({same} >> {int})", "({same} >>> {int})", "(- {same})", "(~{same})",
		"({same} {divide} ({same} | 1))", "({same} {divide} {divisor})", "({same} {divide} ({late} ? 0 : -1))",
		"Math.min({same}, {same})", "Math.max({same}, {same})", "Math.abs({same})", "({late} ? Math.addExact({same}, {same}) : {same})",
		box + ".rotateLeft({same}, {int})", box + ".reverseBytes({same})", "{cast}{number})", "{cast}{number})",
	}
}

func floatTemplates() []string {
	return []string{
		"({same} + {same})", "({same} - {same})", "({same} * {same})", "({same} / {same})", "({same} * {same} + {same})",
		"({cast}{short}) % {same})", "(- {same})", "Math.min({same}, {same})", "Math.max({same}, {same})", "Math.abs({same})",
		"{cast}{number})", "{cast}{number})",
	}
}

// expression returns an expression of exactly the given type that can be an operand without more parentheses.
func (g *generator) expression(t javaType, depth int) string {
	if depth <= 0 || g.oneIn(6) {
		return g.leaf(t)
	}
	switch g.IntN(12) {
	case 0, 1:
		return g.place(t, depth)
	case 2:
		return g.fill("({boolean} ? {same} : {same})", t, depth)
	case 3:
		if call := g.call(t, depth); call != "" {
			return call
		}
	case 4:
		if t == intType && g.oneIn(2) {
			return "(" + g.place(t, depth) + pick(g, "++", "--") + ")"
		} else if g.oneIn(3) {
			return "(" + g.place(t, depth) + " = " + g.expression(t, depth-1) + ")"
		}
	}
	template := pick(g, templates(t)...)
	if g.isLeaf && (strings.Contains(template, ".apply(") || strings.Contains(template, ".mix(")) {
		return g.leaf(t)
	}
	return g.fill(template, t, depth)
}

func (g *generator) fill(template string, t javaType, depth int) string {
	before, rest, found := strings.Cut(template, "{")
	if !found {
		return template
	}
	hole, rest, _ := strings.Cut(rest, "}")
	var text string
	switch hole {
	case "same":
		text = g.expression(t, depth-1)
	case "number":
		text = g.expression(pick(g, numberTypes...), depth-1)
	case "cast":
		text = "((" + string(t) + ") "
	case "late":
		text = g.lateRound()
	case "compare":
		text = pick(g, "<", "<=", ">", ">=", "==", "!=")
	case "divide":
		text = pick(g, "/", "%")
	case "divisor":
		text = pick(g, "1", "-1", "2", "3", "7", "-8", "10", "641", "-1000", "65536", "0x7FFFFFFF", "0x80000000")
	case "class":
		text = pick(g, "Node", "Left", "Left", "Right")
	default:
		text = g.expression(javaType(hole), depth-1)
	}
	return before + text + g.fill(rest, t, depth)
}

// lateRound is false until the method has had time to reach the top tier.
func (g *generator) lateRound() string {
	return fmt.Sprintf("(round >= TAME_ROUNDS && (round & 31) == %d)", g.IntN(32))
}

func (g *generator) call(t javaType, depth int) string {
	for _, i := range g.Perm(len(g.methods)) {
		m := g.methods[i]
		isNumber := func(t javaType) bool { return t != booleanType && t != nodeType && t != intsType }
		if m.cost*g.repeats > g.budget || m.result != t && (!isNumber(t) || !isNumber(m.result)) {
			continue
		}
		g.budget -= m.cost * g.repeats
		var arguments []string
		for _, parameter := range m.parameters {
			arguments = append(arguments, g.expression(parameter, depth-2))
		}
		return fmt.Sprintf("((%s) %s(%s))", t, m.name, strings.Join(arguments, ", "))
	}
	return ""
}

func (g *generator) variable(t javaType, assignable bool) string {
	names := []string{t.stem() + "Static"}
	for _, v := range g.scope {
		if v.of == t && (!assignable || !v.isCounter) {
			names = append(names, v.name, v.name, v.name)
		}
	}
	return pick(g, names...)
}

// place returns something that can be both read and assigned.
func (g *generator) place(t javaType, depth int) string {
	switch choice := g.IntN(6); {
	case choice == 0:
		return g.expression(nodeType, depth-1) + "." + t.stem() + "Field"
	case choice == 1 && t == intType:
		return g.expression(intsType, depth-1) + "[" + g.index(depth-1) + "]"
	case choice <= 2:
		return t.stem() + "s[" + g.index(depth-1) + "]"
	}
	return g.variable(t, true)
}

// index is nearly always within the driver's arrays, which have 16 elements.
func (g *generator) index(depth int) string {
	for _, v := range g.scope {
		if v.isCounter && v.name != "step" && g.oneIn(2) {
			return v.name + pick(g, "", "", " & 15", " & 15", " + 1")
		}
	}
	return g.fill(pick(g, "{int} & 15", "{int} & 15", "{int} >>> 28", "3", "{late} ? {int} : 0"), intType, depth+1)
}

func (g *generator) leaf(t javaType) string {
	if t == nodeType || t == intsType || !g.oneIn(4) {
		return g.variable(t, false)
	}
	switch t {
	case booleanType:
		return pick(g, "true", "false")
	case longType:
		return pick(g, "0L", "1L", "(-1L)", "63L", "0x80000000L", "0xFFFFFFFFL", "Long.MIN_VALUE", "Long.MAX_VALUE", fmt.Sprintf("0x%xL", g.Uint64()))
	case floatType, doubleType:
		return "((" + string(t) + ") " + pick(g, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "0.1", "3e9", "1e19", "Float.MIN_VALUE",
			"Double.NaN", "Double.NEGATIVE_INFINITY", fmt.Sprintf("%.3f", g.NormFloat64()*100)) + ")"
	}
	number := pick(g, "0", "1", "2", "(-1)", "8", "31", "32", "127", "128", "255", "65535",
		"Integer.MIN_VALUE", "Integer.MAX_VALUE", fmt.Sprint(g.IntN(100)), fmt.Sprintf("0x%x", g.Uint32()))
	if t == intType {
		return number
	}
	return "((" + string(t) + ") " + number + ")"
}
