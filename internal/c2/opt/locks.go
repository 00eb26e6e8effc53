package opt

import (
	"slices"

	"dewar/internal/c2/ir"
	"dewar/internal/code"
)

// A lock is not taken if no other thread could notice: its object was never allocated, or is locked already.
// States list such locks in Elided, and the runtime takes them when the frame leaves its code.

func isLockOp(v *ir.Value) bool { return v.Op == ir.MonitorEnter || v.Op == ir.MonitorExit }

// isMethodLock reports whether v takes or releases the lock of a synchronized method, which State.Lock names.
func isMethodLock(v *ir.Value) bool { return isLockOp(v) && v.State.Kind == code.RedoSite }

// lockStack is the objects that are locked at some place, outermost first. Places share it, so it is never changed.
type lockStack []*ir.Value

// after returns the stack that follows a lock operation. It is not ok to release anything but the innermost lock.
func (s lockStack) after(op *ir.Value) (next lockStack, ok bool) {
	switch {
	case op.Op == ir.MonitorEnter:
		return append(slices.Clip(s), op.Args[0]), true
	case len(s) > 0 && s[len(s)-1] == op.Args[0]:
		return s[:len(s)-1], true
	}
	return s, false
}

// repeats returns the entries whose object is also further out.
func (s lockStack) repeats() (objects []*ir.Value) {
	for i, object := range s {
		if slices.Contains(s[:i], object) {
			objects = append(objects, object)
		}
	}
	return objects
}

// lockStacks follows the lock operations that count, and returns the stack at the start of each block.
// It returns nil unless they nest properly, to a bounded depth, and all paths to a block agree.
func lockStacks(f *ir.Func, counts func(op *ir.Value) bool) []lockStack {
	starts, reached := make([]lockStack, len(f.Blocks)), make([]bool, len(f.Blocks))
	for _, b := range f.Blocks {
		held := starts[b.ID]
		for _, v := range b.Values {
			if isLockOp(v) && counts(v) {
				var ok bool
				if held, ok = held.after(v); !ok || len(held) > code.MostElidedLocks {
					return nil
				}
			}
		}
		if b.Control.Op == ir.Return && len(held) > 0 {
			return nil
		}
		for _, succ := range b.Succs {
			if reached[succ.ID] && !slices.Equal(starts[succ.ID], held) {
				return nil
			}
			starts[succ.ID], reached[succ.ID] = held, true
		}
	}
	return starts
}

// elideStatementLocks removes the synchronized statements on an object that will not be allocated, if it can.
func elideStatementLocks(f *ir.Func, object *ir.Value) (ok bool) {
	counts := func(op *ir.Value) bool { return op.Args[0] == object && !isMethodLock(op) }
	starts := lockStacks(f, counts)
	if starts != nil {
		elideLocks(f, starts, counts, func(held lockStack) []*ir.Value { return held })
	}
	return starts != nil
}

// ElideNestedLocks removes the locking of objects that this compilation has locked already.
func ElideNestedLocks(f *ir.Func) (changed bool) {
	var locked []*ir.Value
	again := false
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.MonitorEnter {
				again, locked = again || slices.Contains(locked, v.Args[0]), append(locked, v.Args[0])
			}
		}
	}
	if !again {
		return false
	}
	starts := lockStacks(f, isLockOp)
	return starts != nil && elideLocks(f, starts, isLockOp, lockStack.repeats)
}

// elideLocks removes the operations that change the elided part of the stack, and adds that part to each state.
func elideLocks(f *ir.Func, starts []lockStack, counts func(*ir.Value) bool, elidedOf func(lockStack) []*ir.Value) (changed bool) {
	for _, b := range f.Blocks {
		held := starts[b.ID]
		elided := elidedOf(held)
		for v := range b.All() {
			if isLockOp(v) && counts(v) {
				before := len(elided)
				held, _ = held.after(v)
				if elided = elidedOf(held); len(elided) != before {
					v.Op, changed = ir.Invalid, true
					continue
				}
			}
			if len(elided) > 0 {
				v.State = withElided(f, v.State, elided)
			}
		}
		drop(b, ir.Invalid)
	}
	return changed
}

func withElided(f *ir.Func, old *ir.State, objects []*ir.Value) *ir.State {
	if old == nil {
		return nil
	}
	state := f.NewState(*old)
	state.Elided, state.Redo = append(state.Elided, objects...), withElided(f, old.Redo, objects)
	return state
}

// CoarsenLocks keeps a lock that is released and then taken again with nothing between that could notice.
func CoarsenLocks(f *ir.Func) (changed bool) {
	for _, b := range f.Blocks {
		var release *ir.Value
		for _, v := range b.Values {
			switch {
			case v.Op == ir.MonitorEnter && release != nil && release.Args[0] == v.Args[0]:
				release.Op, v.Op, release = ir.Invalid, ir.Invalid, nil
			case v.Op == ir.MonitorExit:
				release = v
			case v.State != nil || v.Op.Has(ir.Clobbers) || v.Access.Ordered:
				release = nil
			}
		}
		drop(b, ir.Invalid)
	}
	return false
}
