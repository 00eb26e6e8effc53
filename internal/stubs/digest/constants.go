package digest

import (
	"math"
	"math/big"
)

// cubeRootFractions are the first 64 fractional bits of the cube roots of the first primes.
func cubeRootFractions(n int) (fractions []uint64) {
	for _, prime := range primes(n) {
		cube := new(big.Int).Lsh(big.NewInt(prime), 3*64)
		root := new(big.Int).Lsh(big.NewInt(int64(math.Cbrt(float64(prime))*(1<<48))), 16)
		// One step of Newton's method doubles the 48 bits that are right.
		quotient := new(big.Int).Div(cube, new(big.Int).Mul(root, root))
		root.Div(root.Add(root.Lsh(root, 1), quotient), big.NewInt(3))
		fractions = append(fractions, uint64(root.Bits()[0]))
	}
	return fractions
}

func upperHalves(longs []uint64) (ints []uint32) {
	for _, long := range longs {
		ints = append(ints, uint32(long>>32))
	}
	return ints
}

func primes(count int) (found []int64) {
	for n := int64(2); len(found) < count; n++ {
		if isPrime(n) {
			found = append(found, n)
		}
	}
	return found
}

func isPrime(n int64) bool {
	for d := int64(2); d*d <= n; d++ {
		if n%d == 0 {
			return false
		}
	}
	return true
}
