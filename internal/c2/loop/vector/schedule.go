package vector

import (
	"math/bits"
	"slices"

	"dewar/internal/c2/ir"
)

// node is a step that has no registers yet.
type node struct {
	ir.Step
	args   []*node
	target *node // of a carry
	varies bool  // from round to round
	placed bool
	uses   int // that are still to get their registers
}

// mostNodes bounds the search for equal nodes, and the size of a kernel.
const mostNodes = 200

// shortRound is the most steps of a round whose time a reduction's latency decides.
const shortRound = 6

// add returns a node for a step, which is an earlier one if that is the same.
func (t *translator) add(s ir.Step, args ...*node) *node {
	if len(t.nodes) > mostNodes {
		return t.fail(s.Lane.Bytes)
	}
	isUnique := s.Op == ir.LaneLoad || s.Op == ir.LaneStore || s.Op == ir.LaneCarry || s.Op == ir.LaneSum
	n := &node{Step: s, args: args, varies: s.Op == ir.LanePosition || isUnique}
	if len(args) > 0 {
		n.From = args[0].Lane
	}
	n.varies = n.varies || slices.ContainsFunc(args, func(arg *node) bool { return arg.varies })
	if !isUnique {
		for _, o := range t.nodes {
			if o.Op == n.Op && o.Lane == n.Lane && o.Cond == n.Cond && o.Aux == n.Aux && o.varies == n.varies && slices.Equal(o.args, args) {
				return o
			}
		}
	}
	t.nodes = append(t.nodes, n)
	return n
}

func (t *translator) binary(op ir.LaneOp, x, y *node) *node {
	return t.add(ir.Step{Op: op, Lane: x.Lane}, x, y)
}

func (t *translator) constant(lane ir.Lane, value int64) *node {
	unused := 64 - 8*lane.Bytes
	return t.add(ir.Step{Op: ir.LaneConst, Lane: lane, Aux: value << unused >> unused})
}

// schedule orders the steps and gives them registers. It reports whether there are enough.
func (t *translator) schedule(stores map[*ir.Value]*node, carries []*node) (fits bool) {
	var before, round, after []*node
	var place func(n *node, list *[]*node)
	place = func(n *node, list *[]*node) {
		if n.placed {
			return
		}
		if n.placed = true; !n.varies && list == &round {
			list = &before
		}
		for _, arg := range n.args {
			place(arg, list)
			arg.uses++
		}
		*list = append(*list, n)
	}
	for _, carry := range carries {
		place(carry.target, &before)
	}
	// A load is made as late as can be, but not after a store that might overwrite it.
	for i, v := range t.accesses {
		if v.Op != ir.Store {
			continue
		}
		place(stores[v].args[0], &round)
		for _, earlier := range t.accesses[:i] {
			if load := t.loads[earlier]; load != nil && earlier.Access.Alias.Overlaps(v.Access.Alias) {
				place(load, &round)
			}
		}
		place(stores[v], &round)
	}
	for _, carry := range carries {
		place(carry, &round)
	}
	twins := map[*node]*node{}
	t.nodes = nil // what the last round computed from a reduction is out of date
	for i, carry := range carries {
		total := carry.target
		if len(round) <= shortRound && carry.Op == ir.LaneCarry {
			twin := &node{Step: total.Step, varies: true}
			place(twin, &before)
			twins[total], total = twin, t.combine(t.Combine[i], total, twin)
		}
		place(t.result(i, total), &after)
	}
	// What is made before the rounds and used in them lasts until they are over.
	var lasting []*node
	for _, n := range round {
		for _, arg := range n.args {
			if !arg.varies {
				arg.uses, lasting = arg.uses+1, append(lasting, arg)
			}
		}
	}
	r, k := registers{}, t.Kernel
	k.Before, k.Round = r.assign(before), r.assign(round)
	r.release(lasting)
	k.After = r.assign(after)
	k.Registers, k.Twins = r.count, map[uint8]uint8{}
	for partial, twin := range twins {
		k.Twins[partial.Dst] = twin.Dst
	}
	return !t.failed && r.count <= ir.KernelRegisters
}

type registers struct {
	taken uint64
	count int
}

func (r *registers) assign(nodes []*node) (steps []ir.Step) {
	for _, n := range nodes {
		switch n.Op {
		case ir.LaneStore, ir.LaneResult:
		case ir.LaneCarry, ir.LaneSum:
			n.Dst = n.target.Dst
		default:
			n.Dst = uint8(bits.TrailingZeros64(^r.taken))
			r.taken, r.count = r.taken|1<<n.Dst, max(r.count, int(n.Dst)+1)
		}
		for _, arg := range n.args {
			n.Args = append(n.Args, arg.Dst)
		}
		r.release(n.args)
		steps = append(steps, n.Step)
	}
	return steps
}

func (r *registers) release(nodes []*node) {
	for _, n := range nodes {
		if n.uses--; n.uses == 0 {
			r.taken &^= 1 << n.Dst
		}
	}
}
