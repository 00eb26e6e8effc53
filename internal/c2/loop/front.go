package loop

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// editor builds in front of a loop.
type editor struct {
	*fold.Builder
	*shape
	carried []*ir.Value // what the header's phis would be if a trip began here
	ways    []way
}

// way is an open block from which a trip is to begin.
type way struct {
	block   *ir.Block
	carried []*ir.Value
}

// unlikely is the share of entries that are taken to fail a test made for safety's sake.
const unlikely = 0.02

// begin moves to the end of the preheader. Values may then be added without harm, even if nothing comes of them.
func (e *editor) begin() {
	e.Restart()
	e.MoveTo(fold.Point{Block: e.Preheader()})
	e.carried = make([]*ir.Value, len(e.Header.Phis))
	for i, phi := range e.Header.Phis {
		e.carried[i] = phi.Args[0]
	}
}

func (e *editor) newBlock(freq float64, idom *ir.Block) *ir.Block {
	b := e.F.NewBlock(freq)
	b.SetIdom(idom)
	return b
}

// jump ends a block. If that is the preheader, it no longer leads to the loop.
func (e *editor) jump(from, to *ir.Block) {
	from.Succs = from.Succs[:0]
	from.Append(e.F.NewValue(ir.Jump, ir.Void))
	from.AddEdge(to)
}

// branch goes on where a test holds, and returns the block where it does not, which has that share of the runs.
func (e *editor) branch(t fold.Test, share float64) (otherwise *ir.Block) {
	from := e.Block
	then, otherwise := e.newBlock(from.Freq*(1-share), from), e.newBlock(from.Freq*share, from)
	from.Succs = from.Succs[:0]
	from.Append(e.F.NewValue(ir.If, ir.Void, t.X, t.Y)).Cond = t.Cond
	from.AddEdge(then)
	from.AddEdge(otherwise)
	e.MoveTo(fold.Point{Block: then})
	return otherwise
}

// require leaves the remaining trips to the loop itself unless a test holds.
func (e *editor) require(t fold.Test, share float64) {
	if !e.Holds(t) {
		e.ways = append(e.ways, way{e.branch(t, share), e.carried})
	}
}

// merge goes on from where some ways meet.
func (e *editor) merge(ways []way, idom *ir.Block) {
	joined := e.newBlock(0, idom)
	for _, w := range ways {
		e.jump(w.block, joined)
		joined.Freq += w.block.Freq
	}
	e.carried = make([]*ir.Value, len(e.Header.Phis))
	for i, original := range e.Header.Phis {
		phi := joined.Append(e.F.NewValue(ir.Phi, original.Kind))
		for _, w := range ways {
			phi.Args = append(phi.Args, w.carried[i])
		}
		phi.Type, e.carried[i] = original.Type, phi
	}
	e.MoveTo(fold.Point{Block: joined})
}

// end leads every way, and the present block if there is one, into the loop, which now runs that many trips.
func (e *editor) end(trips float64) {
	if e.Block != nil {
		e.ways = append(e.ways, way{e.Block, e.carried})
	}
	e.merge(e.ways, e.Preheader())
	e.Block.Append(e.F.NewValue(ir.Jump, ir.Void))
	e.Block.Succs, e.Header.Preds[0] = append(e.Block.Succs, e.Header), e.Block
	for i, phi := range e.Header.Phis {
		phi.Args[0] = e.carried[i]
	}
	scale := e.Block.Freq * trips / e.Header.Freq
	for _, b := range e.Blocks {
		b.Freq *= scale
	}
}

// openLoop starts a new loop that carries what the old one does.
func (e *editor) openLoop(trips float64, polls bool) (header *ir.Block) {
	e.merge([]way{{e.Block, e.carried}}, e.Block)
	e.Block.Freq *= trips
	if polls {
		e.Block.Append(e.newTrip().value(e.poll))
	}
	return e.Block
}

// closeLoop jumps back. No path leads on from here.
func (e *editor) closeLoop(header *ir.Block) {
	for i, next := range e.carried {
		header.Phis[i].Args = append(header.Phis[i].Args, next)
	}
	e.jump(e.Block, header)
	e.Block = nil
}

