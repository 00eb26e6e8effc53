package cipher_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"slices"
	"testing"

	"dewar/internal/intrinsic"
	"dewar/internal/object"
	"dewar/internal/stubs/stub"
	"dewar/internal/stubs/stubtest"
)

// stubCipher encrypts with the single-block stub, which works for any round keys.
type stubCipher struct {
	m       *stubtest.Machine
	object  object.Ref
	encrypt func(...any) uint64
}

func (c stubCipher) Encrypt(dst, src []byte) {
	block := stubtest.Array(c.m, src[:aes.BlockSize])
	c.encrypt(c.object, block, 0, block, 0)
	copy(dst, object.Elements[byte](block))
}

func (stubCipher) Decrypt(_, _ []byte) { panic("counter mode never decrypts") }

func (stubCipher) BlockSize() int { return aes.BlockSize }

func TestCounterMode(t *testing.T) {
	if !stub.ProcessorCanRun(intrinsic.CounterMode) {
		t.Skip("the processor has no AES instructions")
	}
	stubtest.AtEachWidth(t, func(m *stubtest.Machine) {
		m.Fields = map[string]uint32{"counter": 8, "encryptedCounter": 16, "used": 20}
		crypt := m.Method("com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I", 0)
		block := stubCipher{m: m, encrypt: m.Method("com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V", 0)}
		newMode := func(counter []byte) object.Ref {
			mode := m.Object(m.Class(nil), 0)
			mode.Slot(stubtest.AnyField).Store(block.object)
			mode.Slot(8).Store(stubtest.Array(m, counter))
			mode.Slot(16).Store(stubtest.Array(m, make([]byte, len(counter))))
			*object.Field[int32](mode, 20) = int32(len(counter))
			return mode
		}
		for _, rounds := range []int{10, 12, 14} {
			block.object = m.Object(m.Class(nil), 0)
			block.object.Slot(stubtest.AnyField).Store(stubtest.Array(m, stubtest.Random[uint32](m, 4*rounds+4, 1<<32)))
			counter := append(stubtest.Random[byte](m, 12, 256), 0xff, 0xff, 0xff, 0x80)
			mode, reference := newMode(counter), cipher.NewCTR(block, counter)
			for range 100 {
				data, out := stubtest.Random[byte](m, 1+m.IntN(2<<m.IntN(10)), 256), stubtest.Array(m, make([]byte, 1100))
				m.Expect(crypt(mode, stubtest.Array(m, data), 1, len(data)-1, out, 2), len(data)-1, "length")
				reference.XORKeyStream(data[1:], data[1:])
				m.ExpectWritten(out, data[1:], rounds, len(data))
			}
		}
		data := stubtest.Array(m, make([]byte, 40))
		m.Expect(crypt(newMode(bytes.Repeat([]byte{0xff}, 16)), data, 0, 40, data, 0), stubtest.FellBack, "a carry")
		m.Expect(crypt(newMode(make([]byte, 8)), data, 0, 40, data, 0), stubtest.FellBack, "another cipher")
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
	if !stub.ProcessorCanRun(intrinsic.GHASH) {
		t.Skip("the processor has no carry-less multiplication")
	}
	stubtest.AtEachWidth(t, func(m *stubtest.Machine) {
		process := m.Static("com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V")
		for blocks := range 70 {
			data, key, want := stubtest.Random[byte](m, 3+16*blocks, 256), []uint64{m.Uint64(), m.Uint64()}, []uint64{m.Uint64(), m.Uint64()}
			state := stubtest.Array(m, want)
			process(stubtest.Array(m, data), 3, blocks, state, stubtest.Array(m, key))
			for block := range slices.Chunk(data[3:], 16) {
				want = fieldMultiply([]uint64{want[0] ^ binary.BigEndian.Uint64(block), want[1] ^ binary.BigEndian.Uint64(block[8:])}, key)
			}
			if got := object.Elements[uint64](state); !slices.Equal(got, want) {
				m.Fatalf("%d blocks: got %x, want %x", blocks, got, want)
			}
		}
	})
}
