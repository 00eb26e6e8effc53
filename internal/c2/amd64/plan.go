package amd64

import (
	"math"

	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
)

const (
	// foldWindow is how far apart two values may be and still become one instruction.
	foldWindow = 8
	// unmappedBytes is how much of the address space, from zero, is sure to fault.
	unmappedBytes = 4096
)

// plan decides which values of a block become part of another's instruction.
func (c *compilation) plan(b *ir.Block) {
	for i, v := range b.Values {
		if v.Op == ir.Guard && c.mayFault {
			c.planNullCheck(v, b.Values[i+1:])
		}
		c.planOperands(v, b.Values[:i])
	}
	c.planOperands(b.Control, b.Values)
}

// planNullCheck hands a null check to the next access to the same object.
func (c *compilation) planNullCheck(guard *ir.Value, after []*ir.Value) {
	object := guard.Args[0]
	if guard.Reason != code.TrapNullCheck || guard.Cond != ir.Ne || !guard.Args[1].IsNull() || object.Op.IsConstant() {
		return
	}
	for _, v := range after[:min(len(after), foldWindow)] {
		if (v.Op == ir.Load || v.Op == ir.Store) && v.Args[0] == object {
			if v.Index() == nil && uint32(v.Access.Offset) < unmappedBytes && (v.Uses > 0 || v.IsPinned()) {
				c.values[v.ID].fault, c.values[guard.ID].folded = guard, true
			}
			return
		}
		if !c.isQuiet(v) {
			return
		}
	}
}

// isQuiet reports whether a null check may be put off until after v.
func (c *compilation) isQuiet(v *ir.Value) bool {
	return v.Op.IsPure() && !v.Op.Has(ir.Checked) ||
		v.Op == ir.Load && !v.Access.Ordered && v.Index() == nil && c.values[v.ID].fault == nil && !mayHideNull(v.Args[0])
}

// mayHideNull reports whether an object may be another under a new name, and so rely on that one's null check.
// Copying a loop turns its Select into a phi at the exit.
func mayHideNull(v *ir.Value) bool { return v.Op == ir.Select || v.Op == ir.Phi && !v.Type.NonNull }

func (c *compilation) planOperands(v *ir.Value, before []*ir.Value) {
	if v.Uses == 0 && !v.IsPinned() {
		return
	}
	switch v.Op {
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor:
		left, right := v.Args[0], v.Args[1]
		if _, narrows := narrowing(v); narrows {
			c.foldLoad(v, left, before)
		}
		if left.Op.IsConstant() || right.Op.IsConstant() {
			return
		}
		if v.Op == ir.Add && (c.foldScale(v, right) || c.foldScale(v, left)) {
			return
		}
		if !c.foldLoad(v, right, before) {
			c.foldLoad(v, left, before)
		}
	case ir.Sub, ir.Div:
		if v.Op == ir.Sub || v.Kind.IsFloat() {
			c.foldLoad(v, v.Args[1], before)
		}
	case ir.Narrow:
		c.foldLoad(v, v.Args[0], before)
	case ir.Convert:
		if !v.Args[0].Kind.IsFloat() {
			c.foldLoad(v, v.Args[0], before)
		}
	case ir.If, ir.Guard, ir.Select:
		if v.Cond.IsComparison() && !v.Args[0].Kind.IsFloat() && !c.values[v.ID].folded {
			c.planComparison(v, before)
		}
	default:
		if v.Op.IsAccess() && v.Index() != nil {
			c.planIndex(v)
		}
	}
}

func onlyFor(user, v *ir.Value) bool { return v.Uses == 1 && v.Block == user.Block }

// isPlain reports whether v makes no other value itself, so that another may make v.
func (c *compilation) isPlain(v *ir.Value) bool {
	return !c.values[v.Args[0].ID].folded && !c.values[v.Args[1].ID].folded
}

func (c *compilation) foldScale(user, v *ir.Value) bool {
	folds := v.Op == ir.Shl && onlyFor(user, v) && isSmall(v.Args[1]) && uint64(v.Args[1].Aux) <= 3
	c.values[v.ID].folded = folds
	return folds
}

