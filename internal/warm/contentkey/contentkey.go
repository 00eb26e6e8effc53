// Package contentkey names classes and what is derived from them by their bytes.
package contentkey

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"github.com/bytedance/gopkg/util/xxhash3"
)

// Key names something in a way that holds in other runs.
type Key [16]byte

// Of names the bytes of a class file. Those of the JDK's image are trusted not to be made to collide,
// and get a faster hash than SHA-256.
func Of(data []byte, fromImage bool) (key Key) {
	if fromImage {
		halves := xxhash3.Hash128(data)
		binary.BigEndian.PutUint64(key[:], halves[0])
		binary.BigEndian.PutUint64(key[8:], halves[1])
		return key
	}
	return OfUntrusted(data)
}

// OfUntrusted is the slow Of, and leaves a buffer on the stack.
func OfUntrusted(data []byte) Key {
	sum := sha256.Sum256(data)
	return Key(sum[:len(Key{})])
}

var copies = sync.Pool{New: func() any { return new([]byte) }}

// OfName is the fast Of for a short text. It hashes a copy, because Go moves whatever that hash is given to its heap.
func OfName(text []byte) Key {
	buffer := copies.Get().(*[]byte)
	defer copies.Put(buffer)
	*buffer = append((*buffer)[:0], text...)
	return Of(*buffer, true)
}

// Print is a short hash that is compared with one other only.
func Print(text []byte) uint64 {
	key := OfUntrusted(text)
	return binary.LittleEndian.Uint64(key[:]) | 1
}
