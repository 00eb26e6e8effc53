package flow

import "math/bits"

// bitSet is a set of small numbers.
type bitSet []uint64

func wordsFor(count int) int { return (count + 63) / 64 }

// Has reports whether n is in the set.
func (s bitSet) Has(n int) bool { return s[n/64]>>(n%64)&1 != 0 }

func (s bitSet) add(n int)    { s[n/64] |= 1 << (n % 64) }
func (s bitSet) remove(n int) { s[n/64] &^= 1 << (n % 64) }

func (s bitSet) addAll(other bitSet) {
	for i, word := range other {
		s[i] |= word
	}
}

// after returns the least member above n, or else the least of all, or else -1.
func (s bitSet) after(n int) int {
	if above := s[n/64] >> (n % 64) >> 1; above != 0 {
		return n + 1 + bits.TrailingZeros64(above)
	}
	for step := range s {
		if i := (n/64 + 1 + step) % len(s); s[i] != 0 {
			return 64*i + bits.TrailingZeros64(s[i])
		}
	}
	return -1
}