// now computes what a value that has a stride, or a load with such operands, would be in a trip that began here.
func (e *editor) now(v *ir.Value) *ir.Value {
	switch {
	case e.isInvariant(v):
		return v
	case e.isCarried(v):
		return e.carried[slices.Index(e.Header.Phis, v)]
	}
	c := e.F.CopyValue(v)
	for i, arg := range v.Args {
		c.Args[i] = e.now(arg)
	}
	return e.Add(c)
}

func (e *editor) passesNow(b bound) fold.Test { return fold.Is(e.now(b.X), b.Cond, e.now(b.Y)) }

// furtherTrips computes, as an unsigned number, how many trips after this one will pass a bound that this one passes.
func (e *editor) furtherTrips(b bound) *ir.Value {
	room := e.now(b.X)
	if !b.falls {
		if room = e.Binary(ir.Sub, e.now(b.Y), room); b.Cond != ir.Le && b.Cond != ir.BelowEq {
			room = e.WithConst(ir.Add, room, -1)
		}
	}
	return e.WithConst(ir.UnsignedDiv, room, b.speed)
}

// as converts between Int and Long.
func (e *editor) as(kind ir.Kind, v *ir.Value) *ir.Value {
	if v.Kind == kind {
		return v
	}
	return e.Emit(ir.Convert, kind, v)
}

// after computes a counter some trips from now.
func (e *editor) after(counter, trips *ir.Value) *ir.Value {
	stride, _ := e.stride(counter)
	return e.Binary(ir.Add, e.now(counter), e.WithConst(ir.Mul, e.as(counter.Kind, trips), stride))
}

// advance moves every counter on by some trips.
func (e *editor) advance(trips *ir.Value) {
	carried := slices.Clone(e.carried)
	for i, phi := range e.Header.Phis {
		if phi.IsCounter() {
			carried[i] = e.after(phi, trips)
		}
	}
	e.carried = carried
}

// longestStrip bounds the trips between two polls, whatever the settings say.
const longestStrip = 1 << 16

// inStrips has run build code for count trips that all pass every bound. The count is a positive multiple of granule,
// which is a power of two, and at most about strip. That code is repeated, with a poll, until few trips are left:
//
//	for {
//		poll
//		count := min(trips that will pass, strip) &^ (granule-1)
//		if count == 0 { break }
//		run(count)
//		if count != strip { break }
//	}
//	the loop itself
func (e *editor) inStrips(granule, strip int, run func(count *ir.Value)) {
	strip = (min(max(strip, 1), longestStrip) + granule - 1) &^ (granule - 1)
	strips := 1 + max(e.trips/float64(strip), unlikely)
	e.begin()
	var header *ir.Block
	if e.poll != nil {
		header = e.openLoop(strips, true)
	}
	further, endsSoon := e.F.Int(strip-1), true
	for _, b := range e.bounds {
		e.require(e.passesNow(b), unlikely)
		if endsSoon = endsSoon && b.exact; b.speed != 0 {
			passing := e.furtherTrips(b)
			further = e.Select(fold.Is(passing, ir.Below, e.as(passing.Kind, further)), e.as(ir.Int, passing), further)
		}
	}
	count := e.WithConst(ir.And, e.WithConst(ir.Add, further, 1), -int64(granule))
	if granule > 1 {
		e.require(fold.Is(count, ir.Ne, e.F.Int(0)), unlikely)
	}
	ways := len(e.ways)
	run(count)
	if endsSoon = endsSoon && len(e.ways) == ways; header != nil {
		e.ways = append(e.ways, way{e.branch(fold.Is(count, ir.Eq, e.F.Int(strip)), 1/strips), e.carried})
		e.closeLoop(header)
	}
	if e.end(1 + float64(granule)/2); endsSoon && e.poll != nil {
		e.Header.Values = slices.Delete(e.Header.Values, 0, 1)
	}
}

// dissolve makes the loop's next trip its last, given that it fails a bound. A failing guard ends the loop by itself.
func (e *editor) dissolve(b bound) {
	if from := b.at.Block; b.at.Op == ir.If {
		stay := slices.IndexFunc(from.Succs, e.Contains)
		from.Succs[stay].RemovePred(from)
		from.Succs = slices.Delete(from.Succs, stay, stay+1)
		from.Append(e.F.NewValue(ir.Jump, ir.Void))
	}
}
