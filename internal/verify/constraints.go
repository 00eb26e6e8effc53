package verify

// The static constraints of JVMS 4.9.1: what must hold of code whatever its types.

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// mark says what is at a bytecode index. Values from firstStackMap count through verifier.stackMaps.
type mark int32

const (
	insideInstruction mark = iota
	instructionStart
	firstStackMap
)

func (v *verifier) markInstructions() {
	code := v.code.Bytes
	v.marks = slices.Grow(v.marks[:0], len(code)+1)[:len(code)+1]
	clear(v.marks)
	for bci := 0; bci < len(code); {
		v.marks[bci] = instructionStart
		length := bytecode.Length(code, bci)
		if length == 0 {
			v.bci = bci
			v.reject("Bad instruction", "")
		}
		bci += length
	}
}

func (v *verifier) isInstruction(bci int) bool {
	return uint(bci) < uint(len(v.marks)) && v.marks[bci] != insideInstruction
}

func (v *verifier) isRange(start, end int) bool {
	return v.isInstruction(start) && (end == len(v.code.Bytes) || v.isInstruction(end))
}

func (v *verifier) checkHandlerTable() {
	for i := range v.code.HandlerCount() {
		h := v.code.Handler(i)
		if !v.isRange(h.Start, h.End) || !v.isInstruction(h.Target) {
			if v.inferring { // HotSpot's two verifiers differ in the error that they raise
				v.reject("Illegal exception table entry", "%d", i)
			}
			v.malformed("Illegal exception table entry %d", i)
		}
		v.spendOnStorage(h.End - h.Start)
		if caught := v.caught(h.CatchType); !v.isAssignable(caught, v.throwable()) {
			v.bci = h.Target
			v.reject("Catch type is not a subclass of Throwable", "Type %s is not assignable to 'java/lang/Throwable'", v.describe(caught))
		}
	}
}

func (v *verifier) throwable() Type { return v.typeNamed("java/lang/Throwable") }

func (v *verifier) caught(catchType int) Type {
	if catchType == 0 {
		return v.throwable()
	}
	return v.classAt(catchType)
}

func (v *verifier) checkLocalVariableTable() {
	for local := range v.code.LocalVariables() {
		if !v.isRange(local.Start, local.Start+local.Length) {
			v.malformed("Illegal local variable table range for %s", local.Name)
		}
	}
}

func (v *verifier) checkOperands(in bytecode.Instruction) {
	switch {
	case in.Op.Has(bytecode.LoadsLocal | bytecode.StoresLocal):
		if in.Index+in.Op.Kind().Slots() > v.code.MaxLocals {
			v.reject("Illegal local variable number", "Local index %d is invalid", in.Index)
		}
	case in.Op.Has(bytecode.Links):
		if !v.fitsConstant(in) {
			v.reject("Illegal type at constant pool entry", "Constant pool index %d is invalid", in.Index)
		}
		v.checkLinkedOperands(in)
	case in.Op.Has(bytecode.Branches | bytecode.Switches):
		for target := range in.Targets(v.code.Bytes) {
			if !v.isInstruction(target) {
				v.reject("Illegal target of jump or branch", "No instruction starts at %d", target)
			}
		}
		if in.Op == bytecode.Lookupswitch {
			v.checkKeyOrder(bytecode.DecodeSwitch(v.code.Bytes, in.BCI))
		}
		if in.Op.Has(bytecode.Switches) && v.class.Major < classfile.Java7 {
			v.checkPadding(in.BCI)
		}
	case in.Op == bytecode.Newarray && bytecode.ArrayKind(in.Value) == classfile.Void:
		v.reject("Illegal primitive array type", "")
	}
}

// checkPadding is for old class files, in which the bytes that align a switch's operands must be zero.
func (v *verifier) checkPadding(bci int) {
	for at := bci + 1; at%4 != 0; at++ {
		if v.code.Bytes[at] != 0 {
			v.reject("Non zero padding bytes in switch", "")
		}
	}
}

func (v *verifier) checkKeyOrder(s bytecode.Switch) {
	for i := 1; i < s.Cases; i++ {
		previous, _ := s.Case(i - 1)
		if key, _ := s.Case(i); key <= previous {
			v.reject("Bad lookupswitch instruction", "Keys are not in ascending order")
		}
	}
}

func (v *verifier) fitsConstant(in bytecode.Instruction) bool {
	switch tag := v.pool.Tag(in.Index); in.Op {
	case bytecode.Ldc:
		return v.pool.ConstantKind(in.Index).Slots() == 1 && (tag != classfile.TagClass || v.class.Major >= classfile.Java5)
	case bytecode.Ldc2W:
		return v.pool.ConstantKind(in.Index).Slots() == 2
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		return tag == classfile.TagFieldref && !v.isArray(v.memberAt(in.Index).class)
	case bytecode.Invokevirtual:
		return tag == classfile.TagMethodref
	case bytecode.Invokespecial, bytecode.Invokestatic:
		return tag == classfile.TagMethodref || tag == classfile.TagInterfaceMethodref && v.class.Major >= classfile.Java8
	case bytecode.Invokeinterface:
		return tag == classfile.TagInterfaceMethodref
	case bytecode.Invokedynamic:
		return tag == classfile.TagInvokeDynamic
	default:
		return tag == classfile.TagClass
	}
}

func (v *verifier) checkCallee(op bytecode.Op, m *member) {
	operands := len(m.args)
	if op != bytecode.Invokestatic {
		operands++
	}
	switch {
	case m.name[0] == '<' && (op != bytecode.Invokespecial || m.name != classfile.ConstructorName || m.result != top):
		v.reject("Illegal call to internal method", "")
	case v.inferring && operands > classfile.MaxArgSlots: // in newer code, such a call fails only when it is linked
		v.reject("Signature has too many arguments", "%s", m.descriptor)
	case op == bytecode.Invokespecial && m.name != classfile.ConstructorName:
		v.checkSpecialClass(m.class)
	}
}

func (v *verifier) checkLinkedOperands(in bytecode.Instruction) {
	if in.Op.Has(bytecode.Invokes) {
		v.checkCallee(in.Op, v.memberAt(in.Index))
	}
	switch in.Op {
	case bytecode.Invokeinterface:
		if in.Value != 1+classfile.ArgSlots(v.memberAt(in.Index).descriptor) {
			v.reject("Inconsistent args count operand in invokeinterface", "")
		}
		if v.code.Bytes[in.BCI+4] != 0 {
			v.reject("Fourth operand byte of invokeinterface must be zero", "")
		}
	case bytecode.Invokedynamic:
		if in.Value != 0 || v.code.Bytes[in.BCI+4] != 0 {
			v.reject("Third and fourth operand bytes of invokedynamic must be zero", "")
		}
	case bytecode.New:
		if v.isArray(v.classAt(in.Index)) {
			v.reject("Illegal new instruction", "")
		}
	case bytecode.Anewarray:
		if classfile.Dimensions(v.pool.ClassName(in.Index)) >= classfile.MaxDimensions {
			v.reject("Illegal anewarray instruction, array has more than 255 dimensions", "")
		}
	case bytecode.Multianewarray:
		if in.Value == 0 || in.Value > classfile.Dimensions(v.pool.ClassName(in.Index)) {
			v.reject("Illegal dimension in multianewarray instruction", "")
		}
	}
}
