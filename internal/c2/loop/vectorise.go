package loop

import (
	"math/bits"
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/loop/vector"
	"dewar/internal/classfile"
)

// vectorBody is a loop as package vector sees it.
type vectorBody struct {
	*editor
	streams  []*ir.Value // an access for each run of elements; others may be a constant away from it
	accesses []*ir.Value // to streams, in order
	uniform  []*ir.Value // loads from one place, which stay in the loop as they might be overwritten
	group    int64       // elements of each stream that one trip covers
	choices  map[*ir.Value]*ir.Value
}

// mostStreams leaves registers for the vector loop's own counters.
const mostStreams = 8

// vectorise runs a loop that works element by element on several trips at once.
func (e *editor) vectorise(s Settings) (changed bool) {
	body := vectorBody{editor: e, group: 1, choices: map[*ir.Value]*ir.Value{}}
	if s.Vectors.Bytes == 0 || e.otherExits {
		return false
	}
	if !body.findAccesses() {
		if body.streams, body.accesses, body.uniform = nil, nil, nil; !body.findGroup() {
			return false
		}
	}
	var sums []*ir.Value
	for _, phi := range e.Header.Phis {
		if !phi.IsCounter() {
			sums = append(sums, phi)
		}
	}
	down := len(body.streams) > 0 && e.direction(body.streams[0]) < 0
	plan := vector.Translate(&body, body.accesses, sums, s.Vectors, down)
	if plan == nil || len(body.streams) > mostStreams {
		return false
	}
	kernel := plan.Kernel
	granule := max(kernel.Lanes>>bits.TrailingZeros64(uint64(body.group)), 1)
	if kernel.Masks {
		granule = 1
	}
	conflicts, possible := body.conflicts(kernel.Lanes)
	if !possible || e.trips < float64(granule) {
		return false
	}
	kernel.Streams = len(body.streams)
	e.inStrips(granule, s.StripTrips*bulkTrips, func(count *ir.Value) {
		if body.group > 1 {
			body.requireInStep()
		}
		for _, pair := range conflicts {
			if slices.Contains(body.uniform, pair[0]) {
				e.requireUnwritten(pair[0], pair[1], count)
			} else {
				e.requireApart(pair[0], pair[1], e.F.Int(kernel.Lanes))
			}
		}
		body.run(plan, count, sums)
	})
	return true
}

// findAccesses reports whether the loop does nothing but compute, and walk through arrays in one direction.
func (b *vectorBody) findAccesses() bool {
	for _, block := range b.Blocks {
		if v := block.Control; v.Op == ir.Switch || v.Op == ir.If && !v.Cond.IsComparison() {
			return false
		}
	}
	for _, v := range b.work() {
		switch {
		case v.Op.IsPure(), v.Op == ir.KeepAlive && b.hasInvariantArgs(v): // the loop itself follows, and keeps it alive
		case !isPrimitiveAccess(v):
			return false
		case v.Op == ir.Load && b.isPlainAccess(v) && b.hasInvariantArgs(v):
			b.uniform = append(b.uniform, v)
		case b.direction(v) == 0 || len(b.streams) > 0 && b.direction(v) != b.direction(b.streams[0]):
			return false
		default:
			b.addAccess(v)
		}
	}
	return true
}

func isPrimitiveAccess(v *ir.Value) bool {
	return (v.Op == ir.Load || v.Op == ir.Store) && v.Access.Kind != classfile.Reference && v.Access.Kind != ir.MetaLetter
}

func (b *vectorBody) addAccess(v *ir.Value) {
	if b.accesses = append(b.accesses, v); b.streamOf(v) < 0 {
		b.streams = append(b.streams, v)
	}
}

func (b *vectorBody) streamOf(access *ir.Value) int {
	return slices.IndexFunc(b.streams, func(first *ir.Value) bool {
		_, isConstant := indexDistance(first, access)
		return first == access || isConstant && first.Args[0] == access.Args[0] && sameElements(first, access)
	})
}

