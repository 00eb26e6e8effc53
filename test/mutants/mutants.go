// Package mutants damages class files in small ways, most of them where the verifier has to think.
package mutants

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

type mutator struct {
	*rand.Rand
	class *classfile.Class
	data  []byte // the copy that is being damaged
}

// Of returns a copy of the class with one to three changes. One in three is also given the version of Java 5,
// which has it verified by inference.
func Of(class *classfile.Class, random *rand.Rand) []byte {
	m := mutator{random, class, slices.Clone(class.Bytes)}
	if m.IntN(3) == 0 {
		binary.BigEndian.PutUint16(m.data[6:], classfile.Java5)
	}
	for range 1 + m.IntN(5)/3 + m.IntN(8)/7 {
		method := &class.Methods[m.IntN(len(class.Methods))]
		if method.HasCode() && m.IntN(4) != 0 {
			m.damageCode(method.Code())
		} else {
			m.damageByte(m.data[8:])
		}
	}
	return m.data
}

// offsetOf tells the code of a method from equal code before it by its address.
func (m mutator) offsetOf(code classfile.Code) int {
	for at := 0; ; at++ {
		at += bytes.Index(m.class.Bytes[at:], code.Bytes)
		if &m.class.Bytes[at] == &code.Bytes[0] {
			return at
		}
	}
}

func (m mutator) damageByte(part []byte) {
	if len(part) == 0 {
		return
	}
	switch b := &part[m.IntN(len(part))]; m.IntN(3) {
	case 0:
		*b ^= 1 << m.IntN(8)
	case 1:
		*b += byte(m.IntN(7) - 3)
	default:
		*b = byte(m.IntN(1 << m.IntN(9)))
	}
}

func (m mutator) damageCode(code classfile.Code) {
	const limitsBytes, handlerBytes = 8, 8
	start := m.offsetOf(code)
	end := start + len(code.Bytes)
	instructions := slices.Collect(bytecode.All(code.Bytes))
	pick := func() (bytecode.Instruction, []byte) {
		in := instructions[m.IntN(len(instructions))]
		return in, m.data[start+in.BCI : start+in.Next()]
	}
	in, its := pick()
	other, others := pick()
	switch m.IntN(12) {
	case 0:
		m.damageByte(m.data[start-limitsBytes:][:4])
	case 1:
		m.damageByte(m.data[end+2:][:handlerBytes*code.HandlerCount()])
	case 2:
		if table := code.StackMapTable(); table != nil {
			m.damageByte(m.data[end+bytes.Index(m.class.Bytes[end:], table):][:len(table)])
		}
	case 3:
		clear(its) // nop
	case 4:
		if len(its) >= len(others) {
			clear(its[copy(its, others):])
		}
	case 5:
		if len(its) >= 3 {
			its[0] = byte([]bytecode.Op{bytecode.Goto, bytecode.Jsr, bytecode.Ifeq, bytecode.Ifnull}[m.IntN(4)])
			binary.BigEndian.PutUint16(its[1:], uint16(other.BCI-in.BCI))
			clear(its[3:])
		}
	case 6, 7:
		m.damageByte(its[1:])
	case 8:
		if len(its) >= 3 && in.Op.Info().Format == bytecode.FormatPool {
			binary.BigEndian.PutUint16(its[1:], uint16(m.entryLike(in.Index)))
		}
	default:
		its[0] = byte(m.opcodeLike(bytecode.Op(code.Bytes[in.BCI])))
	}
}

func (m mutator) entryLike(index int) int {
	for {
		if other := m.IntN(m.class.Pool.Len()); m.class.Pool.Tag(other) == m.class.Pool.Tag(index) {
			return other
		}
	}
}

// opcodeLike is as long as op, and half the time has the same effect on the stack.
func (m mutator) opcodeLike(op bytecode.Op) bytecode.Op {
	want, sameEffect := op.Info(), m.IntN(2) == 0
	for {
		other := bytecode.Op(m.IntN(int(bytecode.OpCount)))
		if info := other.Info(); info.Length == want.Length && (!sameEffect || info.Pops == want.Pops && info.Pushes == want.Pushes) {
			return other
		}
	}
}
