package vector

import (
	"math"
	"slices"

	"dewar/internal/c2/ir"
)

// A reduction folds a term into a value on each trip. Each lane folds its own terms, and the lanes are folded at the
// end. That changes the order, so a floating-point sum is made otherwise. What a lane holds meanwhile is
// no value of the program's, so nothing else may depend on it, and the types of the graph do not hold for it.

// reduction returns the step that updates the partial results of a phi of the header.
func (t *translator) reduction(phi *ir.Value) (carry *node) {
	lane, next := laneOf(phi.Kind), t.Next(phi)
	ops := []ir.Op{ir.Min, ir.Max, ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor}
	if lane.Float {
		ops = ops[:2]
	}
	c := chain{t, phi, map[*ir.Value]bool{}, map[*ir.Value]*node{}}
	at := slices.IndexFunc(ops, func(op ir.Op) bool { return c.folds(next, op, longestChain) })
	switch rest, term := c.link(next, ir.Add); {
	case phi.Kind == ir.Ref || phi.Kind == ir.Meta || len(t.Combine) == ir.KernelResults:
		return t.fail(lane.Bytes)
	case lane.Float && rest == phi && next.Op == ir.Add:
		return t.orderedSum(phi, term)
	case at < 0:
		return t.fail(lane.Bytes)
	}
	t.Combine = append(t.Combine, ops[at])
	partial := &node{Step: t.identity(ops[at], phi.Kind).Step, varies: true}
	t.nodes, c.made[phi] = append(t.nodes, partial), partial
	carry = t.add(ir.Step{Op: ir.LaneCarry, Lane: lane}, c.translate(next, ops[at]))
	carry.target = partial
	return carry
}

// orderedSum computes the terms of a floating-point sum together, and adds them one by one. The additions take as long as
// before, so only terms that take longer still gain.
func (t *translator) orderedSum(phi, term *ir.Value) (carry *node) {
	terms := t.whole(term)
	if !slices.ContainsFunc(t.nodes, func(n *node) bool { return n.varies && (n.Op == ir.LaneDiv || n.Op == ir.LaneSqrt) }) {
		return t.fail(terms.Lane.Bytes)
	}
	t.Combine = append(t.Combine, ir.Invalid)
	carry = t.add(ir.Step{Op: ir.LaneSum, Lane: terms.Lane}, terms)
	carry.target = &node{Step: t.scalar(phi, terms.Lane.Bytes).Step, varies: true}
	return carry
}

func (t *translator) identity(op ir.Op, kind ir.Kind) *node {
	lane := laneOf(kind)
	switch {
	case lane.Float && op == ir.Min:
		return t.number(lane, math.Inf(1))
	case lane.Float:
		return t.number(lane, math.Inf(-1))
	}
	return t.constant(lane, [...]int64{ir.Min: ir.AnyOf(kind).Max, ir.Max: ir.AnyOf(kind).Min, ir.Mul: 1, ir.And: -1}[op])
}

func (t *translator) combine(op ir.Op, x, y *node) *node {
	switch op {
	case ir.Min, ir.Max:
		return t.extreme(op, x, y)
	case ir.Mul:
		return t.multiply(x, y)
	}
	return t.binary(laneOps[op], x, y)
}

// result folds the lanes of a reduction, half upon half.
func (t *translator) result(number int, partial *node) *node {
	n := partial
	for half := t.Kernel.Lanes / 2; half > 0 && t.Combine[number] != ir.Invalid; half /= 2 {
		n = t.combine(t.Combine[number], n, t.add(ir.Step{Op: ir.LaneUpper, Lane: n.Lane, Aux: int64(half) * int64(n.Lane.Bytes)}, n))
	}
	return t.add(ir.Step{Op: ir.LaneResult, Lane: n.Lane, Aux: int64(number)}, n)
}

// chain is the values that lead from a reduction's phi to its next value.
type chain struct {
	*translator
	phi     *ir.Value
	depends map[*ir.Value]bool
	made    map[*ir.Value]*node
}

const longestChain = 8

func (c *chain) dependsOnPhi(v *ir.Value) bool {
	if v = c.Flatten(v); v.Op == ir.Phi || c.IsUniform(v) {
		return v == c.phi
	}
	depends, isKnown := c.depends[v]
	if !isKnown {
		depends = slices.ContainsFunc(v.Args, c.dependsOnPhi)
		c.depends[v] = depends
	}
	return depends
}

// link splits an application of op into the operand that depends on the phi and the term, or returns nils.
func (c *chain) link(v *ir.Value, op ir.Op) (rest, term *ir.Value) {
	if v.Op != op && c.extremeOf(v) != op && (v.Op != ir.Sub || op != ir.Add) {
		return nil, nil
	}
	if rest, term = v.Args[0], v.Args[1]; v.Op != ir.Sub && c.dependsOnPhi(term) {
		rest, term = term, rest
	}
	return rest, term
}

// folds reports whether v is the phi with terms folded in by op, perhaps only under conditions.
// Translating the terms and the conditions fails if they depend on any reduction.
func (c *chain) folds(v *ir.Value, op ir.Op, length int) bool {
	if v = c.Flatten(v); v == c.phi || length == 0 || c.IsUniform(v) {
		return v == c.phi
	}
	if rest, _ := c.link(v, op); rest != nil {
		return c.folds(rest, op, length-1)
	}
	return v.Op == ir.Select && c.folds(v.Args[2], op, length-1) && c.folds(v.Args[3], op, length-1)
}

func (c *chain) translate(v *ir.Value, op ir.Op) *node {
	if v = c.Flatten(v); c.made[v] != nil {
		return c.made[v]
	}
	switch rest, term := c.link(v, op); {
	case rest == nil:
		yes, no := c.translate(v.Args[2], op), c.translate(v.Args[3], op)
		c.made[v] = c.chooseBy(v, yes.Lane.Bytes, func(i int, bytes uint8) *node {
			if yes.Lane.Float && bytes != yes.Lane.Bytes {
				return c.fail(bytes)
			}
			return c.resize([...]*node{yes, no}[i], bytes, false)
		})
	case v.Op == ir.Sub:
		c.made[v] = c.binary(ir.LaneSub, c.translate(rest, op), c.whole(term))
	default:
		c.made[v] = c.combine(op, c.translate(rest, op), c.whole(term))
	}
	return c.made[v]
}
