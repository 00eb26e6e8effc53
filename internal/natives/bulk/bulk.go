// Package bulk runs the calls that are too long for an intrinsic's stub, which reaches no safepoint. It calls the stub
// again for one slice after another, and polls between them. The stub has checked the arguments.
package bulk

import (
	"iter"
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/vm"
)

// call is a long call of an intrinsic method.
type call struct {
	intrinsic.Intrinsic
	t      *vm.Thread
	method *vm.Method
	args   []vm.Value
}

// Run is vm.Extensions.LongCall.
func Run(t *vm.Thread, m *vm.Method, args []vm.Value) vm.Value {
	c := call{intrinsic.Lookup(m.Class.Name, m.Name, m.Descriptor), t, m, slices.Clone(args)}
	switch c.Op {
	case intrinsic.ArrayCopy: // source, index, target, index, length
		c.move(0, intrinsic.SliceBytes>>args[0].Handle().Ref().Class().ElementShift)
	case intrinsic.CopyMemory: // unsafe, base, offset, base, offset, bytes
		c.move(1, intrinsic.SliceBytes)
	case intrinsic.SetMemory: // unsafe, base, offset, bytes, value
		c.all(3, 2)
	case intrinsic.FillArray:
		c.fill()
	case intrinsic.Inflate: // as arraycopy
		c.all(4, 1, 3)
	case intrinsic.Compress, intrinsic.EncodeASCII: // as arraycopy
		return c.counted(4, 1, 3)
	case intrinsic.CountPositives: // bytes, offset, length
		return c.counted(2, 1)
	case intrinsic.CounterMode, intrinsic.ChainEncrypt, intrinsic.ChainDecrypt: // mode, input, offset, length, output, offset
		return c.counted(3, 2, 5)
	case intrinsic.Poly1305: // mac, input, offset, length, sum, key
		c.all(3, 2)
	case intrinsic.GHASH: // data, offset, blocks, state, key
		for done := range c.slices(2) {
			const blockBytes = 16
			c.args[1] = args[1] + blockBytes*done
			c.invoke()
		}
	case intrinsic.HashArray: // array, offset, length, hash, type
		return c.carried(3, 2, 1)
	case intrinsic.CRC32, intrinsic.Adler32: // sum, data, offset, length
		return c.carried(0, 3, 2)
	case intrinsic.CRC32C: // sum, data, offset, end
		for range c.ranges(2, 3) {
			c.args[0] = c.invoke()
		}
		return c.args[0]
	case intrinsic.EncodeBase64:
		c.encodeBase64()
	default:
		return c.search()
	}
	return 0
}

func (c *call) invoke() vm.Value {
	c.t.Poll()
	return c.t.Call(c.method, c.args...)
}

func (c *call) most() vm.Value { return vm.Value(c.SliceLength()) }

// slices makes the argument at length that of each slice in turn, and moves on the arguments at offsets.
// It yields how much the earlier slices had.
func (c *call) slices(length int, offsets ...int) iter.Seq[vm.Value] {
	return func(yield func(vm.Value) bool) {
		for done, total := vm.Value(0), c.args[length]; done < total; done += c.most() {
			if c.args[length] = min(total-done, c.most()); !yield(done) {
				return
			}
			for _, i := range offsets {
				c.args[i] += c.most()
			}
		}
	}
}

// ranges is slices for a method that takes a start and an end.
func (c *call) ranges(start, end int) func(yield func() bool) {
	return func(yield func() bool) {
		for last := c.args[end]; c.args[start] < last; c.args[start] = c.args[end] {
			if c.args[end] = min(c.args[start]+c.most(), last); !yield() {
				return
			}
		}
	}
}

func (c *call) all(length int, offsets ...int) {
	for range c.slices(length, offsets...) {
		c.invoke()
	}
}

// counted is for a method that returns how much it has done, and may stop short.
func (c *call) counted(length int, offsets ...int) (total vm.Value) {
	for done := range c.slices(length, offsets...) {
		n := c.invoke()
		if total = done + n; n < c.args[length] {
			break
		}
	}
	return total
}

// carried is for a method whose result for one slice is an argument for the next.
func (c *call) carried(sum, length, offset int) vm.Value {
	for range c.slices(length, offset) {
		c.args[sum] = c.invoke()
	}
	return c.args[sum]
}

// Moves yields the offset and length of each slice of a copy, backwards if it would otherwise overwrite what it has yet to read.
func Moves(source, from, target, to, total, most vm.Value) iter.Seq2[vm.Value, vm.Value] {
	return func(yield func(vm.Value, vm.Value) bool) {
		at, step := int64(0), most.Long()
		if source.Handle().Ref() == target.Handle().Ref() && to > from {
			at, step = (total.Long()-1)/step*step, -step
		}
		for at >= 0 && at < total.Long() && yield(vm.Long(at), min(total-vm.Long(at), most)) {
			at += step
		}
	}
}

// move is for a method whose arguments from first on are a source, an offset, a target, an offset and a length.
func (c *call) move(first int, most vm.Value) {
	args := c.args[first:]
	from, to := args[1], args[3]
	for at, length := range Moves(args[0], from, args[2], to, args[4], most) {
		args[1], args[3], args[4] = from+at, to+at, length
		c.invoke()
	}
}

// overload turns the call into one of the method of the same name that takes a range.
func (c *call) overload(descriptor string, args ...vm.Value) {
	c.method, c.args = c.method.Class.DeclaredMethod(c.method.Name, descriptor), args
}

func lengthOf(array vm.Value) vm.Value { return vm.Value(array.Handle().Ref().Length()) }

func (c *call) fill() {
	if len(c.args) == 2 { // array, value
		element := string(c.Kind)
		if c.Kind == classfile.Reference {
			element = "Ljava/lang/Object;"
		}
		c.overload("(["+element+"II"+element+")V", c.args[0], 0, lengthOf(c.args[0]), c.args[1])
	}
	for range c.ranges(1, 2) {
		c.invoke()
	}
}

// encodeBase64 takes (encoder, input, start, end, output, offset, ...).
func (c *call) encodeBase64() {
	const groupBytes, groupLetters = 3, 4
	for range c.ranges(2, 3) {
		c.invoke()
		c.args[5] += c.most() / groupBytes * groupLetters
	}
}
