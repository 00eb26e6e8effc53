package interp

import (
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

	// ldc has room only for a small index, so its links take the first numbers.
	var ldcLinks [256]uint16 // by pool index, counted from 1
	links := uint16(0)
	for bci := 0; bci < len(original); bci += bytecode.Length(original, bci) {
		if bytecode.Op(original[bci]) == bytecode.Ldc {
			link := &ldcLinks[original[bci+1]]
			if *link == 0 {
				links++
				*link = links
			}
			private[bci+1] = byte(*link - 1)
		}
	}
	for bci, following := 0, 0; bci < len(original); bci = following {
		op := bytecode.Op(original[bci])
		following = bci + bytecode.Length(original, bci)
		second := bytecode.Nop
		if following < len(original) {
			second = bytecode.Op(original[following])
		}
		private[bci] = byte(opcodeFor(op, second))
		switch {
		case op.Has(bytecode.Links) && op != bytecode.Ldc:
			binary.LittleEndian.PutUint16(private[bci+1:], links)
			links++
		case op.Info().Format == bytecode.FormatOffset, op == bytecode.Sipush:
			private[bci+1], private[bci+2] = original[bci+2], original[bci+1]
		case op.Has(bytecode.Returns):
			private[bci] = byte(returnFor(m, standIn(op)))
		}
	}
	m.Links = metadata.Allocate(int(links) * int(baseline.LinkBytes))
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
