// Package vector translates the body of a loop into an ir.Kernel, which runs many trips at once.
//
// Java computes with ints where a program means bytes. So a value is translated for the number of its low bytes that
// its user needs, and arithmetic that never carries downwards is done in lanes that narrow. The widest lane decides how
// many there are. What the processor has no instruction for is spelt out here, so that the back end needs only a table.
package vector

import (
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
)

// Body is what the translation needs to know of a loop.
type Body interface {
	// IsUniform reports whether a value is the same in every trip, and can be had before the loop.
	IsUniform(v *ir.Value) bool
	// Place returns the stream of an access, and the bytes from that stream's index to the element.
	Place(access *ir.Value) (stream int, offset int64)
	// Flatten turns a phi that merges branches within the body into Selects, and returns any other value as it is.
	Flatten(v *ir.Value) *ir.Value
	// Next returns, flattened, what a phi of the header will be in the next trip.
	Next(phi *ir.Value) *ir.Value
}

// Target describes the processor.
type Target struct {
	Bytes      int  // of a vector: 32 for AVX2, 64 for AVX-512, or 0 for none
	CountsBits bool // it has LaneBitCount
}

// Plan is a kernel and what it needs around it.
type Plan struct {
	Kernel  *ir.Kernel
	Scalars []*ir.Value // uniform values and counters, to be given as they are in the first trip
	Combine []ir.Op     // how each result joins the value that its reduction had before; Invalid if it replaces it
}

type translator struct {
	Body
	Plan
	wide       bool // AVX-512
	countsBits bool
	nodes      []*node
	made       map[request]*node
	accesses   []*ir.Value
	loads      map[*ir.Value]*node
	failed     bool
}

type request struct {
	v     *ir.Value
	bytes uint8
}

// Translate returns nil if the loop has no vector form. The accesses are in the order of the body, and reductions are the
// phis of the header that are no counters.
func Translate(body Body, accesses, reductions []*ir.Value, target Target, down bool) *Plan {
	wide := target.Bytes == 64
	t := translator{
		Body: body, Plan: Plan{Kernel: &ir.Kernel{Masks: wide, Down: down}}, wide: wide, countsBits: target.CountsBits, accesses: accesses,
		made: map[request]*node{}, loads: map[*ir.Value]*node{},
	}
	stores := map[*ir.Value]*node{}
	for _, v := range accesses {
		if v.Op == ir.Store {
			stores[v] = t.access(ir.LaneStore, v, t.value(v.Args[1], elementLane(v).Bytes))
		}
	}
	var carries []*node
	for _, phi := range reductions {
		carries = append(carries, t.reduction(phi))
	}
	if t.failed || len(stores)+len(carries) == 0 {
		return nil
	}
	widest := uint8(1)
	for _, n := range t.nodes {
		widest = max(widest, n.Lane.Bytes)
	}
	t.Kernel.Lanes = target.Bytes / int(widest)
	if !t.schedule(stores, carries) {
		return nil
	}
	return &t.Plan
}

func laneOf(kind ir.Kind) ir.Lane {
	if kind.IsWide() {
		return ir.Lane{Bytes: 8, Float: kind.IsFloat()}
	}
	return ir.Lane{Bytes: 4, Float: kind.IsFloat()}
}

func elementLane(access *ir.Value) ir.Lane {
	return ir.Lane{Bytes: uint8(access.Access.Bytes()), Float: ir.KindOf(access.Access.Kind).IsFloat()}
}

func (t *translator) access(op ir.LaneOp, v *ir.Value, args ...*node) *node {
	s := ir.Step{Op: op, Lane: elementLane(v)}
	s.Stream, s.Aux = t.Place(v)
	return t.add(s, args...)
}

// fail gives up. It returns a stand-in, so that callers need not check.
func (t *translator) fail(bytes uint8) *node {
	t.failed = true
	return &node{Step: ir.Step{Lane: ir.Lane{Bytes: bytes}}}
}

// whole returns all of a value.
func (t *translator) whole(v *ir.Value) *node { return t.value(v, laneOf(v.Kind).Bytes) }

// value returns the low bytes of an integer, extended if it has fewer, or a floating-point number of that size.
func (t *translator) value(v *ir.Value, bytes uint8) *node {
	v = t.Flatten(v)
	if n := t.made[request{v, bytes}]; n != nil {
		return n
	}
	var n *node
	switch natural := laneOf(v.Kind); {
	case t.failed || v.Kind == ir.Ref || v.Kind == ir.Meta || natural.Float && bytes != natural.Bytes:
		return t.fail(bytes)
	case v.Op == ir.Const:
		n = t.constant(ir.Lane{Bytes: bytes, Float: natural.Float}, v.Aux)
	case t.IsUniform(v):
		n = t.scalar(v, bytes)
	case v.Op == ir.Load:
		if t.loads[v] == nil {
			t.loads[v] = t.access(ir.LaneLoad, v)
		}
		n = t.resize(t.loads[v], bytes, v.Access.Kind == classfile.Char || v.Access.Kind == classfile.Boolean)
	case bytes > natural.Bytes:
		n = t.resize(t.whole(v), bytes, false)
	case v.Op == ir.Phi:
		n = t.counter(v, bytes)
	case v.Op == ir.Select:
		n = t.choice(v, bytes)
	case v.Op == ir.Convert:
		n = t.conversion(v, bytes)
	case v.Op == ir.Reinterpret:
		n = t.resize(t.add(ir.Step{Op: ir.LaneOr, Lane: natural}, t.whole(v.Args[0]), t.whole(v.Args[0])), bytes, false)
	case natural.Float:
		n = t.floating(v)
	default:
		n = t.integer(v, bytes)
	}
	t.made[request{v, bytes}] = n
	return n
}

func (t *translator) scalar(v *ir.Value, bytes uint8) *node {
	natural := laneOf(v.Kind)
	t.Scalars = append(t.Scalars, v)
	s := ir.Step{Op: ir.LaneScalar, Lane: ir.Lane{Bytes: min(bytes, natural.Bytes), Float: natural.Float}, Aux: int64(len(t.Scalars) - 1)}
	return t.resize(t.add(s), bytes, false)
}

// counter translates a phi of the header. Only its own chain may use one that is a reduction.
func (t *translator) counter(phi *ir.Value, bytes uint8) *node {
	step := phi.Step()
	if step == 0 {
		return t.fail(bytes)
	}
	if t.Kernel.Down {
		step = -step
	}
	scaled := func(op ir.LaneOp) *node {
		n := t.add(ir.Step{Op: op, Lane: ir.Lane{Bytes: bytes}})
		if step == 1 {
			return n
		}
		return t.multiply(n, t.constant(n.Lane, step))
	}
	return t.binary(ir.LaneAdd, t.binary(ir.LaneAdd, t.scalar(phi, bytes), scaled(ir.LaneOffsets)), scaled(ir.LanePosition))
}
