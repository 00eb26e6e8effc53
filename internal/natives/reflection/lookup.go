// Package reflection implements the native methods of java.lang.Class, core reflection and StackWalker.
package reflection

import (
	"dewar/internal/jdk"
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

// Lookup returns the implementation of a native method, or nil if it is not this package's.
func Lookup(m jdk.Member) vm.Native {
	switch m.Class {
	case "java/lang/Class":
		return classNative(m.Name)
	case "jdk/internal/reflect/Reflection":
		return reflectionNative(m.Name)
	case "jdk/internal/reflect/ConstantPool":
		return poolNative(m.Name)
	case accessControllerName, "java/lang/SecurityManager":
		return securityNative(m.Name)
	case "java/lang/reflect/Array":
		return arrayNative(m)
	}
	switch m.Class + "." + m.Name {
	case "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor.invoke0":
		return invoke
	case "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor.newInstance0":
		return newInstance
	case "java/lang/reflect/Executable.getParameters0":
		return parameters
	case "java/lang/reflect/Executable.getTypeAnnotationBytes0":
		return executableTypeAnnotations
	case "java/lang/reflect/Field.getTypeAnnotationBytes0":
		return fieldTypeAnnotations
	case "java/lang/StackStreamFactory.checkStackWalkModes":
		return checkWalkModes
	case walkerName + ".callStackWalk":
		return walkStack
	case walkerName + ".fetchStackFrames":
		return fetchFrames
	case walkerName + ".setContinuation": // the walk has had the parents' frames from the start
		return convert.Nothing
	case frameInfoName + ".expandStackFrameInfo":
		return expandFrame
	case "java/lang/StackTraceElement.initStackTraceElement":
		return elementOfFrame
	}
	return nil
}
