package jni

import (
	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/natives/lowlevel"
	"dewar/internal/natives/reflection"
	"dewar/internal/object"
	"dewar/internal/observe/printable"
	"dewar/internal/vm"
)

// dispatch runs a function. Its result is a value, or else an object to which C gets a local reference.
func (c call) dispatch(f function) (vm.Value, object.Handle) {
	switch {
	case f.in(virtualCalls, callFamily):
		return c.callVirtual(f - virtualCalls)
	case f.in(nonvirtualCalls, callFamily):
		return c.callNonvirtual(f - nonvirtualCalls)
	case f.in(staticCalls, callFamily):
		return c.callStatic(f - staticCalls)
	case f.in(getFields, fieldFamily):
		return c.getField(fieldKind(f-getFields), c.object(1))
	case f.in(getStaticFields, fieldFamily):
		return c.getField(fieldKind(f-getStaticFields), 0)
	case f.in(setFields, fieldFamily):
		c.setField(fieldKind(f-setFields), c.object(1))
	case f.in(setStaticFields, fieldFamily):
		c.setField(fieldKind(f-setStaticFields), 0)
	case f.in(newArrays, arrayFamily):
		return 0, c.t.NewArray(vm.PrimitiveClass(elementKind(f-newArrays)), c.int(1))
	case f.in(getElements, arrayFamily):
		return c.getElements(), 0
	case f.in(releaseElements, arrayFamily):
		c.releaseElements()
	case f.in(getRegions, arrayFamily):
		elements, buffer := c.region()
		copy(buffer, elements)
	case f.in(setRegions, arrayFamily):
		copy(c.region())
	case f >= tableLength:
		return c.exported(f)
	default:
		if result, found := c.objectFunction(f); found {
			return 0, result
		}
		return c.valueFunction(f), 0
	}
	return 0, 0
}

// split sorts a Java value into dispatch's results.
func split(kind classfile.Kind, v vm.Value) (vm.Value, object.Handle) {
	if kind == classfile.Reference {
		return 0, v.Handle()
	}
	return v, 0
}

func (c call) objectFunction(f function) (result object.Handle, found bool) {
	switch f {
	case defineClass:
		result = c.defineClass().Mirror()
	case findClass:
		result = c.findClass(c.text(1)).Mirror()
	case getSuperclass:
		if class := c.class(1); class.Super != nil && !class.IsInterface() {
			result = class.Super.Mirror()
		}
	case getObjectClass:
		result = vm.ClassOf(c.object(1)).Mirror()
	case getModule:
		result = c.class(1).Module().Object
	case toReflectedMethod:
		result = reflection.NewExecutable(c.t, c.method(2))
	case toReflectedField:
		result = reflection.NewField(c.t, fieldID(c.addr(2)).field())
	case newLocalRef:
		result = c.handle(1)
	case allocObject:
		result = lowlevel.AllocateInstance(c.t, c.handle(1))
	case newObject, newObjectV, newObjectA:
		result = lowlevel.AllocateInstance(c.t, c.handle(1))
		c.invoke(c.method(2), result, f-newObject, 3)
	case newString:
		result = c.newString()
	case newStringUTF:
		if c.addr(1) != 0 {
			result = c.t.NewString(c.text(1))
		}
	case newObjectArray:
		result = c.newObjectArray()
	case getObjectArrayElement:
		result = c.t.NewHandle(c.element().Load())
	case newDirectByteBuffer:
		result = convert.NewBuffer(c.t, c.addr(1), int64(c.addr(2)))
	default:
		return 0, false
	}
	return result, true
}

var (
	baseVirtualThread = vm.KnownClass{Name: "java/lang/BaseVirtualThread"}
)

func (c call) valueFunction(f function) vm.Value {
	switch f {
	case getVersion:
		return vm.Int(vm.Release.JNIVersion)
	case getJavaVM:
		answer(c.addr(1), c.javaVM)
	case isAssignableFrom:
		return vm.Bool(c.class(1).IsSubtypeOf(c.class(2)))
	case isInstanceOf:
		return vm.Bool(c.handle(1).IsNull() || c.class(2).IsInstance(c.handle(1)))
	case isVirtualThread:
		return vm.Bool(!c.handle(1).IsNull() && baseVirtualThread.IsSupertypeOf(vm.ClassOf(c.handle(1))))
	case getMethodID, getStaticMethodID:
		return c.methodID(c.findMethod(f == getStaticMethodID))
	case getFieldID, getStaticFieldID:
		return vm.Value(idOf(c.findField(f == getStaticFieldID)))
	case fromReflectedMethod:
		return c.methodID(c.unreflectMethod(c.object(1)))
	case fromReflectedField:
		return vm.Value(idOf(c.unreflectField(c.object(1))))
	case throw:
		c.t.ABI.Pending = c.object(1).Ref()
	case throwNew:
		return c.status(c.throwNew)
	case fatalError:
		c.t.Abort("FATAL ERROR in native method: " + printable.Text(c.text(1)))
	case monitorEnter:
		return c.status(func() { c.t.Lock(c.object(1)) })
	case monitorExit:
		return c.status(func() { c.t.Unlock(c.object(1)) })
	case registerNatives:
		return c.status(c.registerNatives)
	case unregisterNatives:
		c.unregisterNatives(c.class(1))
	case getArrayLength:
		return vm.Value(c.object(1).Ref().Length())
	case setObjectArrayElement:
		c.setElement()
	case getPrimitiveArrayCritical:
		return c.enterCritical()
	case getDirectBufferAddress:
		return c.bufferField(&convert.BufferAddress, 0)
	case getDirectBufferCapacity:
		return c.bufferField(&convert.BufferCapacity, vm.Long(-1))
	default:
		return c.stringFunction(f)
	}
	return 0
}
