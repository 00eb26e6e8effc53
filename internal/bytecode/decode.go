package bytecode

import (
	"encoding/binary"
	"iter"
)

// Instruction is a decoded instruction. It is small enough to travel in registers.
type Instruction struct {
	Op     Op  // in normal form: never wide, a short form such as iload_0, ldc_w, goto_w or jsr_w
	BCI    int // bytecode index of the first byte
	Length int
	Index  int // local variable slot or constant pool index
	Value  int // constant (for lconst, fconst and dconst too), increment, array type, count or dimensions
	Target int // bytecode index that a branch goes to
}

// Next returns the index of the following instruction.
func (in Instruction) Next() int { return in.BCI + in.Length }

func u2(code []byte, at int) int { return int(binary.BigEndian.Uint16(code[at:])) }
func s2(code []byte, at int) int { return int(int16(binary.BigEndian.Uint16(code[at:]))) }
func s4(code []byte, at int) int { return int(int32(binary.BigEndian.Uint32(code[at:]))) }

// Length returns the length of the instruction at bci, or 0 if it is undefined, malformed or cut short.
func Length(code []byte, bci int) int {
	length := table[code[bci]].Length
	if length == 0 {
		length = variableLength(code, bci)
	}
	if length > len(code)-bci {
		return 0
	}
	return length
}

func variableLength(code []byte, bci int) int {
	operands := switchOperands(bci)
	switch op := Op(code[bci]); {
	case op == Wide && bci+1 < len(code):
		if inner := &table[code[bci+1]]; inner.Format == FormatLocal || inner.Format == FormatLocalValue {
			return 2 * inner.Length
		}
	case op == Tableswitch && operands+12 <= len(code):
		if cases := s4(code, operands+8) - s4(code, operands+4) + 1; cases > 0 {
			return operands + 12 + 4*cases - bci
		}
	case op == Lookupswitch && operands+8 <= len(code):
		if cases := s4(code, operands+4); cases >= 0 {
			return operands + 8 + 8*cases - bci
		}
	}
	return 0
}

// Decode reads the instruction at bci, whose Length must not be 0.
func Decode(code []byte, bci int) Instruction {
	info := &table[code[bci]]
	op, length := info.Normal, info.Length
	var index, value, target int
	switch info.Format {
	case FormatImpliedLocal:
		index = int(info.Implied)
	case FormatImpliedValue:
		value = int(info.Implied)
	case FormatLocal, FormatPoolByte:
		index = int(code[bci+1])
	case FormatLocalValue:
		index, value = int(code[bci+1]), int(int8(code[bci+2]))
	case FormatByteValue, FormatArrayType:
		value = int(int8(code[bci+1]))
	case FormatShortValue:
		value = s2(code, bci+1)
	case FormatPool:
		index = u2(code, bci+1)
	case FormatPoolCount, FormatPoolDimensions:
		index, value = u2(code, bci+1), int(code[bci+3])
	case FormatOffset:
		target = bci + s2(code, bci+1)
	case FormatWideOffset:
		target = bci + s4(code, bci+1)
	case FormatTable, FormatLookup:
		length = variableLength(code, bci)
	case FormatPrefix:
		op, index, length = Op(code[bci+1]), u2(code, bci+2), variableLength(code, bci)
		if op == Iinc {
			value = s2(code, bci+4)
		}
	}
	return Instruction{op, bci, length, index, value, target}
}

// All yields a method's instructions in order, up to the first malformed one.
func All(code []byte) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for bci := 0; bci < len(code) && Length(code, bci) > 0; {
			in := Decode(code, bci)
			if !yield(in) {
				return
			}
			bci += in.Length
		}
	}
}

// Switch is a view of a tableswitch or lookupswitch. Its keys ascend; a table's are consecutive.
type Switch struct {
	Default int // bytecode index
	Cases   int

	entries []byte
	bci     int
	low     int32
	isTable bool
}

// switchOperands returns where a switch's operands begin, after their padding.
func switchOperands(bci int) int { return (bci + 4) &^ 3 }

// DecodeSwitch reads the switch at bci.
func DecodeSwitch(code []byte, bci int) Switch {
	operands := code[switchOperands(bci):]
	s := Switch{Default: bci + s4(operands, 0), bci: bci, isTable: Op(code[bci]) == Tableswitch}
	if s.isTable {
		s.low, s.Cases, s.entries = int32(s4(operands, 4)), s4(operands, 8)-s4(operands, 4)+1, operands[12:]
	} else {
		s.Cases, s.entries = s4(operands, 4), operands[8:]
	}
	return s
}

// Case returns the key of case i and the bytecode index that it goes to.
func (s Switch) Case(i int) (key int32, target int) {
	if s.isTable {
		return s.low + int32(i), s.bci + s4(s.entries, 4*i)
	}
	return int32(s4(s.entries, 8*i)), s.bci + s4(s.entries, 8*i+4)
}

// Targets yields where a branch or switch may jump, with repeats; a switch's default comes first.
// It leaves out the next instruction and the destinations of ret.
func (in Instruction) Targets(code []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		if in.Op.Has(Branches) {
			yield(in.Target)
		} else if in.Op.Has(Switches) {
			s := DecodeSwitch(code, in.BCI)
			for i, more := 0, yield(s.Default); more && i < s.Cases; i++ {
				_, target := s.Case(i)
				more = yield(target)
			}
		}
	}
}
