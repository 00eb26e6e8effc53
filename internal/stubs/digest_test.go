package stubs

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"testing"

	"dewar/internal/intrinsic"
	"dewar/internal/object"
)

func TestChecksums(t *testing.T) {
	onMachine(t, func(m *machine) {
		one := m.static("java/util/zip/CRC32", "update", "(II)I")
		inArray := m.static("java/util/zip/CRC32", "updateBytes0", "(I[BII)I")
		atAddress := m.static("java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I")
		castagnoli := m.static("java/util/zip/CRC32C", "updateBytes", "(I[BII)I")
		for length := range 300 {
			data, start := random[byte](m, length+3, 256), m.Uint32()
			a, want := array(m, data), int(crc32.Update(start, crc32.IEEETable, data[3:]))
			m.expect(inArray(int(start), a, 3, length), want, "array", length)
			m.expect(atAddress(int(start), int64(a.Addr())+int64(object.ElementsOffset(0)), 3, length), want, "address", length)
			m.expect(one(int(start), int(data[0])-256), int(crc32.Update(start, crc32.IEEETable, data[:1])), "byte")
			m.expect(castagnoli(int(^start), a, 3, 3+length), int(^crc32.Update(start, crc32.MakeTable(crc32.Castagnoli), data[3:])), "CRC-32C", length)
		}
	})
}

func TestSHA(t *testing.T) {
	if !processorCanRun(intrinsic.SHA1) {
		t.Skip("the processor has no SHA instructions")
	}
	onMachine(t, func(m *machine) {
		for class, reference := range map[string]hash.Hash{"SHA": sha1.New(), "SHA2": sha256.New()} {
			stateOfReference := func() []byte {
				saved, _ := reference.(encoding.BinaryMarshaler).MarshalBinary()
				words := make([]uint32, reference.Size()/4)
				_, _ = binary.Decode(saved[4:], binary.BigEndian, words) // the state follows a tag
				return bytesOf(words)
			}
			compress := m.method("sun/security/provider/"+class, "implCompress0", "([BI)V", 0)
			digest, state := m.object(m.class(nil), 0), array(m, stateOfReference())
			digest.Slot(anyField).Store(state)
			for range 5 {
				block := random[byte](m, 67, 256)
				compress(digest, array(m, block), 3)
				reference.Write(block[3:])
				if !bytes.Equal(object.Elements[byte](state), stateOfReference()) {
					m.Fatalf("%s has the wrong state", class)
				}
			}
		}
	})
}