// conflicts returns the pairs of accesses that must be checked at run time, unless some pair is sure to fail.
func (b *vectorBody) conflicts(lanes int) (pairs [][2]*ir.Value, possible bool) {
	const mostPairs = 16
	if b.group > 1 {
		return nil, true
	}
	all := slices.Concat(b.uniform, b.accesses)
	for i, earlier := range all {
		for _, later := range all[max(i+1, len(b.uniform)):] {
			if !earlier.Access.Alias.Overlaps(later.Access.Alias) || earlier.Op == ir.Load && later.Op == ir.Load {
				continue
			}
			isSure := !sameElements(earlier, later)
			if i >= len(b.uniform) && areRawAlike(earlier, later) {
				isSure = false
			} else if !isSure && i >= len(b.uniform) {
				lead, isConstant := b.lead(earlier, later)
				if isSure = isConstant; isConstant && (lead <= 0 || lead >= int64(lanes)) {
					continue
				}
			}
			if isSure && earlier.Args[0] == later.Args[0] || earlier.Args[0].Kind != ir.Ref {
				return nil, false
			}
			pairs = append(pairs, [2]*ir.Value{earlier, later})
		}
	}
	return pairs, len(pairs) <= mostPairs
}

// run adds the vector loop, and brings what the loop carries up to date.
func (b *vectorBody) run(plan *vector.Plan, count *ir.Value, sums []*ir.Value) {
	args := []*ir.Value{b.WithConst(ir.Mul, count, b.group)}
	for _, access := range b.streams {
		if isRaw(access) {
			args = append(args, access.Args[0], b.scaledIndex(access))
		} else {
			args = append(args, access.Args[0], b.now(access.Index()))
		}
	}
	for _, v := range plan.Scalars {
		args = append(args, b.now(v))
	}
	loop := b.F.NewValue(ir.VectorLoop, ir.Void, args...)
	loop.Aux, b.F.Kernels = int64(len(b.F.Kernels)), append(b.F.Kernels, plan.Kernel)
	b.Add(loop)
	b.advance(count)
	for i, phi := range sums {
		part := b.Load(ir.KernelResult(i, phi.Kind), ir.AnyOf(phi.Kind), b.F.Constant(ir.Thread, ir.Meta, 0), nil)
		total := &b.carried[slices.Index(b.Header.Phis, phi)]
		switch op := plan.Combine[i]; {
		case op == ir.Invalid:
			*total = part
		case phi.Kind.IsFloat() || op != ir.Min && op != ir.Max:
			*total = b.Binary(op, *total, part)
		case op == ir.Min:
			*total = b.Select(fold.Is(part, ir.Lt, *total), part, *total)
		default:
			*total = b.Select(fold.Is(part, ir.Lt, *total), *total, part)
		}
	}
}

// IsUniform implements vector.Body.
func (b *vectorBody) IsUniform(v *ir.Value) bool {
	return b.isInvariant(v) || slices.Contains(b.uniform, v)
}

// Place implements vector.Body.
func (b *vectorBody) Place(access *ir.Value) (stream int, offset int64) {
	stream = b.streamOf(access)
	elements, _ := indexDistance(b.streams[stream], access)
	return stream, int64(access.Access.Offset) + elements<<access.Access.Shift
}

// Next implements vector.Body.
func (b *vectorBody) Next(phi *ir.Value) *ir.Value {
	return b.Flatten(b.choose(phi, b.last, map[*ir.Block]*ir.Value{}))
}

// Flatten implements vector.Body.
func (b *vectorBody) Flatten(v *ir.Value) *ir.Value {
	if v.Op != ir.Phi || b.isInvariant(v) || b.isCarried(v) {
		return v
	}
	if b.choices[v] == nil {
		b.choices[v] = b.Flatten(b.choose(v, v.Block.Idom, map[*ir.Block]*ir.Value{}))
	}
	return b.choices[v]
}

// choose returns the operand that a phi takes on the paths from a block, as a tree of Selects that is in no block's list.
// It returns nil if those paths pass the phi by.
func (b *vectorBody) choose(phi *ir.Value, from *ir.Block, known map[*ir.Block]*ir.Value) (choice *ir.Value) {
	if choice, isKnown := known[from]; isKnown {
		return choice
	}
	var arms []*ir.Value
	for _, succ := range from.Succs {
		if succ == phi.Block {
			arms = append(arms, phi.Args[succ.PredIndex(from)])
		} else if succ != b.Header && b.Contains(succ) {
			if arm := b.choose(phi, succ, known); arm != nil {
				arms = append(arms, arm)
			}
		}
	}
	switch {
	case len(arms) == 2 && arms[0] != arms[1]:
		t := fold.TestOf(from.Control)
		choice = b.F.NewValue(ir.Select, phi.Kind, t.X, t.Y, arms[0], arms[1])
		choice.Cond, choice.Type, choice.Block = t.Cond, phi.Type, from
	case len(arms) > 0:
		choice = arms[0]
	}
	known[from] = choice
	return choice
}
