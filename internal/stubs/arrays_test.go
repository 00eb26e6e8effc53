package stubs

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"dewar/internal/object"
)

func (m *machine) arrayCopy() func(...any) uint64 {
	return m.static("java/lang/System", "arraycopy", "("+objectType+"I"+objectType+"II)V")
}

func checkCopies[T uint8 | uint16 | uint32 | uint64](m *machine) {
	arrayCopy := m.arrayCopy()
	for length := range 700 {
		want := random[T](m, length+70, math.MaxUint64)
		a, from, to := array(m, want), m.IntN(70), m.IntN(70)
		arrayCopy(a, from, a, to, length)
		copy(want[to:], want[from:from+length])
		if !slices.Equal(object.Elements[T](a), want) {
			m.Fatalf("%T: %d elements from %d to %d", want, length, from, to)
		}
	}
}

func TestArrayCopyOverlapping(t *testing.T) {
	onMachine(t, func(m *machine) {
		checkCopies[uint8](m)
		checkCopies[uint16](m)
		checkCopies[uint32](m)
		checkCopies[uint64](m)
	})
}

func TestArrayCopyRefusesBadArguments(t *testing.T) {
	onMachine(t, func(m *machine) {
		arrayCopy := m.arrayCopy()
		a, wider, plain := array(m, make([]byte, 10)), array(m, make([]uint32, 10)), m.object(m.class(nil), 10)
		for _, args := range [][]any{
			{null, 0, a, 0, 0}, {a, 0, null, 0, 0}, {a, 0, wider, 0, 0}, {plain, 0, plain, 0, 0},
			{a, -1, a, 0, 1}, {a, 0, a, -1, 1}, {a, 1, a, 1, -1}, {a, 1, a, 0, 10}, {a, 0, a, 1, 10},
			{a, math.MaxInt32, a, 0, 2}, {a, 11, a, 0, 0},
		} {
			m.expect(arrayCopy(args...), fellBack, args)
		}
	})
}

func TestArrayCopyOfReferences(t *testing.T) {
	onMachine(t, func(m *machine) {
		const length = 400
		arrayCopy, root := m.arrayCopy(), m.class(nil)
		sub, roots := m.class(root), m.arrayClass(nil, root)
		from := m.object(roots, length)
		for i := range length / 2 {
			from.Element(2 * i).Store(m.object(sub, 0))
		}
		narrow := m.object(m.arrayClass(roots, sub), length)
		for _, to := range []object.Ref{m.object(roots, length), narrow} {
			cleanCards()
			arrayCopy(from, 0, to, 0, length)
			for i := range length {
				if to.Element(i).Load() != from.Element(i).Load() || !isDirty(to.Element(i)) {
					m.Fatalf("element %d is wrong or on a clean card", i)
				}
			}
		}
		from.Element(7).Store(m.object(root, 0))
		m.expect(arrayCopy(from, 0, narrow, 0, length), fellBack, "a bad element")
		m.expect(uint64(narrow.Element(7).Load()), 0, "the bad element's place")
	})
}

func TestFill(t *testing.T) {
	onMachine(t, func(m *machine) {
		fillShorts, fillLongs := m.static("java/util/Arrays", "fill", "([SIIS)V"), m.static("java/util/Arrays", "fill", "([JJ)V")
		for length := range 400 {
			want, from := make([]int16, length+20), m.IntN(20)
			shorts, longs := array(m, want), array(m, make([]int64, length))
			fillShorts(shorts, from, from+length, -300)
			fillLongs(longs, int64(-1<<40))
			copy(want[from:], slices.Repeat([]int16{-300}, length))
			if !slices.Equal(object.Elements[int16](shorts), want) ||
				!slices.Equal(object.Elements[int64](longs), slices.Repeat([]int64{-1 << 40}, length)) {
				m.Fatalf("length %d", length)
			}
			m.expect(fillShorts(shorts, 2, 1, 0), fellBack, "a backward range")
		}
	})
}

func TestEqualsAndMismatch(t *testing.T) {
	onMachine(t, func(m *machine) {
		equals := m.static("java/lang/StringLatin1", "equals", "([B[B)Z")
		mismatch := m.static("jdk/internal/util/ArraysSupport", "vectorizedMismatch", "("+objectType+"J"+objectType+"JII)I")
		first := int64(object.ElementsOffset(0))
		for length := range 140 {
			content := random[byte](m, length, 256)
			a, b := array(m, content), array(m, content)
			check := func(equal, index int) {
				m.expect(equals(a, b), equal, "equals", length, index)
				m.expect(mismatch(a, first, b, first, length, 0), index, "mismatch", length)
				m.expect(mismatch(null, int64(a.Addr())+first, b, first, length, 0), index, "native mismatch", length)
			}
			check(1, -1)
			m.expect(equals(a, array(m, append(bytes.Clone(content), 0))), 0, "longer", length)
			for i := range length {
				object.Elements[byte](b)[i]++
				check(0, i)
				object.Elements[byte](b)[i]--
			}
		}
	})
}

func checkHash[T int8 | uint8 | int16 | uint16 | int32](m *machine, hash func(...any) uint64, basicType int) {
	for length := range 220 {
		values, want := make([]T, length+3), 7
		for i := range values {
			values[i] = T(m.Uint32())
		}
		for _, v := range values[3:] {
			want = 31*want + int(v)
		}
		m.expect(hash(array(m, values), 3, length, 7, basicType), want, basicType, length)
	}
}

func TestHashArray(t *testing.T) {
	atEachWidth(t, func(m *machine) {
		hash := m.static("jdk/internal/util/ArraysSupport", "vectorizedHashCode", "("+objectType+"IIII)I")
		checkHash[uint8](m, hash, hashUnsignedBytes)
		checkHash[int8](m, hash, hashBytes)
		checkHash[uint16](m, hash, hashChars)
		checkHash[int16](m, hash, hashShorts)
		checkHash[int32](m, hash, hashInts)
	})
}
