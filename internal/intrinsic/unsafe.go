package intrinsic

import (
	"strings"

	"dewar/internal/classfile"
)

// PublicUnsafe is the class through which libraries reach Unsafe. The base of a static field is null, but many of them
// pass the field's Class instead, which other VMs accept. The stubs ignore such a base; a compiler that expands an
// access within this class must first rule it out.
const PublicUnsafe = "sun/misc/Unsafe"

// Unsafe has some two hundred accessors, each named by a verb, a type and an order: getAndAdd Int Release.

var unsafeVerbs = [...]struct {
	name   string
	op     Op
	values int
	order  Order  // when the name has none
	kinds  string // the rest are written in Java in terms of these
}{
	{"getAndAdd", UnsafeGetAndAdd, 1, Volatile, "BSIJ"},
	{"getAndSet", UnsafeGetAndSet, 1, Volatile, "BSIJL"},
	{"get", UnsafeGet, 0, Plain, "ZBCSIJFDL"},
	{"put", UnsafePut, 1, Plain, "ZBCSIJFDL"},
	{"compareAndSet", UnsafeCompareAndSet, 2, Volatile, "BSIJL"},
	{"weakCompareAndSet", UnsafeCompareAndSet, 2, Volatile, "BSIJL"},
	{"compareAndExchange", UnsafeCompareExchange, 2, Volatile, "BSIJL"},
}

var unsafeTypes = [...]struct{ name, descriptor string }{
	{"Int", "I"}, {"Long", "J"}, {"Reference", object}, {"Boolean", "Z"}, {"Byte", "B"},
	{"Char", "C"}, {"Short", "S"}, {"Float", "F"}, {"Double", "D"},
}

func unsafeAccess(name, descriptor string) Intrinsic {
	values, hasBase := strings.CutPrefix(descriptor, "("+object+"J")
	if !hasBase {
		return Intrinsic{}
	}
	for _, verb := range &unsafeVerbs {
		rest, found := strings.CutPrefix(name, verb.name)
		if !found {
			continue
		}
		for _, t := range &unsafeTypes {
			suffix, found := strings.CutPrefix(rest, t.name)
			kind := classfile.KindOf(t.descriptor)
			// Counting the values leaves out the overloads that also take a byte order.
			if !found || !strings.ContainsRune(verb.kinds, rune(kind)) || strings.IndexByte(values, ')') != verb.values*len(t.descriptor) {
				continue
			}
			if order, known := orderNamed(suffix, verb.order); known {
				return Intrinsic{Op: verb.op, Kind: kind, Order: order}
			}
		}
	}
	return Intrinsic{}
}

func orderNamed(suffix string, unnamed Order) (order Order, known bool) {
	switch suffix {
	case "":
		return unnamed, true
	case "Plain", "Unaligned":
		return Plain, true
	case "Opaque":
		return Opaque, true
	case "Acquire":
		return Acquire, true
	case "Release":
		return Release, true
	case "Volatile":
		return Volatile, true
	}
	return Plain, false
}
