package verify

import (
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// execute applies an instruction's type rule (JVMS 4.10.1.9) to the frame. Its operands have been
// checked, and where control goes next is the driver's concern.
func (v *verifier) execute(in bytecode.Instruction) {
	switch kind := in.Op.Kind(); in.Op {
	case bytecode.Iload, bytecode.Lload, bytecode.Fload, bytecode.Dload, bytecode.Aload:
		v.push(v.local(in.Index, kind))
	case bytecode.Istore, bytecode.Lstore, bytecode.Fstore, bytecode.Dstore:
		v.setLocal(in.Index, v.pop(typeOfKind(kind)))
	case bytecode.Astore:
		if v.frame[len(v.frame)-1].sort() == returnAddress {
			v.setLocal(in.Index, v.popSlot())
		} else {
			v.setLocal(in.Index, v.popReference())
		}
	case bytecode.Iinc:
		v.local(in.Index, kind)
	case bytecode.AconstNull:
		v.push(null)
	case bytecode.Ldc, bytecode.Ldc2W:
		v.push(v.constantType(in.Index))
	case bytecode.Iaload, bytecode.Laload, bytecode.Faload, bytecode.Daload,
		bytecode.Baload, bytecode.Caload, bytecode.Saload:
		v.pop(integer)
		v.popArray(kind)
		v.push(typeOfKind(kind))
	case bytecode.Aaload:
		v.pop(integer)
		v.push(v.elementType(v.popArray(kind)))
	case bytecode.Iastore, bytecode.Lastore, bytecode.Fastore, bytecode.Dastore,
		bytecode.Aastore, bytecode.Bastore, bytecode.Castore, bytecode.Sastore:
		v.pop(typeOfKind(kind))
		v.pop(integer)
		v.popArray(kind)
	case bytecode.Arraylength:
		v.popArray(anyElement)
		v.push(integer)
	case bytecode.IfAcmpeq, bytecode.IfAcmpne:
		v.popIdentity()
		v.popIdentity()
	case bytecode.Monitorenter, bytecode.Monitorexit:
		v.popIdentity()
	case bytecode.Ifnull, bytecode.Ifnonnull:
		v.popReference()
	case bytecode.Jsr:
		v.push(numbered(returnAddress, in.Target))
	case bytecode.Ret:
		if t := v.frame[in.Index]; t.sort() != returnAddress {
			v.mismatch("Bad local variable type", t, in.Index, "returnAddress")
		}
	case bytecode.Ireturn, bytecode.Lreturn, bytecode.Freturn, bytecode.Dreturn, bytecode.Areturn:
		v.returnValue(kind)
	case bytecode.Return:
		v.returnVoid()
	case bytecode.Athrow:
		v.pop(v.throwable())
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		v.accessField(in.Op, v.memberAt(in.Index))
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic,
		bytecode.Invokeinterface, bytecode.Invokedynamic:
		v.invoke(in, v.memberAt(in.Index))
	case bytecode.New:
		v.replaceAll(numbered(uninitialized, in.BCI), top)
		v.push(numbered(uninitialized, in.BCI))
	case bytecode.Newarray:
		v.pop(integer)
		v.push(v.typeNamed("[" + string(bytecode.ArrayKind(in.Value))))
	case bytecode.Anewarray:
		v.pop(integer)
		v.push(v.typeNamed("[" + classfile.DescriptorOf(v.nameOf(v.classAt(in.Index)))))
	case bytecode.Multianewarray:
		for range in.Value {
			v.pop(integer)
		}
		v.push(v.classAt(in.Index))
	case bytecode.Checkcast:
		v.pop(object)
		v.push(v.classAt(in.Index))
	default:
		v.applyTableRow(in.Op)
	}
}

// applyTableRow handles the instructions whose row in the instruction table says everything.
func (v *verifier) applyTableRow(op bytecode.Op) {
	if op.Has(bytecode.Shuffles) {
		v.shuffle(op)
		return
	}
	info := op.Info()
	for i := len(info.Pops) - 1; i >= 0; i-- {
		v.pop(typeOfKind(classfile.Kind(info.Pops[i])))
	}
	if info.Pushes != "" {
		v.push(typeOfKind(classfile.Kind(info.Pushes[0])))
	}
}

// shuffle moves the top slots past others, and may split a long or double at neither boundary.
func (v *verifier) shuffle(op bytecode.Op) {
	touched := len(op.Info().Pops)
	moved := len(op.Info().Pushes) - touched
	if op == bytecode.Swap {
		moved = 1
	}
	v.requireOperands(touched)
	for depth := 1; depth <= touched; depth++ {
		slot := len(v.frame) - depth
		if t := v.frame[slot]; t == top || t == secondHalf && (depth == touched || depth == moved) {
			v.mismatch(badOperand, t, slot, "category1 type")
		}
	}
	v.frame = bytecode.Shuffle(op, v.frame)
	v.checkOverflow()
}

func (v *verifier) constantType(index int) Type {
	switch v.pool.Tag(index) {
	case classfile.TagString:
		return v.typeNamed("java/lang/String")
	case classfile.TagClass:
		return v.typeNamed("java/lang/Class")
	case classfile.TagMethodType:
		return v.typeNamed("java/lang/invoke/MethodType")
	case classfile.TagMethodHandle:
		return v.typeNamed("java/lang/invoke/MethodHandle")
	case classfile.TagDynamic:
		return v.typeOfDescriptor(v.pool.Descriptor(index))
	}
	return typeOfKind(v.pool.ConstantKind(index))
}

const anyElement classfile.Kind = 0

// popArray pops null or an array of the given kind. Byte instructions serve boolean arrays too.
func (v *verifier) popArray(element classfile.Kind) Type {
	array := v.popValue()
	fits := array.isObject()
	for _, t := range v.alternatives(array, new([1]Type)) {
		found := classfile.KindOf(v.nameOf(t)[1:])
		fits = fits && v.isArray(t) &&
			(element == anyElement || found == element || found == classfile.Boolean && element == classfile.Byte)
	}
	if !fits {
		want := "an array"
		if element != anyElement {
			want += " of " + element.String()
		}
		v.mismatch(badOperand+" in "+bytecode.Op(v.code.Bytes[v.bci]).String(), array, len(v.frame), want)
	}
	return array
}

func (v *verifier) elementType(array Type) Type {
	element := null
	for _, t := range v.alternatives(array, new([1]Type)) {
		element = v.join(element, v.typeOfDescriptor(v.nameOf(t)[1:]))
	}
	return element
}

func (v *verifier) returnValue(kind classfile.Kind) {
	t := v.pop(typeOfKind(kind))
	if v.result == top {
		v.reject("Method does not expect a return value", "")
	}
	if !v.isAssignable(t, v.result) {
		v.mismatch("Bad return type", t, len(v.frame), v.describe(v.result)+" (from method signature)")
	}
}

func (v *verifier) returnVoid() {
	if v.result != top {
		v.reject("Method expects a return value", "")
	}
	if *v.constructorState() == uninitializedThis {
		v.reject("Constructor must call super() or this() before return", "")
	}
}
