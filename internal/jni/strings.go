package jni

import (
	"math"
	"strconv"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// characters views part of a String, in one of the two slices.
type characters struct {
	latin1 []byte
	utf16  []uint16
}

func (c call) characters() characters {
	latin1, utf16 := vm.StringContent(c.object(1).Ref())
	return characters{latin1, utf16}
}

func (s characters) length() int { return len(s.latin1) + len(s.utf16) }

func (c call) stringRegion() characters {
	s, start, count := c.characters(), c.int(2), c.int(3)
	switch {
	case start < 0 || count < 0 || start+count > s.length():
		c.t.Throw("java/lang/StringIndexOutOfBoundsException", "")
	case s.utf16 != nil:
		return characters{utf16: s.utf16[start:][:count]}
	}
	return characters{latin1: s.latin1[start:][:count]}
}

func (s characters) copyUnits(to mem.Addr) {
	if s.length() == 0 {
		return
	}
	units := mem.Slice[uint16](to, s.length())
	copy(units, s.utf16)
	for i, b := range s.latin1 {
		units[i] = uint16(b)
	}
}

func encodedBytes[Unit byte | uint16](units []Unit) int {
	bytes := len(units)
	for _, unit := range units {
		if u := uint16(unit); u >= 0x800 {
			bytes += 2
		} else if u >= 0x80 || u == 0 {
			bytes++
		}
	}
	return bytes
}

// encodedBytes is the length in modified UTF-8.
func (s characters) encodedBytes() int { return encodedBytes(s.latin1) + encodedBytes(s.utf16) }

// encode writes modified UTF-8 of a known length, and a zero after it.
func (s characters) encode(to mem.Addr, bytes int) {
	text := mem.Slice[byte](to, bytes+1)
	if text[bytes] = 0; bytes == len(s.latin1) {
		copy(text, s.latin1)
		return
	}
	classfile.AppendModifiedUTF8(classfile.AppendModifiedUTF8(text[:0], s.latin1), s.utf16)
}

func (c call) newString() object.Handle {
	if c.int(2) <= 0 {
		return c.t.NewString("")
	}
	return c.t.NewStringUTF16(mem.Slice[uint16](c.addr(1), c.int(2)))
}

func (c call) stringFunction(f function) vm.Value {
	switch f {
	case getStringLength:
		return vm.Value(c.characters().length())
	case getStringUTFLength:
		return vm.Value(min(c.characters().encodedBytes(), math.MaxInt32))
	case getStringUTFLengthAsLong:
		return vm.Value(c.characters().encodedBytes())
	case getStringChars, getStringCritical:
		s := c.characters()
		block := c.allocate(2 * (s.length() + 1))
		s.copyUnits(block)
		mem.Slice[uint16](block, s.length()+1)[s.length()] = 0
		answer(c.addr(2), true)
		return vm.Value(block)
	case getStringUTFChars:
		s := c.characters()
		bytes := s.encodedBytes()
		block := c.allocate(bytes + 1)
		s.encode(block, bytes)
		answer(c.addr(2), true)
		return vm.Value(block)
	case getStringRegion:
		c.stringRegion().copyUnits(c.addr(4))
	case getStringUTFRegion:
		if s := c.stringRegion(); c.addr(4) != 0 {
			s.encode(c.addr(4), s.encodedBytes())
		}
	default:
		panic("JNI function " + strconv.Itoa(int(f)) + " has no implementation")
	}
	return 0
}
