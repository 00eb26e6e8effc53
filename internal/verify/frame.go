package verify

import (
	"fmt"
	"slices"

	"dewar/internal/classfile"
)

const badOperand = "Bad type on operand stack"

// enterMethod sets up the frame on entry and returns how many locals the arguments take.
func (v *verifier) enterMethod() int {
	v.stackBase = v.code.MaxLocals + 1
	frame := slices.Grow(v.frame[:0], v.stackBase+v.code.MaxStack+2)
	this := top
	if !v.method.Flags.IsStatic() {
		this = v.thisType()
		if v.method.Name == classfile.ConstructorName && this != object {
			this = uninitializedThis
		}
		frame = append(frame, this)
	}
	for arg := range classfile.Args(v.method.Descriptor) {
		frame = appendValue(frame, v.typeOfDescriptor(arg))
	}
	v.result = v.typeOfDescriptor(classfile.ReturnType(v.method.Descriptor))
	v.frame = frame[:v.stackBase]
	clear(v.frame[len(frame):])
	if this == uninitializedThis {
		*v.constructorState() = this
	}
	return len(frame)
}

// constructorState is uninitializedThis while the method may not yet return, and top otherwise.
func (v *verifier) constructorState() *Type { return &v.frame[v.stackBase-1] }

func appendValue(slots []Type, t Type) []Type {
	if t.isWide() {
		return append(slots, t, secondHalf)
	}
	return append(slots, t)
}

func (v *verifier) push(t Type) {
	v.frame = appendValue(v.frame, t)
	v.checkOverflow()
}

func (v *verifier) checkOverflow() {
	if len(v.frame) > v.stackBase+v.code.MaxStack {
		v.reject("Operand stack overflow", "Exceeded max stack size.")
	}
}

func (v *verifier) requireOperands(slots int) {
	if len(v.frame)-slots < v.stackBase {
		v.reject("Operand stack underflow", "Attempt to pop empty stack.")
	}
}

func (v *verifier) popSlot() Type {
	v.requireOperands(1)
	t := v.frame[len(v.frame)-1]
	v.frame = v.frame[:len(v.frame)-1]
	return t
}

// popValue pops one slot, or both of a long or double.
func (v *verifier) popValue() Type {
	t := v.popSlot()
	if t == secondHalf {
		return v.popSlot()
	}
	return t
}

// pop pops a value that must be assignable to want, and returns its own type.
func (v *verifier) pop(want Type) Type {
	t := v.popValue()
	if t != want && !v.isSubtype(t, want) {
		v.mismatch(badOperand, t, len(v.frame), v.describe(want))
	}
	return t
}

// popReference pops an object, which need not be initialised.
func (v *verifier) popReference() Type {
	t := v.popValue()
	if !t.isReference() {
		v.mismatch(badOperand, t, len(v.frame), "reference type")
	}
	return t
}

// popIdentity pops an object that is compared or locked. Only inference needs it to be initialised.
func (v *verifier) popIdentity() {
	if v.inferring {
		v.pop(object)
	} else {
		v.popReference()
	}
}

// mismatch rejects the type found in a slot of the frame.
func (v *verifier) mismatch(headline string, found Type, slot int, want string) {
	place := fmt.Sprintf("locals[%d]", slot)
	if slot >= v.stackBase {
		place = fmt.Sprintf("stack[%d]", slot-v.stackBase)
	}
	v.reject(headline, "Type %s (current frame, %s) is not assignable to %s", v.describe(found), place, want)
}

// local returns the type of a local that must hold the given kind.
func (v *verifier) local(index int, kind classfile.Kind) Type {
	t := v.frame[index]
	if kind == classfile.Reference && !t.isReference() {
		v.mismatch("Bad local variable type", t, index, "reference type")
	} else if kind != classfile.Reference && t != typeOfKind(kind) {
		v.mismatch("Bad local variable type", t, index, v.describe(typeOfKind(kind)))
	}
	return t
}

func (v *verifier) setLocal(index int, t Type) {
	if index > 0 && v.frame[index-1].isWide() {
		v.frame[index-1] = top
	}
	appendValue(v.frame[:index], t)
}

func (v *verifier) replaceAll(old, t Type) {
	v.spend(len(v.frame))
	for i, slot := range v.frame {
		if slot == old {
			v.frame[i] = t
		}
	}
}
