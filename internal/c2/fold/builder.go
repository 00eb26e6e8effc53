// Package fold adds values to a graph in their simplest form.
//
// The parser builds through it and the optimiser passes every value through it again, so constant folding, algebra,
// value numbering, check elimination and load elimination are each written once. Blocks must be visited after their
// dominators. What is learnt in a block is kept with that block, and is used wherever the block dominates.
package fold

import (
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/code"
)

// Builder appends values to a block.
type Builder struct {
	F  *ir.Func
	VM query.VM
	// Block is where values go. It is nil where no path leads; values are then returned as they are.
	Block *ir.Block
	// Size counts the values that were appended.
	Size int

	memory      []*ir.Value
	numbers     numbering
	facts       factTable
	stableDepth map[*ir.Value]int // of constant arrays: how many dimensions have @Stable elements
}

// Start begins a compilation.
func (b *Builder) Start(f *ir.Func, vm query.VM) {
	b.F, b.VM, b.stableDepth = f, vm, map[*ir.Value]int{}
	b.Restart()
}

// Restart forgets what was learnt, for another walk over the graph.
func (b *Builder) Restart() {
	b.Block, b.Size, b.memory = nil, 0, b.memory[:0]
	b.numbers.reset()
	b.facts.reset()
}

// Point is the end of a block that has been put aside.
type Point struct {
	Block  *ir.Block
	Memory Memory
}

// Here returns the present place.
func (b *Builder) Here() Point { return Point{b.Block, b.F.CopyList(b.memory)} }

// MoveTo goes on at the end of another block.
func (b *Builder) MoveTo(p Point) { b.Block, b.memory = p.Block, append(b.memory[:0], p.Memory...) }

// Emit adds an operation.
func (b *Builder) Emit(op ir.Op, kind ir.Kind, args ...*ir.Value) *ir.Value {
	return b.Add(b.F.NewValue(op, kind, args...))
}

// Binary adds an operation whose result has the kind of its first operand.
func (b *Builder) Binary(op ir.Op, x, y *ir.Value) *ir.Value { return b.Emit(op, x.Kind, x, y) }

// WithConst is Binary with a constant of x's kind.
func (b *Builder) WithConst(op ir.Op, x *ir.Value, c int64) *ir.Value {
	if op >= ir.Shl && op <= ir.RotateLeft {
		return b.Binary(op, x, b.F.Const(ir.Int, c))
	}
	return b.Binary(op, x, b.F.Const(x.Kind, c))
}

// Add returns a value that is equal to v. That is v itself, appended to the block, if there is no simpler one.
func (b *Builder) Add(v *ir.Value) *ir.Value {
	switch {
	case b.Block == nil:
		return v
	case v.Op == ir.Guard:
		b.guard(v)
		return v
	case v.Op == ir.Load:
		return b.load(v)
	case v.Op == ir.Store:
		return b.store(v)
	case v.Op.IsPure():
		return b.pure(v)
	}
	b.Forget(v.Written())
	return b.append(v)
}

func (b *Builder) append(v *ir.Value) *ir.Value {
	b.Size++
	return b.Block.Append(v)
}

func (b *Builder) pure(v *ir.Value) *ir.Value {
	for i, arg := range v.Args {
		if isInteger(arg.Kind) && arg.Op != ir.Const && v.Op != ir.Select {
			if t := b.TypeOf(arg); t.Min == t.Max {
				v.Args[i] = b.F.Const(arg.Kind, t.Min)
			}
		}
	}
	if simpler := b.simplify(v); simpler != nil {
		return simpler
	}
	if v.Type = b.inferType(v); isInteger(v.Kind) && v.Type.Min == v.Type.Max {
		return b.F.Const(v.Kind, v.Type.Min)
	}
	if earlier := b.numbers.find(v, b.Block); earlier != nil {
		b.Learn(earlier, v.Type)
		return earlier
	}
	b.numbers.insert(v)
	return b.append(v)
}

func isInteger(k ir.Kind) bool { return k == ir.Int || k == ir.Long }

// Guard adds a check, unless it is known to pass. One that is known to fail ends the block.
func (b *Builder) Guard(t Test, reason code.TrapReason, state *ir.State) {
	v := b.F.NewValue(ir.Guard, ir.Void, t.X, t.Y)
	v.Cond, v.Reason, v.State = t.Cond, reason, state
	b.Add(v)
}

func (b *Builder) guard(v *ir.Value) {
	t := b.Canonical(TestOf(v))
	switch b.Decide(t) {
	case Never:
		b.Trap(v.Reason, v.State)
	case Sometimes:
		t.Into(v)
		b.Forget(v.Written())
		b.append(v)
		b.Assume(t)
	}
}

// Trap ends the block by leaving for the interpreter.
func (b *Builder) Trap(reason code.TrapReason, state *ir.State) {
	v := b.F.NewValue(ir.Trap, ir.Void)
	v.Reason, v.State = reason, state
	b.End(v)
}

// End gives the block its control. No path leads on from here.
func (b *Builder) End(control *ir.Value) {
	if b.Block != nil {
		b.append(control)
		b.Block = nil
	}
}

// Select adds the choice between two values.
func (b *Builder) Select(t Test, yes, no *ir.Value) *ir.Value {
	v := b.F.NewValue(ir.Select, yes.Kind, t.X, t.Y, yes, no)
	v.Cond = t.Cond
	return b.Add(v)
}

// Bool adds the truth of a comparison as 0 or 1.
func (b *Builder) Bool(t Test) *ir.Value { return b.Select(t, b.F.Int(1), b.F.Int(0)) }
