// Package bytecode describes, decodes and prints JVM instructions (JVMS chapter 6).
package bytecode

import "dewar/internal/classfile"

// Info is an opcode's row in the instruction table.
type Info struct {
	Name   string
	Length int // in bytes; 0 for switches and wide
	Format Format

	// Pops and Pushes list operand stack values, deepest first, by the letters I, J, F, D, L and
	// R (a return address). An opcode that Shuffles names untyped slots instead: dup_x1 pops "ab"
	// and pushes "bab". A Variable opcode lists only its receiver or result array; see Effect.
	Pops, Pushes string

	// Kind is the type of the constant, local, array element, arithmetic, compared values,
	// conversion result or returned value; 0 for other opcodes.
	Kind classfile.Kind

	Normal  Op   // the general form: iload for iload_2, ldc for ldc_w, goto for goto_w
	Implied int8 // the operand of FormatImpliedLocal and FormatImpliedValue
	Flags   Flags
}

// Format is the layout of an instruction's operands.
type Format uint8

// Formats, with the Instruction fields that they set.
const (
	FormatUndefined      Format = iota
	FormatNone                  // no operand
	FormatImpliedLocal          // Index
	FormatImpliedValue          // Value
	FormatLocal                 // Index: u1, or u2 after wide
	FormatLocalValue            // Index, Value: u1 s1, or u2 s2 after wide
	FormatByteValue             // Value: s1
	FormatShortValue            // Value: s2
	FormatArrayType             // Value: u1; see ArrayKind
	FormatPoolByte              // Index: u1
	FormatPool                  // Index: u2
	FormatPoolCount             // Index, Value: u2 u1, then a zero byte
	FormatPoolDimensions        // Index, Value: u2 u1
	FormatOffset                // Target: s2
	FormatWideOffset            // Target: s4
	FormatTable                 // see DecodeSwitch
	FormatLookup                // see DecodeSwitch
	FormatPrefix                // wide
)

// Flags are the properties of an opcode.
type Flags uint16

// Opcode properties.
const (
	Branches      Flags = 1 << iota // may go to Instruction.Target
	Switches                        // goes to one of a Switch's targets
	Returns                         // leaves the method normally
	NoFallThrough                   // never goes straight on to the next instruction
	CanThrow                        // may raise an exception; a return may, for unbalanced monitors
	Links                           // resolves the constant pool entry Instruction.Index
	Invokes                         // calls a method
	LoadsLocal                      // reads the local Instruction.Index
	StoresLocal                     // writes the local Instruction.Index
	Shuffles                        // rearranges stack slots whatever their types
	Variable                        // has a stack effect that depends on its operands

	EndsBlock = Branches | NoFallThrough // either flag ends a basic block
)

// Info returns the opcode's row, which must not be changed.
func (op Op) Info() *Info { return &table[op] }

// Has reports whether the opcode has any of the flags.
func (op Op) Has(flags Flags) bool { return table[op].Flags&flags != 0 }

// Kind returns Info.Kind.
func (op Op) Kind() classfile.Kind { return table[op].Kind }

// IsDefined reports whether a class file may contain the opcode.
func (op Op) IsDefined() bool { return op < OpCount }

func (op Op) String() string {
	if !op.IsDefined() {
		return "<illegal>"
	}
	return table[op].Name
}

// ArrayKind returns the element kind for newarray's operand, or Void if that is not valid.
func ArrayKind(arrayType int) classfile.Kind {
	const first, kinds = 4, "ZCFDBSIJ"
	if arrayType < first || arrayType >= first+len(kinds) {
		return classfile.Void
	}
	return classfile.Kind(kinds[arrayType-first])
}
