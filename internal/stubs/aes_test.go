package stubs

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"slices"
	"testing"

	"dewar/internal/intrinsic"
	"dewar/internal/object"
)

// stubCipher encrypts with the single-block stub, which works for any round keys.
type stubCipher struct {
	m       *machine
	object  object.Ref
	encrypt func(...any) uint64
}

func (c stubCipher) Encrypt(dst, src []byte) {
	block := array(c.m, src[:aes.BlockSize])
	c.encrypt(c.object, block, 0, block, 0)
	copy(dst, object.Elements[byte](block))
}

func (stubCipher) Decrypt(_, _ []byte) { panic("counter mode never decrypts") }

func (stubCipher) BlockSize() int { return aes.BlockSize }

func TestCounterMode(t *testing.T) {
	if !processorCanRun(intrinsic.CounterMode) {
		t.Skip("the processor has no AES instructions")
	}
	atEachWidth(t, func(m *machine) {
		m.fields = map[string]uint32{"counter": 8, "encryptedCounter": 16, "used": 20}
		crypt := m.method("com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I", 0)
		block := stubCipher{m: m, encrypt: m.method("com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V", 0)}
		newMode := func(counter []byte) object.Ref {
			mode := m.object(m.class(nil), 0)
			mode.Slot(anyField).Store(block.object)
			mode.Slot(8).Store(array(m, counter))
			mode.Slot(16).Store(array(m, make([]byte, len(counter))))
			*object.Field[int32](mode, 20) = int32(len(counter))
			return mode
		}
		for _, rounds := range []int{10, 12, 14} {
			block.object = m.object(m.class(nil), 0)
			block.object.Slot(anyField).Store(array(m, random[uint32](m, 4*rounds+4, 1<<32)))
			counter := append(random[byte](m, 12, 256), 0xff, 0xff, 0xff, 0x80)
			mode, reference := newMode(counter), cipher.NewCTR(block, counter)
			for range 100 {
				data, out := random[byte](m, 1+m.IntN(2<<m.IntN(10)), 256), array(m, make([]byte, 1100))
				m.expect(crypt(mode, array(m, data), 1, len(data)-1, out, 2), len(data)-1, "length")
				reference.XORKeyStream(data[1:], data[1:])
				m.expectWritten(out, data[1:], rounds, len(data))
			}
		}
		data := array(m, make([]byte, 40))
		m.expect(crypt(newMode(bytes.Repeat([]byte{0xff}, 16)), data, 0, 40, data, 0), fellBack, "a carry")
		m.expect(crypt(newMode(make([]byte, 8)), data, 0, 40, data, 0), fellBack, "another cipher")
	})
}

// fieldMultiply is algorithm 1 of NIST SP 800-38D.
func fieldMultiply(a, b []uint64) []uint64 {
	product, high, low := make([]uint64, 2), b[0], b[1]
	for i := range 128 {
		if a[i/64]<<(i%64)>>63 != 0 {
			product[0], product[1] = product[0]^high, product[1]^low
		}
		high, low = high>>1^0xe1<<56&-(low&1), low>>1|high<<63
	}
	return product
}

func TestGHASH(t *testing.T) {
	if !processorCanRun(intrinsic.GHASH) {
		t.Skip("the processor has no carry-less multiplication")
	}
	atEachWidth(t, func(m *machine) {
		process := m.static("com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V")
		for blocks := range 70 {
			data, key, want := random[byte](m, 3+16*blocks, 256), []uint64{m.Uint64(), m.Uint64()}, []uint64{m.Uint64(), m.Uint64()}
			state := array(m, want)
			process(array(m, data), 3, blocks, state, array(m, key))
			for block := range slices.Chunk(data[3:], 16) {
				want = fieldMultiply([]uint64{want[0] ^ binary.BigEndian.Uint64(block), want[1] ^ binary.BigEndian.Uint64(block[8:])}, key)
			}
			if got := object.Elements[uint64](state); !slices.Equal(got, want) {
				m.Fatalf("%d blocks: got %x, want %x", blocks, got, want)
			}
		}
	})
}
