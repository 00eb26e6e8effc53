package arrays_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"dewar/internal/intrinsic"
	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

func arrayCopyStub(m *stubtest.Machine) func(...any) uint64 {
	return m.Static("java/lang/System", "arraycopy", "("+stubtest.ObjectType+"I"+stubtest.ObjectType+"II)V")
}

func checkCopies[T uint8 | uint16 | uint32 | uint64](m *stubtest.Machine) {
	arrayCopy := arrayCopyStub(m)
	for length := range 700 {
		want := stubtest.Random[T](m, length+70, math.MaxUint64)
		a, from, to := stubtest.Array(m, want), m.IntN(70), m.IntN(70)
		arrayCopy(a, from, a, to, length)
		copy(want[to:], want[from:from+length])
		if !slices.Equal(object.Elements[T](a), want) {
			m.Fatalf("%T: %d elements from %d to %d", want, length, from, to)
		}
	}
}

func TestArrayCopyOverlapping(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		checkCopies[uint8](m)
		checkCopies[uint16](m)
		checkCopies[uint32](m)
		checkCopies[uint64](m)
	})
}

func TestArrayCopyRefusesBadArguments(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		arrayCopy := arrayCopyStub(m)
		a, wider, plain := stubtest.Array(m, make([]byte, 10)), stubtest.Array(m, make([]uint32, 10)), m.Object(m.Class(nil), 10)
		for _, args := range [][]any{
			{stubtest.Null, 0, a, 0, 0}, {a, 0, stubtest.Null, 0, 0}, {a, 0, wider, 0, 0}, {plain, 0, plain, 0, 0},
			{a, -1, a, 0, 1}, {a, 0, a, -1, 1}, {a, 1, a, 1, -1}, {a, 1, a, 0, 10}, {a, 0, a, 1, 10},
			{a, math.MaxInt32, a, 0, 2}, {a, 11, a, 0, 0},
		} {
			m.Expect(arrayCopy(args...), stubtest.FellBack, args)
		}
	})
}

func TestArrayCopyOfReferences(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		const length = 400
		arrayCopy, root := arrayCopyStub(m), m.Class(nil)
		sub, roots := m.Class(root), m.ArrayClass(nil, root)
		from := m.Object(roots, length)
		for i := range length / 2 {
			from.Element(2 * i).Store(m.Object(sub, 0))
		}
		narrow := m.Object(m.ArrayClass(roots, sub), length)
		for _, to := range []object.Ref{m.Object(roots, length), narrow} {
			stubtest.CleanCards()
			arrayCopy(from, 0, to, 0, length)
			for i := range length {
				if to.Element(i).Load() != from.Element(i).Load() || !stubtest.IsDirty(to.Element(i)) {
					m.Fatalf("element %d is wrong or on a clean card", i)
				}
			}
		}
		from.Element(7).Store(m.Object(root, 0))
		m.Expect(arrayCopy(from, 0, narrow, 0, length), stubtest.FellBack, "a bad element")
		m.Expect(uint64(narrow.Element(7).Load()), 0, "the bad element's place")
	})
}

func TestFill(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		fillShorts, fillLongs := m.Static("java/util/Arrays", "fill", "([SIIS)V"), m.Static("java/util/Arrays", "fill", "([JJ)V")
		for length := range 400 {
			want, from := make([]int16, length+20), m.IntN(20)
			shorts, longs := stubtest.Array(m, want), stubtest.Array(m, make([]int64, length))
			fillShorts(shorts, from, from+length, -300)
			fillLongs(longs, int64(-1<<40))
			copy(want[from:], slices.Repeat([]int16{-300}, length))
			if !slices.Equal(object.Elements[int16](shorts), want) ||
				!slices.Equal(object.Elements[int64](longs), slices.Repeat([]int64{-1 << 40}, length)) {
				m.Fatalf("length %d", length)
			}
			m.Expect(fillShorts(shorts, 2, 1, 0), stubtest.FellBack, "a backward range")
		}
	})
}

func TestEqualsAndMismatch(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		equals := m.Static("java/lang/StringLatin1", "equals", "([B[B)Z")
		mismatch := m.Static("jdk/internal/util/ArraysSupport", "vectorizedMismatch", "("+stubtest.ObjectType+"J"+stubtest.ObjectType+"JII)I")
		first := int64(object.ElementsOffset(0))
		for length := range 140 {
			content := stubtest.Random[byte](m, length, 256)
			a, b := stubtest.Array(m, content), stubtest.Array(m, content)
			check := func(equal, index int) {
				m.Expect(equals(a, b), equal, "equals", length, index)
				m.Expect(mismatch(a, first, b, first, length, 0), index, "mismatch", length)
				m.Expect(mismatch(stubtest.Null, int64(a.Addr())+first, b, first, length, 0), index, "native mismatch", length)
			}
			check(1, -1)
			m.Expect(equals(a, stubtest.Array(m, append(bytes.Clone(content), 0))), 0, "longer", length)
			for i := range length {
				object.Elements[byte](b)[i]++
				check(0, i)
				object.Elements[byte](b)[i]--
			}
		}
	})
}

// The element types, as newarray numbers them.
const hashUnsignedBytes, hashChars, hashBytes, hashShorts, hashInts = 4, 5, 8, 9, 10

func checkHash[T int8 | uint8 | int16 | uint16 | int32](m *stubtest.Machine, hash func(...any) uint64, basicType int) {
	for length := range 220 {
		values, want := make([]T, length+3), 7
		for i := range values {
			values[i] = T(m.Uint32())
		}
		for _, v := range values[3:] {
			want = 31*want + int(v)
		}
		m.Expect(hash(stubtest.Array(m, values), 3, length, 7, basicType), want, basicType, length)
	}
}

func TestHashArray(t *testing.T) {
	stubtest.AtEachWidth(t, func(m *stubtest.Machine) {
		hash := m.Static("jdk/internal/util/ArraysSupport", "vectorizedHashCode", "("+stubtest.ObjectType+"IIII)I")
		checkHash[uint8](m, hash, hashUnsignedBytes)
		checkHash[int8](m, hash, hashBytes)
		checkHash[uint16](m, hash, hashChars)
		checkHash[int16](m, hash, hashShorts)
		checkHash[int32](m, hash, hashInts)
	})
}

func TestANearMismatchInLongArraysMakesNoRequest(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		const at, base = 1000, "Ljava/lang/Object;J"
		mismatch := m.Static("jdk/internal/util/ArraysSupport", "vectorizedMismatch", "("+base+base+"II)I")
		content, first := make([]int32, intrinsic.SliceBytes), int64(object.ElementsOffset(2))
		blank := stubtest.Array(m, content)
		content[at] = 1 << 24
		m.Expect(mismatch(blank, first, stubtest.Array(m, content), first, len(content), 2), at, "index")
	})
}
