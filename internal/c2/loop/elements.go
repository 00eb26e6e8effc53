package loop

import (
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
)

// isPlainAccess reports whether every trip makes an access, to the same object, and may make it early or late.
func (s *shape) isPlainAccess(v *ir.Value) bool {
	return !v.Access.Ordered && v.Access.Alias != ir.AnyAlias && s.isInvariant(v.Args[0]) && s.onEveryTrip(v)
}

// elementStride returns how many elements an access moves through one array on each trip, or else 0.
func (s *shape) elementStride(v *ir.Value) int64 {
	index := v.Index()
	if !s.isPlainAccess(v) || index == nil || v.Args[0].Kind != ir.Ref || !isRaw(v) && v.Access.Shift != classfile.SizeShift(v.Access.Kind) {
		return 0
	}
	stride, _ := s.stride(index)
	if bytes := stride << v.Access.Shift; bytes%elementBytes(v) == 0 {
		return bytes / elementBytes(v)
	}
	return 0
}

// isRaw reports whether an access is at any byte offset, as those of buffers and memory segments are.
func isRaw(v *ir.Value) bool { return v.Index() != nil && v.Index().Kind == ir.Long }

func elementBytes(v *ir.Value) int64 { return int64(v.Access.Bytes()) }

// areRawAlike reports whether two walks, of which one at least is raw, keep their distance in bytes.
func areRawAlike(x, y *ir.Value) bool {
	return (isRaw(x) || isRaw(y)) && elementBytes(x) == elementBytes(y)
}

// scaledIndex computes the bytes that the index of an access stands for now.
func (e *editor) scaledIndex(v *ir.Value) *ir.Value {
	return e.WithConst(ir.Shl, e.as(ir.Long, e.now(v.Index())), int64(v.Access.Shift))
}

// direction returns 1 or -1 for an access that walks through an array one element at a time, and otherwise 0.
func (s *shape) direction(v *ir.Value) int64 {
	if stride := s.elementStride(v); stride == 1 || stride == -1 {
		return stride
	}
	return 0
}

// sameElements reports whether two accesses to one array are to the same element exactly if their indices are equal.
func sameElements(x, y *ir.Value) bool {
	return x.Access.Alias == y.Access.Alias && x.Access.Shift == y.Access.Shift && x.Access.Offset == y.Access.Offset &&
		x.Index() != nil && y.Index() != nil && !isRaw(x) && !isRaw(y)
}

// indexDistance returns how far the index of one access is above that of another, if that is a constant.
func indexDistance(from, to *ir.Value) (elements int64, isConstant bool) {
	x, xOffset := splitConstant(from.Index())
	y, yOffset := splitConstant(to.Index())
	return yOffset - xOffset, x == y
}

// lead returns, if it is a constant, after how many trips an earlier access reaches the index that a later one has now.
func (s *shape) lead(earlier, later *ir.Value) (trips int64, isConstant bool) {
	elements, isConstant := indexDistance(earlier, later)
	return elements * s.direction(later), isConstant
}

// requireApart checks that, within any group of consecutive trips, an access never comes to an element that one later in
// the body had in an earlier trip. The first access can then be made for the whole group before the second.
func (e *editor) requireApart(earlier, later, group *ir.Value) {
	if areRawAlike(earlier, later) {
		bytes := e.WithConst(ir.Add, e.Binary(ir.Sub, e.scaledIndex(later), e.scaledIndex(earlier)), int64(later.Access.Offset-earlier.Access.Offset))
		reach := e.WithConst(ir.Mul, e.as(ir.Long, group), elementBytes(later))
		e.requireClear(earlier, later, e.WithConst(ir.Add, e.WithConst(ir.Mul, bytes, e.direction(later)), -1), e.WithConst(ir.Add, reach, -1))
		return
	}
	distance := e.F.Int(0)
	if sameElements(earlier, later) {
		distance = e.WithConst(ir.Add, e.tripsBetween(earlier, later, e.direction(later)), -1)
	}
	e.requireClear(earlier, later, distance, e.WithConst(ir.Add, group, -1))
}

// requireUnwritten checks that a store does not reach, within count trips, the one place that a load reads.
func (e *editor) requireUnwritten(load, store, count *ir.Value) {
	distance := e.F.Int(0)
	if sameElements(load, store) {
		distance = e.tripsBetween(store, load, e.direction(store))
	}
	e.requireClear(load, store, distance, count)
}

func (e *editor) tripsBetween(from, to *ir.Value, direction int64) *ir.Value {
	if elements, isConstant := indexDistance(from, to); isConstant {
		return e.F.Int(int(elements * direction))
	}
	return e.WithConst(ir.Mul, e.Binary(ir.Sub, e.now(to.Index()), e.now(from.Index())), direction)
}

// requireClear checks that two accesses are to different arrays, or that a distance is not from 0 to below reach.
func (e *editor) requireClear(x, y, distance, reach *ir.Value) {
	distance = e.Select(fold.Is(x.Args[0], ir.Eq, y.Args[0]), distance, e.F.Const(distance.Kind, -1))
	e.require(fold.Is(distance, ir.NotBelow, reach), unlikely)
}
