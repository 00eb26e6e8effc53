package bigint_test

import (
	"encoding/binary"
	"math"
	"math/big"
	"testing"

	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

// magnitude returns random ints, many of them all ones so that carries run far.
func magnitude(m *stubtest.Machine, length int) object.Ref {
	ints := stubtest.Random[uint32](m, length, 1<<32)
	for i := range ints {
		if m.IntN(2) == 0 {
			ints[i] = math.MaxUint32
		}
	}
	return stubtest.Array(m, ints)
}

func valueOf(magnitude object.Ref) *big.Int {
	b, _ := binary.Append(nil, binary.BigEndian, object.Elements[uint32](magnitude))
	return new(big.Int).SetBytes(b)
}

func expectBig(m *stubtest.Machine, got uint64, want *big.Int) {
	m.Helper()
	if valueOf(object.Ref(got)).Cmp(want) != 0 {
		m.Fatalf("got %x, want %x", valueOf(object.Ref(got)), want)
	}
}

func TestBigMultiply(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		multiply := m.Static("java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I")
		square := m.Static("java/math/BigInteger", "implSquareToLen", "([II[II)[I")
		for range 1000 {
			i, j := 1+m.IntN(9), 1+m.IntN(9)
			a, b := magnitude(m, i), magnitude(m, j)
			expectBig(m, multiply(a, i, b, j, magnitude(m, i+j)), new(big.Int).Mul(valueOf(a), valueOf(b)))
			expectBig(m, square(a, i, magnitude(m, 2*i), 2*i), new(big.Int).Mul(valueOf(a), valueOf(a)))
		}
	})
}

func TestMontgomery(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		multiply := m.Static("java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)[I")
		square := m.Static("java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)[I")
		power := func(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(bits)) }
		for round := range 1000 {
			length := 2 + 2*m.IntN(20)
			if round == 0 {
				length = 512
			}
			n, a, b := magnitude(m, length), magnitude(m, length), magnitude(m, length)
			modulus := object.Elements[uint32](n)
			modulus[0], modulus[length-1] = modulus[0]|1, modulus[length-1]|1
			object.Elements[uint32](a)[0], object.Elements[uint32](b)[0] = modulus[0]-1, m.Uint32N(modulus[0])
			inverse := -int64(new(big.Int).ModInverse(valueOf(n), power(64)).Uint64())
			reduced := func(x, y object.Ref) *big.Int {
				p := new(big.Int).ModInverse(power(32*length), valueOf(n))
				return p.Mod(p.Mul(p.Mul(p, valueOf(x)), valueOf(y)), valueOf(n))
			}
			expectBig(m, multiply(a, b, n, length, inverse, magnitude(m, length)), reduced(a, b))
			want := reduced(a, a)
			expectBig(m, square(a, n, length, inverse, a), want)
		}
	})
}