func (c *compilation) planComparison(v *ir.Value, before []*ir.Value) {
	left, right := v.Args[0], v.Args[1]
	if v.Cond <= ir.Ne && left.Op == ir.And && onlyFor(v, left) && c.isPlain(left) &&
		(right.IsConst(0) || right == left.Args[1] && isSmall(right) && ir.IsPowerOfTwo(right.Aux)) {
		c.values[left.ID].folded = true
		if isSmall(left.Args[1]) && onlyFor(left, left.Args[0]) {
			c.foldLoad(v, left.Args[0], before)
		}
		return
	}
	// An object constant is a memory operand itself.
	if left.Op != ir.ConstObject && right.Op != ir.ConstObject && !c.foldLoad(v, left, before) {
		c.foldLoad(v, right, before)
	}
}

// foldLoad makes a load the memory operand of its one user, if it can be put off until then.
func (c *compilation) foldLoad(user, load *ir.Value, before []*ir.Value) bool {
	if load.Op != ir.Load || load.Access.Ordered || !onlyFor(user, load) {
		return false
	}
	compares := user.Op.Has(ir.Conditional)
	kind, narrows := narrowing(user)
	switch {
	case narrows && macro.WidthOf(kind) <= accessWidth(load), accessWidth(load) == width(load):
	case !compares || !comparesNarrow(user, load):
		return false
	}
	// An instruction that can fault must not write its result first.
	fault := c.values[load.ID].fault
	if fault != nil && !compares && !narrows {
		return false
	}
	for i := len(before) - 1; i >= max(0, len(before)-foldWindow); i-- {
		switch v := before[i]; {
		case v == load:
			c.values[load.ID].folded = true
			c.values[user.ID].absorbs, c.values[user.ID].fault = load, fault
			return true
		case v.Written() != 0 || v.Op.Has(ir.Writes|ir.Stops),
			fault != nil && (!c.isQuiet(v) || v.Op == ir.Load && v.Args[0] == load.Args[0]):
			return false
		}
	}
	return false
}

// narrowing reports whether v only extends the low bytes of its first operand, and as which kind.
func narrowing(v *ir.Value) (classfile.Kind, bool) {
	switch {
	case v.Op == ir.Narrow:
		return classfile.Kind(v.Aux), true
	case v.Op != ir.And:
	case v.Args[1].IsConst(math.MaxUint8):
		return classfile.Boolean, true
	case v.Args[1].IsConst(math.MaxUint16):
		return classfile.Char, true
	case v.Args[1].IsConst(math.MaxUint32):
		return classfile.Int, true
	}
	return 0, false
}

// comparesNarrow reports whether a byte or a short is only tested for being some constant.
func comparesNarrow(user, load *ir.Value) bool {
	constant, bounds := user.Args[1], ir.RangeOf(load.Access.Kind)
	return user.Cond <= ir.Ne && user.Args[0] == load && isSmall(constant) &&
		constant.Aux >= bounds.Min && constant.Aux <= bounds.Max && (load.Access.Kind != classfile.Boolean || constant.Aux == 0)
}

// planIndex moves the constant of an index i+n into the displacement, if i as an address has the same value.
func (c *compilation) planIndex(access *ir.Value) {
	const largest = 1 << 20
	index := access.Index()
	if index.Op == ir.Add && onlyFor(access, index) && isSmall(index.Args[1]) && !index.Args[0].Op.IsConstant() &&
		max(index.Args[1].Aux, -index.Args[1].Aux) < largest && (index.Kind == ir.Long || index.Args[0].Type.Min >= 0) {
		c.values[index.ID].folded = true
		index = index.Args[0]
	} else if index.Op == ir.Add && onlyFor(access, index) && access.Args[0].IsNull() && access.Access.Shift == 0 &&
		!index.Args[1].Op.IsConstant() && c.isPlain(index) { // outside the heap, the sum can use both registers
		c.values[index.ID].folded = true
	}
	c.markIndex(index)
}

func (c *compilation) markIndex(v *ir.Value) {
	if c.values[v.ID].indexes {
		return
	}
	c.values[v.ID].indexes = true
	if v.Op == ir.Phi {
		for _, arg := range v.Args {
			c.markIndex(arg)
		}
	}
}
