package stubs_test

import (
	"bytes"
	"hash/adler32"
	"hash/crc32"
	"testing"

	"dewar/internal/mem"
	"dewar/internal/stubs/stubtest"
)

// A vector may be read past the end of an object, but memory outside the heap may end with its last byte.
func TestStubsStayWithinNativeMemory(t *testing.T) {
	const unsafeClass, place, null = "jdk/internal/misc/Unsafe", stubtest.ObjectType + "J", stubtest.Null
	stubtest.AtEachWidth(t, func(m *stubtest.Machine) {
		ieee := m.Static("java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I")
		castagnoli := m.Static("java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I")
		adler := m.Static("java/util/zip/Adler32", "updateByteBuffer", "(IJII)I")
		mismatch := m.Static("jdk/internal/util/ArraysSupport", "vectorizedMismatch", "("+place+place+"II)I")
		copyMemory := m.Method(unsafeClass, "copyMemory0", "("+place+place+"J)V", 0)
		setMemory := m.Method(unsafeClass, "setMemory0", "("+place+"JB)V", 0)
		source, target := m.Fenced(), m.Fenced()
		copy(source, stubtest.Random[byte](m, len(source), 256))
		for length := range 700 {
			for _, start := range [...]int{0, len(source) - length} {
				data := source[start:][:length]
				from, to := int64(mem.Of(&source[0]))+int64(start), int64(mem.Of(&target[0]))+int64(start)
				m.Expect(ieee(0, from, 0, length), int(crc32.ChecksumIEEE(data)), "CRC-32", length)
				m.Expect(castagnoli(-1, from, 0, length), int(^crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))), "CRC-32C", length)
				m.Expect(adler(1, from, 0, length), int(adler32.Checksum(data)), "Adler-32", length)
				copyMemory(null, null, from, null, to, int64(length))
				m.Expect(mismatch(null, from, null, to, length, 0), -1, "the copy", length)
				clear(target)
				setMemory(null, null, to, int64(length), 7)
				m.Expect(uint64(bytes.Count(target, []byte{7})), length, "filled")
			}
		}
	})
}
