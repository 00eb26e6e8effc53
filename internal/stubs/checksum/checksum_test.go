package checksum_test

import (
	"bytes"
	"hash/adler32"
	"hash/crc32"
	"testing"

	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

func TestChecksums(t *testing.T) {
	stubtest.AtEachWidth(t, func(m *stubtest.Machine) {
		one := m.Static("java/util/zip/CRC32", "update", "(II)I")
		inArray := m.Static("java/util/zip/CRC32", "updateBytes0", "(I[BII)I")
		atAddress := m.Static("java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I")
		castagnoli := m.Static("java/util/zip/CRC32C", "updateBytes", "(I[BII)I")
		adler := m.Static("java/util/zip/Adler32", "updateBytes", "(I[BII)I")
		for length := range 900 {
			data, start := stubtest.Random[byte](m, length+3, 256), m.Uint32()
			a, want := stubtest.Array(m, data), int(crc32.Update(start, crc32.IEEETable, data[3:]))
			m.Expect(inArray(int(start), a, 3, length), want, "array", length)
			m.Expect(atAddress(int(start), int64(a.Addr())+int64(object.ElementsOffset(0)), 3, length), want, "address", length)
			m.Expect(one(int(start), int(data[0])-256), int(crc32.Update(start, crc32.IEEETable, data[:1])), "byte")
			m.Expect(castagnoli(int(^start), a, 3, 3+length), int(^crc32.Update(start, crc32.MakeTable(crc32.Castagnoli), data[3:])), "CRC-32C", length)
			m.Expect(adler(int(adler32.Checksum(data[:3])), a, 3, length), int(adler32.Checksum(data)), "Adler-32", length)
		}
		largest := bytes.Repeat([]byte{0xff}, 300_001)
		m.Expect(adler(1, stubtest.Array(m, largest), 0, len(largest)), int(adler32.Checksum(largest)), "Adler-32 of the largest bytes")
	})
}
