package text_test

import (
	"slices"
	"testing"

	"dewar/internal/intrinsic"
	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

func indexFrom[T comparable](text, pattern []T, from int) int {
	for i := from; i+len(pattern) <= len(text); i++ {
		if slices.Equal(text[i:i+len(pattern)], pattern) {
			return i
		}
	}
	return -1
}

func checkSearches[T uint8 | uint16](m *stubtest.Machine, class string, alphabet ...T) {
	compare, indexOfChar := m.Static(class, "compareTo", "([B[B)I"), m.Static(class, "indexOfChar", "([BIII)I")
	indexOf, contains := m.Static(class, "indexOf", "([BI[BII)I"), m.Static(class, "indexOf", "([B[B)I")
	word := func(length int) []T {
		w := make([]T, length)
		for i := range w {
			w[i] = alphabet[m.IntN(len(alphabet))]
		}
		return w
	}
	for range 5000 {
		text, pattern := word(m.IntN(120)), word(1+m.IntN(5))
		end := m.IntN(len(text) + 1)
		from := m.IntN(end + 1)
		t, p := stubtest.Array(m, stubtest.BytesOf(text)), stubtest.Array(m, stubtest.BytesOf(pattern))
		m.Expect(indexOfChar(t, int(pattern[0]), from, end), indexFrom(text[:end], pattern[:1], from), "char", text, pattern, from, end)
		m.Expect(indexOf(t, end, p, len(pattern), from), indexFrom(text[:end], pattern, from), "range", text, pattern, from, end)
		m.Expect(contains(t, p), indexFrom(text, pattern, 0), "whole", text, pattern)

		other := append(slices.Clone(text[:end]), pattern[1:]...)
		want := len(text) - len(other)
		for i := min(len(text), len(other)) - 1; i >= 0; i-- {
			if text[i] != other[i] {
				want = int(text[i]) - int(other[i])
			}
		}
		m.Expect(compare(t, stubtest.Array(m, stubtest.BytesOf(other))), want, "compare", text, other)
	}
}

func TestSearchAndCompare(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		checkSearches[uint8](m, "java/lang/StringLatin1", 0, 'a', 0xe9)
		checkSearches[uint16](m, "java/lang/StringUTF16", 0, 0x0061, 0x6100, 0xff61)
	})
}

func TestCompareAcrossEncodings(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		stub := m.Static("java/lang/StringLatin1", "compareToUTF16", "([B[B)I")
		compare := func(left []byte, right []uint16) uint64 {
			return stub(stubtest.Array(m, left), stubtest.Array(m, stubtest.BytesOf(right)))
		}
		for length := range 70 {
			latin, wide := stubtest.Random[byte](m, length, 256), make([]uint16, length)
			for i, c := range latin {
				wide[i] = uint16(c)
			}
			for at := range length {
				m.Expect(compare(latin, wide[:at]), length-at, "longer", length, at)
				m.Expect(compare(latin[:at], wide), at-length, "shorter", length, at)
				for _, flip := range [...]uint16{1, 0x80, 0x100, 0xffff} {
					other := slices.Clone(wide)
					other[at] ^= flip
					m.Expect(compare(latin, other), int(latin[at])-int(other[at]), "different", length, at)
				}
			}
		}
		m.Expect(compare(make([]byte, intrinsic.SliceBytes), make([]uint16, intrinsic.SliceBytes)), stubtest.FellBack, "long")
	})
}

func TestTranscoding(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		countPositives := m.Static("java/lang/StringCoding", "countPositives", "([BII)I")
		inflate := m.Static("java/lang/StringLatin1", "inflate", "([BI[CII)V")
		compress := m.Static("java/lang/StringUTF16", "compress", "([BI[BII)I")
		encodeASCII := m.Static("java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I")
		for length := range 70 {
			for good := range length + 1 {
				latin := stubtest.Random[byte](m, length+2, 128)
				latin[1+good] = 0xe9
				bytes, chars := stubtest.Array(m, latin), stubtest.Array(m, make([]uint16, length+4))
				m.Expect(countPositives(bytes, 1, length), good, "positives", length)

				inflate(bytes, 1, chars, 2, length)
				want := make([]uint16, length+4)
				for i := range length {
					want[2+i] = uint16(latin[1+i])
				}
				if !slices.Equal(object.Elements[uint16](chars), want) {
					m.Fatalf("inflating %d", length)
				}

				check := func(narrow func(...any) uint64, source object.Ref) {
					out := stubtest.Array(m, make([]byte, length+2))
					m.Expect(narrow(source, 2, out, 1, length), good, "narrowing", length)
					if !slices.Equal(object.Elements[byte](out)[1:], append(slices.Clone(latin[1:1+good]), make([]byte, length+1-good)...)) {
						m.Fatalf("narrowing %d of %d", good, length)
					}
					m.Expect(narrow(source, 5, out, 1, length), stubtest.FellBack, "past the end")
				}
				check(encodeASCII, chars)
				want[2+good] = 0x100
				check(compress, stubtest.Array(m, stubtest.BytesOf(want)))
			}
		}
	})
}

// The machine fails at any request, so these calls are finished by their stubs.
func TestANearHitInALongTextMakesNoRequest(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		const class, at = "java/lang/StringLatin1", 1000
		content := make([]byte, 2*intrinsic.SliceBytes)
		blank := stubtest.Array(m, content)
		content[at], content[at+1] = 0xe9, 'x'
		text, pattern := stubtest.Array(m, content), stubtest.Array(m, content[at:at+2])
		m.Expect(m.Static(class, "indexOfChar", "([BIII)I")(text, int('x'), 3, len(content)), at+1, "char")
		m.Expect(m.Static(class, "indexOf", "([BI[BII)I")(text, len(content), pattern, 2, 3), at, "string")
		m.Expect(m.Static(class, "compareTo", "([B[B)I")(text, blank), 0xe9, "compare")
		m.Expect(m.Static("java/lang/StringCoding", "countPositives", "([BII)I")(text, 0, len(content)), at, "positives")
		m.Expect(m.Static("java/lang/StringUTF16", "compress", "([BI[BII)I")(text, 1, blank, 0, len(content)/2-1), at/2-1, "compress")
		decode := m.Method("java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", 0)
		copy(content, "QUJD\r\n")
		m.Expect(decode(stubtest.Null, stubtest.Array(m, content), 0, len(content), blank, 0, 0, 1), 3, "a line of Base64")
	})
}
