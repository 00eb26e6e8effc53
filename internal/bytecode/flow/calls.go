package flow

import (
	"math"
	"slices"

	"dewar/internal/bytecode"
)

// maxNesting is how many subroutines may be open at once.
const maxNesting = math.MaxUint8

// calls are the subroutines that every path to a place has entered and not left, with the locals that each has used.
// It is nil if there are none.
//
// What an inner subroutine uses, those around it use too. So a local needs only a count: with the subroutines A and B open,
// 0 says that neither has used it, 1 that only A has, and 2 that both have.
type calls struct {
	starts []int // outermost first; shared, so never changed
	users  []uint8
}

func (c *calls) open() []int {
	if c == nil {
		return nil
	}
	return c.starts
}

// depthOf is the number of subroutines around an open one, or -1.
func (c *calls) depthOf(start int) int { return slices.Index(c.open(), start) }

// note records the local that an instruction reads or writes.
func (c *calls) note(in bytecode.Instruction) {
	if in.Op.Has(bytecode.LoadsLocal | bytecode.StoresLocal) {
		for half := range in.Op.Kind().Slots() {
			c.use(in.Index + half)
		}
	}
}

func (c *calls) use(local int) {
	if c != nil {
		c.users[local] = uint8(len(c.starts))
	}
}

// hasUsed reports whether the subroutine at a depth has used a local.
func (c *calls) hasUsed(depth, local int) bool { return int(c.users[local]) > depth }

func (c *calls) clone() *calls {
	if c == nil {
		return nil
	}
	return &calls{c.starts, slices.Clone(c.users)}
}

// entering returns a copy with one more subroutine.
func (c *calls) entering(start, locals int) *calls {
	inner := &calls{append(slices.Clip(c.open()), start), make([]uint8, locals)}
	if c != nil {
		copy(inner.users, c.users)
	}
	return inner
}

// only returns a copy with just some of the subroutines, which are given in their order.
func (c *calls) only(kept []int) *calls {
	if len(kept) == 0 {
		return nil
	}
	var recounted [maxNesting + 1]uint8
	for depth, start := range c.starts {
		count := recounted[depth]
		if int(count) < len(kept) && kept[count] == start {
			count++
		}
		recounted[depth+1] = count
	}
	fewer := &calls{kept, make([]uint8, len(c.users))}
	for local, count := range c.users {
		fewer.users[local] = recounted[count]
	}
	return fewer
}

// meet returns what holds for both, which is c itself if that does.
func (c *calls) meet(other *calls) *calls {
	if c == nil {
		return nil
	}
	common, theirs := make([]int, 0, len(c.starts)), other.open()
	for _, start := range c.starts {
		if at := slices.Index(theirs, start); at >= 0 {
			common, theirs = append(common, start), theirs[at+1:]
		}
	}
	both := c.only(common)
	if both == nil {
		return nil
	}
	for local, count := range other.only(common).users {
		both.users[local] = max(both.users[local], count)
	}
	if len(common) == len(c.starts) && slices.Equal(both.users, c.users) {
		return c
	}
	return both
}
