package classfile

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Modified UTF-8 (JVMS 4.4.7) encodes each UTF-16 unit on its own, and U+0000 in two bytes.

// IsASCII reports whether every byte of s is below 0x80, so that each is one UTF-16 unit.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsOwnEncoding reports whether Latin-1 text is the same bytes in modified UTF-8: none is zero or above 0x7f.
func IsOwnEncoding(latin1 []byte) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	var seen uint64 // a zero byte borrows, which sets its high bit
	for ; len(latin1) >= 8; latin1 = latin1[8:] {
		word := binary.LittleEndian.Uint64(latin1)
		seen |= word | (word - ones)
	}
	for _, b := range latin1 {
		seen |= uint64(b | (b - 1))
	}
	return seen&highBits == 0
}

// decodeUnit reads one UTF-16 unit. A byte that starts no complete sequence stands for itself.
func decodeUnit(s string) (unit uint16, size int) {
	switch b := uint16(s[0]); {
	case b&0xe0 == 0xc0 && len(s) >= 2 && s[1]&0xc0 == 0x80:
		return b&0x1f<<6 | uint16(s[1]&0x3f), 2
	case b&0xf0 == 0xe0 && len(s) >= 3 && s[1]&0xc0 == 0x80 && s[2]&0xc0 == 0x80:
		return b&0x0f<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	default:
		return b, 1
	}
}

// isModifiedUTF8 reports whether s is well formed. Early compilers wrote overlong sequences.
func isModifiedUTF8(s string, allowOverlong bool) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for len(s) >= 8 { // pass eight bytes at a time while none is zero or above 0x7f
		if word := binary.LittleEndian.Uint64([]byte(s[:8])); (word|(word-ones))&highBits != 0 {
			break
		}
		s = s[8:]
	}
	for s != "" {
		if s[0] != 0 && s[0] < utf8.RuneSelf {
			s = s[1:]
			continue
		}
		unit, size := decodeUnit(s)
		overlong := size == 2 && unit != 0 && unit < 0x80 || size == 3 && unit < 0x800
		if size == 1 || overlong && !allowOverlong {
			return false
		}
		s = s[size:]
	}
	return true
}

// AppendUTF16 appends the UTF-16 form of the modified UTF-8 text s.
func AppendUTF16(units []uint16, s string) []uint16 {
	for s != "" {
		unit, size := decodeUnit(s)
		units, s = append(units, unit), s[size:]
	}
	return units
}

// ToUTF16 decodes modified UTF-8.
func ToUTF16(s string) []uint16 { return AppendUTF16(make([]uint16, 0, len(s)), s) }

// AppendModifiedUTF8 appends the modified UTF-8 form of UTF-16 or Latin-1 units.
func AppendModifiedUTF8[Unit uint16 | byte](text []byte, units []Unit) []byte {
	for _, unit := range units {
		switch u := uint16(unit); {
		case u != 0 && u < 0x80:
			text = append(text, byte(u))
		case u < 0x800:
			text = append(text, 0xc0|byte(u>>6), 0x80|byte(u&0x3f))
		default:
			text = append(text, 0xe0|byte(u>>12), 0x80|byte(u>>6&0x3f), 0x80|byte(u&0x3f))
		}
	}
	return text
}

// FromUTF16 encodes modified UTF-8.
func FromUTF16(units []uint16) string {
	return string(AppendModifiedUTF8(make([]byte, 0, len(units)), units))
}

// ToUTF8 turns modified UTF-8 into standard UTF-8. Unpaired surrogates become U+FFFD.
func ToUTF8(s string) string {
	if IsASCII(s) {
		return s
	}
	return string(utf16.Decode(ToUTF16(s)))
}

// FromUTF8 turns standard UTF-8 into modified UTF-8.
func FromUTF8(s string) string { return FromUTF16(utf16.Encode([]rune(s))) }
