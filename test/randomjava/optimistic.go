package randomjava

import "fmt"

// settledLoop has two variables that each stay constant for as long as the other does, which may be for ever.
func (g *generator) settledLoop() {
	a, b, i := g.newName("a"), g.newName("b"), g.newName("i")
	first, second := g.IntN(3), g.IntN(3)
	g.line("int %s = %d, %s = %d;", a, first, b, second)
	g.line("for (int %[1]s = round & 3; %[1]s < 6; %[1]s++) {", i)
	g.line("if (%s %s %d) %s = %s;", a, pick(g, "!=", "!=", "<", ">", ">="), first, b, g.leaf(intType))
	g.line("switch (%s) { case %d -> %s = %d - %[3]s; default -> %[3]s += %[5]s; }", b, second, a, pick(g, 2*first, 2*first, 1), i)
	g.line("}")
	g.scope = append(g.scope, variable{name: a, of: intType}, variable{name: b, of: intType})
}

// clearedArray mixes stores of zero with others into a new array, some of them through a name that may be the same array.
func (g *generator) clearedArray() {
	array, alias, i := g.newName("z"), g.newName("z"), g.newName("i")
	g.line("int[] %s = new int[4 + (round & 3)], %s = (round & 4) == 0 ? %[1]s : new int[4];", array, alias)
	store := func(indices ...string) string {
		index := pick(g, append(indices, fmt.Sprint(g.IntN(4)), fmt.Sprint(g.IntN(4)), "round & 3")...)
		return fmt.Sprintf("%s[%s] = %s;", pick(g, array, array, array, alias), index, pick(g, "0", "0", "round | 1"))
	}
	for range 2 + g.IntN(4) {
		g.line("%s", pick(g, store(), store(),
			fmt.Sprintf("if ((round & %d) == 0) %s", 1<<g.IntN(5), store()),
			fmt.Sprintf("java.util.Arrays.fill(%s, 0);", array),
			fmt.Sprintf("for (int %[1]s = round & 1; %[1]s < 4; %[1]s++) { %s %s }", i, store(i), store(i))))
	}
	g.line("record(java.util.Arrays.hashCode(%s));", array)
}
