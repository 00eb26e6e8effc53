package interp

import (
	"bytes"
	"encoding/binary"

	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// Prepare gives a method its private bytecode and its links, from the bytecode in its class file.
// Every instruction stays where it is. Flags and Result must be set.
func Prepare(m *meta.Method, original []byte, metadata *mem.Ledger) {
	m.Bytecode = metadata.Allocate(len(original))
	private := mem.Slice[byte](m.Bytecode.Addr(), len(original))
	copy(private, original)

	links := numberLdcLinks(original, private)
	// Instructions that do the same with the same constant share a link, so only the first of them asks the runtime.
	var recent [128]struct{ use, link uint32 }
	for bci, following := 0, 0; bci < len(original); bci = following {
		op := bytecode.Op(original[bci])
		r := &rewritings[op]
		if following = bci + int(r.length); r.length == 0 {
			following += bytecode.Length(original, bci)
		}
		second := bytecode.Nop
		if following < len(original) {
			second = bytecode.Op(original[following])
		}
		private[bci] = byte(opcodeFor(op, second))
		switch r.operands {
		case linked:
			use := uint32(op)<<16 | uint32(binary.BigEndian.Uint16(original[bci+1:]))
			seen := &recent[(use+use>>11)%uint32(len(recent))]
			if seen.use != use || op == bytecode.Invokedynamic {
				seen.use, seen.link = use, links
				links++
			}
			binary.LittleEndian.PutUint16(private[bci+1:], uint16(seen.link))
		case swapped:
			private[bci+1], private[bci+2] = original[bci+2], original[bci+1]
		case returned:
			private[bci] = byte(returnFor(m, r.standIn))
		}
	}
	m.Links = metadata.Allocate(int(links) * int(baseline.LinkBytes))
}

// numberLdcLinks gives out the first numbers, since ldc has room only for a small one. It returns their count.
func numberLdcLinks(original, private []byte) (links uint32) {
	var byIndex [256]uint16 // counted from 1
	for bci, end := 0, bytes.LastIndexByte(original, byte(bytecode.Ldc)); bci <= end; bci += bytecode.Length(original, bci) {
		if bytecode.Op(original[bci]) == bytecode.Ldc {
			link := &byIndex[original[bci+1]]
			if *link == 0 {
				links++
				*link = uint16(links)
			}
			private[bci+1] = byte(*link - 1)
		}
	}
	return links
}

// operandChange is what Prepare does to an instruction besides giving it a stand-in.
type operandChange uint8

const (
	unchanged operandChange = iota
	linked                  // the pool index becomes a link's number
	swapped                 // two bytes become little-endian
	returned                // the method's result picks the opcode
)

func operandChangeOf(op bytecode.Op) operandChange {
	switch {
	case op.Has(bytecode.Links) && op != bytecode.Ldc:
		return linked
	case op.Info().Format == bytecode.FormatOffset, op == bytecode.Sipush:
		return swapped
	case op.Has(bytecode.Returns):
		return returned
	}
	return unchanged
}

// PrepareObjectInit is Prepare for Object.<init>, whose return registers a finalizable receiver.
func PrepareObjectInit(m *meta.Method, original []byte) {
	Prepare(m, original, nil)
	*mem.At[bytecode.Op](m.Bytecode.Addr() + mem.Addr(len(original)-1)) = returnRegistering
}

func returnFor(m *meta.Method, op bytecode.Op) bytecode.Op {
	switch result := classfile.Kind(m.Result); {
	case m.Flags&meta.Synchronized != 0, result == classfile.Byte, result == classfile.Char, result == classfile.Short:
		return returnGeneral
	case result == classfile.Boolean:
		return returnBoolean
	}
	return op
}
