package stubs

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"slices"
	"testing"

	"dewar/internal/intrinsic"
	"dewar/internal/object"
	"dewar/internal/options"
)

func TestChecksums(t *testing.T) {
	atEachWidth(t, func(m *machine) {
		one := m.static("java/util/zip/CRC32", "update", "(II)I")
		inArray := m.static("java/util/zip/CRC32", "updateBytes0", "(I[BII)I")
		atAddress := m.static("java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I")
		castagnoli := m.static("java/util/zip/CRC32C", "updateBytes", "(I[BII)I")
		adler := m.static("java/util/zip/Adler32", "updateBytes", "(I[BII)I")
		for length := range 900 {
			data, start := random[byte](m, length+3, 256), m.Uint32()
			a, want := array(m, data), int(crc32.Update(start, crc32.IEEETable, data[3:]))
			m.expect(inArray(int(start), a, 3, length), want, "array", length)
			m.expect(atAddress(int(start), int64(a.Addr())+int64(object.ElementsOffset(0)), 3, length), want, "address", length)
			m.expect(one(int(start), int(data[0])-256), int(crc32.Update(start, crc32.IEEETable, data[:1])), "byte")
			m.expect(castagnoli(int(^start), a, 3, 3+length), int(^crc32.Update(start, crc32.MakeTable(crc32.Castagnoli), data[3:])), "CRC-32C", length)
			m.expect(adler(int(adler32.Checksum(data[:3])), a, 3, length), int(adler32.Checksum(data)), "Adler-32", length)
		}
		largest := bytes.Repeat([]byte{0xff}, 300_001)
		m.expect(adler(1, array(m, largest), 0, len(largest)), int(adler32.Checksum(largest)), "Adler-32 of the largest bytes")
	})
}

func TestDigests(t *testing.T) {
	onMachine(t, func(m *machine) {
		checkDigest[uint32](m, "MD5", md5.New())
		checkDigest[uint64](m, "SHA5", sha512.New())
		if processorCanRun(intrinsic.SHA1) {
			checkDigest[uint32](m, "SHA", sha1.New())
			checkDigest[uint32](m, "SHA2", sha256.New())
		}
	})
}

func checkDigest[Word uint32 | uint64](m *machine, class string, reference hash.Hash) {
	stateOfReference := func() []Word {
		saved, _ := reference.(encoding.BinaryMarshaler).MarshalBinary()
		words := make([]Word, reference.Size()/binary.Size(Word(0)))
		_, _ = binary.Decode(saved[4:], binary.BigEndian, words) // the state follows a tag
		return words
	}
	compress := m.method("sun/security/provider/"+class, "implCompress0", "([BI)V", 0)
	digest, state := m.object(m.class(nil), 0), array(m, stateOfReference())
	digest.Slot(anyField).Store(state)
	for range 5 {
		block := random[byte](m, reference.BlockSize()+3, 256)
		compress(digest, array(m, block), 3)
		reference.Write(block[3:])
		if !slices.Equal(object.Elements[Word](state), stateOfReference()) {
			m.Fatalf("%s has the wrong state", class)
		}
	}
}

func TestAFlagRemovesItsStub(t *testing.T) {
	o := options.Default()
	o.Intrinsics.SHA = false
	if Entry(Request{Class: "sun/security/provider/SHA5", Name: "implCompress0", Descriptor: "([BI)V", Options: o}) != 0 {
		t.Error("SHA-512 has a stub under -XX:-UseSHA")
	}
}
