// Package semantics states once what bytecodes mean: their operands, the order of their checks and their arithmetic.
// The interpreter and C1 emit machine code from it, and C2 builds IR.
package semantics

import (
	"math"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// Kind is the type of a value, a field or an array element.
type Kind = classfile.Kind

// Emitter is an engine at work on one instruction, whose meta.Link it knows. V is its idea of a value.
// A check that fails throws, or leaves the code. All checks come before the instruction's first effect.
type Emitter[V any] interface {
	// Pop, Push and Constant take only the kinds that the operand stack has.
	Pop(k Kind) V
	Push(k Kind, v V)
	// Constant takes the bits that Fold works on. The only reference constant is null.
	Constant(k Kind, bits int64) V
	// Unary is a negation or a conversion.
	Unary(op bytecode.Op, v V) V
	// Binary is arithmetic, a shift or a three-way comparison. A divisor has passed ZeroCheck.
	Binary(op bytecode.Op, left, right V) V

	NullCheck(ref V)
	ZeroCheck(k Kind, divisor V)
	BoundsCheck(array, index V)
	StoreCheck(array, value V)

	// Loads extend a narrow kind to an int and stores truncate it. Stores of references include the barrier,
	// and accesses to volatile fields their fences.
	ArrayLength(array V) V
	LoadElement(k Kind, array, index V) V
	StoreElement(k Kind, array, index, value V)
	// FitByte gives value&1 if the array is a boolean[], and value if it is a byte[].
	FitByte(array, value V) V
	LoadField(k Kind, object V) V
	StoreField(k Kind, object, value V)
	LoadStatic(k Kind) V
	StoreStatic(k Kind, value V)

	NewInstance() V
	// NewArray throws on a negative length. An array of references has the class in the link.
	NewArray(element Kind, length V) V
	// CheckCast and InstanceOf accept null, for which the link need not be ready.
	CheckCast(ref V) V
	InstanceOf(ref V) V
	MonitorEnter(object V)
	MonitorExit(object V)
}

// Emit translates one instruction; field is the declared kind of the field that it accesses, if any.
// It returns false for what each engine must do in its own way: locals, ldc, shuffles (see bytecode.Shuffle),
// multianewarray, calls and all transfers of control.
func Emit[V any](e Emitter[V], in bytecode.Instruction, field Kind) bool {
	op, info := in.Op, in.Op.Info()
	switch {
	case op == bytecode.Nop:
	case op == bytecode.AconstNull:
		e.Push(classfile.Reference, e.Constant(classfile.Reference, 0))
	case op <= bytecode.Sipush:
		e.Push(info.Kind, e.Constant(info.Kind, bitsOf(info.Kind, in.Value)))
	case op >= bytecode.Iaload && op <= bytecode.Saload:
		index, array := e.Pop(classfile.Int), e.Pop(classfile.Reference)
		e.NullCheck(array)
		e.BoundsCheck(array, index)
		e.Push(info.Kind.OnStack(), e.LoadElement(info.Kind, array, index))
	case op >= bytecode.Iastore && op <= bytecode.Sastore:
		arrayStore(e, info.Kind)
	case op >= bytecode.Iadd && op <= bytecode.Dcmpg && op != bytecode.Iinc:
		arithmetic(e, op, info)
	case op >= bytecode.Getstatic && op <= bytecode.Putfield:
		fieldAccess(e, op, field)
	default:
		return objectOperation(e, in)
	}
	return true
}

func bitsOf(k Kind, value int) int64 {
	switch k {
	case classfile.Float:
		return floatBits(float32(value))
	case classfile.Double:
		return int64(math.Float64bits(float64(value)))
	}
	return int64(value)
}

func arrayStore[V any](e Emitter[V], k Kind) {
	value, index, array := e.Pop(k.OnStack()), e.Pop(classfile.Int), e.Pop(classfile.Reference)
	e.NullCheck(array)
	e.BoundsCheck(array, index)
	switch k {
	case classfile.Reference:
		e.StoreCheck(array, value)
	case classfile.Byte:
		value = e.FitByte(array, value)
	}
	e.StoreElement(k, array, index, value)
}

func arithmetic[V any](e Emitter[V], op bytecode.Op, info *bytecode.Info) {
	result := Kind(info.Pushes[0])
	if len(info.Pops) == 1 {
		e.Push(result, e.Unary(op, e.Pop(Kind(info.Pops[0]))))
		return
	}
	right, left := e.Pop(Kind(info.Pops[1])), e.Pop(Kind(info.Pops[0]))
	if op.Has(bytecode.CanThrow) {
		e.ZeroCheck(result, right)
	}
	e.Push(result, e.Binary(op, left, right))
}

func fieldAccess[V any](e Emitter[V], op bytecode.Op, k Kind) {
	switch op {
	case bytecode.Getstatic:
		e.Push(k.OnStack(), e.LoadStatic(k))
	case bytecode.Putstatic:
		e.StoreStatic(k, fitField(e, k, e.Pop(k.OnStack())))
	case bytecode.Getfield:
		object := e.Pop(classfile.Reference)
		e.NullCheck(object)
		e.Push(k.OnStack(), e.LoadField(k, object))
	default:
		value, object := e.Pop(k.OnStack()), e.Pop(classfile.Reference)
		e.NullCheck(object)
		e.StoreField(k, object, fitField(e, k, value))
	}
}

// fitField leaves to the store all narrowing but a boolean's.
func fitField[V any](e Emitter[V], k Kind, v V) V {
	if k == classfile.Boolean {
		return Narrow(e, k, v)
	}
	return v
}

// Narrow is what ireturn does to its operand in a method whose result has kind k.
func Narrow[V any](e Emitter[V], k Kind, v V) V {
	switch k {
	case classfile.Boolean:
		return e.Binary(bytecode.Iand, v, e.Constant(classfile.Int, 1))
	case classfile.Byte:
		return e.Unary(bytecode.I2b, v)
	case classfile.Char:
		return e.Unary(bytecode.I2c, v)
	case classfile.Short:
		return e.Unary(bytecode.I2s, v)
	}
	return v
}

func objectOperation[V any](e Emitter[V], in bytecode.Instruction) bool {
	const reference = classfile.Reference
	nonNull := func() V {
		ref := e.Pop(reference)
		e.NullCheck(ref)
		return ref
	}
	switch in.Op {
	case bytecode.New:
		e.Push(reference, e.NewInstance())
	case bytecode.Newarray:
		e.Push(reference, e.NewArray(bytecode.ArrayKind(in.Value), e.Pop(classfile.Int)))
	case bytecode.Anewarray:
		e.Push(reference, e.NewArray(reference, e.Pop(classfile.Int)))
	case bytecode.Arraylength:
		e.Push(classfile.Int, e.ArrayLength(nonNull()))
	case bytecode.Checkcast:
		e.Push(reference, e.CheckCast(e.Pop(reference)))
	case bytecode.Instanceof:
		e.Push(classfile.Int, e.InstanceOf(e.Pop(reference)))
	case bytecode.Monitorenter:
		e.MonitorEnter(nonNull())
	case bytecode.Monitorexit:
		e.MonitorExit(nonNull())
	default:
		return false
	}
	return true
}
