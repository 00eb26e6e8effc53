package jni

import (
	"dewar/internal/abi"
	"dewar/internal/classfile"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// The low half of a jmethodID is a meta.MethodID.
func (c call) method(i int) *vm.Method {
	if c.addr(i) == 0 {
		c.t.Throw(vm.NullPointerException, "the method ID is null")
	}
	return vm.MethodByID(meta.MethodID(c.addr(i)))
}

func (c call) callVirtual(index function) (vm.Value, object.Handle) {
	return c.invoke(c.t.SelectForCall(c.object(1), c.method(2)), c.handle(1), index, 3)
}

func (c call) callNonvirtual(index function) (vm.Value, object.Handle) {
	return c.invoke(c.method(3), c.object(1), index, 4)
}

// callStatic does not wait for the class's initialiser. That began when the ID was made, and may itself be waiting for this thread.
func (c call) callStatic(index function) (vm.Value, object.Handle) {
	return c.invoke(c.method(2), 0, index, 3)
}

// invoke calls a method for the function at an index of its family, whose Java arguments start at first.
func (c call) invoke(m *vm.Method, receiver object.Handle, index function, first int) (vm.Value, object.Handle) {
	c.fastCalls.Do(c.addCallbacks)
	var source arguments
	switch glue.CallForm(index % callForms) {
	case glue.Variadic:
		source = c.variadic(first)
	case glue.List:
		source = fromList(c.addr(first))
	case glue.Array:
		source = arguments{stack: c.addr(first), exactFloats: true}
	}
	var buffer [8]vm.Value
	args, argKinds := buffer[:0], m.ArgKinds()
	if !m.Flags.IsStatic() {
		args, argKinds = append(args, vm.Object(receiver)), argKinds[1:]
	}
	for _, kind := range argKinds {
		args = append(args, source.next(classfile.Kind(kind)))
	}
	result := c.t.Call(m, args...)
	if kinds[index/callForms] == 'V' {
		return 0, 0
	}
	return split(classfile.Kind(m.Meta.Result), result)
}

// arguments reads C arguments in order (System V ABI for x86-64, 3.5.7): from registers while those last, then from memory.
type arguments struct {
	integers              [abi.RegisterArgs]uint64
	floats                [glue.FloatArgs]uint64
	integerAt, integerEnd int
	floatAt, floatEnd     int
	stack                 mem.Addr
	exactFloats           bool // a float has not been promoted to a double
}

func (c call) variadic(first int) arguments {
	a := arguments{integerAt: first, integerEnd: abi.RegisterArgs, floatEnd: glue.FloatArgs, stack: c.ctx.SP()}
	for i := range a.integers {
		a.integers[i] = uint64(c.addr(i))
	}
	copy(a.floats[:], c.ctx.Floats[:])
	return a
}

// vaList is C's va_list.
type vaList struct {
	integerOffset, floatOffset uint32
	stack                      mem.Addr
	saved                      *savedRegisters
}

type savedRegisters struct {
	integers [abi.RegisterArgs]uint64
	floats   [glue.FloatArgs][2]uint64
}

func fromList(at mem.Addr) arguments {
	const integerBytes, floatBytes = 8, 16
	list := mem.At[vaList](at)
	a := arguments{
		integers: list.saved.integers, stack: list.stack,
		integerAt: int(list.integerOffset / integerBytes), integerEnd: abi.RegisterArgs,
		floatAt: int(list.floatOffset-abi.RegisterArgs*integerBytes) / floatBytes, floatEnd: glue.FloatArgs,
	}
	for i := range a.floats {
		a.floats[i] = list.saved.floats[i][0]
	}
	return a
}

func (a *arguments) next(kind classfile.Kind) vm.Value {
	var bits uint64
	switch floating := kind.IsFloating(); {
	case floating && a.floatAt < a.floatEnd:
		bits = a.floats[a.floatAt]
		a.floatAt++
	case !floating && a.integerAt < a.integerEnd:
		bits = a.integers[a.integerAt]
		a.integerAt++
	default:
		bits = *mem.At[uint64](a.stack)
		a.stack += abi.SlotBytes
	}
	switch kind {
	case classfile.Boolean:
		return vm.Bool(uint8(bits) != 0)
	case classfile.Byte:
		return vm.Int(int32(int8(bits)))
	case classfile.Char:
		return vm.Int(int32(uint16(bits)))
	case classfile.Short:
		return vm.Int(int32(int16(bits)))
	case classfile.Float:
		if !a.exactFloats {
			return vm.Float(float32(vm.Value(bits).Double()))
		}
	}
	return vm.Value(bits)
}

func (c call) throwNew() {
	descriptor, args := "()V", []vm.Value(nil)
	if c.addr(2) != 0 {
		descriptor, args = "(Ljava/lang/String;)V", append(args, vm.Object(c.t.NewString(c.text(2))))
	}
	c.t.ABI.Pending = c.t.Construct(c.t.LookUpMethod(nil, c.class(1), classfile.ConstructorName, descriptor), args...).Ref()
}
