package vm

import (
	"sync/atomic"

	"dewar/internal/object"
)

// seedFor starts a sequence of identity hashes.
func seedFor(n uint32) uint32 { return n*0x9e3779b1 | 1 }

// IdentityHash returns an object's identity hash, giving it one if need be.
func (t *Thread) IdentityHash(r object.Ref) int32 {
	for {
		mark := atomic.LoadUint32(r.Mark())
		if hash := mark >> object.HashShift; hash != 0 {
			return int32(hash)
		}
		seed := t.ABI.HashSeed
		seed ^= seed << 13
		seed ^= seed >> 17
		seed ^= seed << 5
		t.ABI.HashSeed = seed
		atomic.CompareAndSwapUint32(r.Mark(), mark, mark|seed>>object.HashShift<<object.HashShift)
	}
}

// HashApart runs a function, after which the thread's identity hashes do not depend on how many the function took.
func (t *Thread) HashApart(f func()) {
	seed := t.ABI.HashSeed
	f()
	t.ABI.HashSeed = seedFor(seed)
}
