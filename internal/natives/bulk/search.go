package bulk

import (
	"bytes"

	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// search is Run for the methods that stop at the first thing they find.
func (c *call) search() vm.Value {
	switch c.Op {
	case intrinsic.HasNegatives: // bytes, offset, length
		for range c.slices(2, 1) {
			if c.invoke().Bool() {
				return vm.Bool(true)
			}
		}
		return vm.Bool(false)
	case intrinsic.Mismatch: // base, offset, base, offset, length, log2 of the element size
		left, right := c.args[1], c.args[3]
		for done := range c.slices(4) {
			c.args[1], c.args[3] = left+done<<c.args[5], right+done<<c.args[5]
			if at := c.invoke(); at.Int() >= 0 {
				return done + at
			}
		}
	case intrinsic.IndexOfChar: // text, char, start, end
		for range c.ranges(2, 3) {
			if at := c.invoke(); at.Int() >= 0 {
				return at
			}
		}
	case intrinsic.ContainsString, intrinsic.IndexOfString:
		return c.indexOfString()
	case intrinsic.ArraysEqual: // of one length
		return vm.Bool(c.firstDifference(int(lengthOf(c.args[0]))<<c.shift()) < 0)
	case intrinsic.CompareStrings:
		return c.compareStrings()
	}
	return vm.Int(-1)
}

func (c *call) shift() uint8 { return classfile.SizeShift(c.Kind) }

// indexOfString takes (text, length, pattern, length, start). Its slices overlap by all but one character of the pattern.
func (c *call) indexOfString() vm.Value {
	if c.Op == intrinsic.ContainsString { // text, pattern
		c.overload("([BI[BII)I", c.args[0], lengthOf(c.args[0])>>c.shift(), c.args[1], lengthOf(c.args[1])>>c.shift(), 0)
	}
	for end, pattern := c.args[1], c.args[3]; c.args[4]+pattern <= end; c.args[4] += c.most() {
		c.args[1] = min(c.args[4]+c.most()+pattern-1, end)
		if at := c.invoke(); at.Int() >= 0 {
			return at
		}
	}
	return vm.Int(-1)
}

func (c *call) compareStrings() vm.Value {
	left, right := lengthOf(c.args[0]), lengthOf(c.args[1])
	switch at := c.firstDifference(int(min(left, right))); {
	case at < 0:
		return vm.Int((left - right).Int() >> c.shift())
	case c.Kind == classfile.Byte:
		return vm.Int(int32(*mem.At[uint8](c.element(0, at))) - int32(*mem.At[uint8](c.element(1, at))))
	default:
		return vm.Int(int32(*mem.At[uint16](c.element(0, at&^1))) - int32(*mem.At[uint16](c.element(1, at&^1))))
	}
}

// element is the address at a byte offset among the elements of an argument.
func (c *call) element(arg, offset int) mem.Addr {
	return c.args[arg].Handle().Ref().Addr() + mem.Addr(object.ElementsOffset(c.shift())) + mem.Addr(offset)
}

// firstDifference compares so many bytes of the first two arguments, and returns an offset or -1.
func (c *call) firstDifference(total int) int {
	const pieceBytes = 4 << 10
	for at := 0; at < total; at += pieceBytes {
		c.t.Poll()
		n := min(pieceBytes, total-at)
		left, right := mem.Slice[byte](c.element(0, at), n), mem.Slice[byte](c.element(1, at), n)
		if bytes.Equal(left, right) {
			continue
		}
		for i := range left {
			if left[i] != right[i] {
				return at + i
			}
		}
	}
	return -1
}
