package reflection

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/natives/members"
	"dewar/internal/object"
	"dewar/internal/vm"
)

func classNative(name string) vm.Native {
	switch name {
	case "forName0":
		return forName
	case "getPrimitiveClass":
		return primitiveClass
	case "isInstance":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return vm.Bool(classArg(t, args[0]).IsInstance(args[1].Handle()))
		}
	case "isAssignableFrom":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return vm.Bool(classArg(t, args[1]).IsSubtypeOf(classArg(t, args[0])))
		}
	case "isHidden":
		return classPredicate((*vm.Class).IsHidden)
	case "isRecord0":
		return classPredicate((*vm.Class).IsRecord)
	case "desiredAssertionStatus0":
		return classPredicate(wantsAssertions)
	case "getClassAccessFlagsRaw0":
		return accessFlags
	case "getClassFileVersion0":
		return classFileVersion
	case "setSigners":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			if classArg(t, args[0]).File != nil {
				mirrorSigners.Set(args[0].Handle(), args[1])
			}
			return 0
		}
	case "getDeclaredFields0":
		return declaredFields
	case "getDeclaredMethods0":
		return declaredMethods
	case "getDeclaredConstructors0":
		return declaredConstructors
	}
	if query := classQuery(name); query != nil {
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Object(query(t, classArg(t, args[0]))) }
	}
	return nil
}

// A query is a method of Class that takes no arguments and gives an object.
type query func(t *vm.Thread, c *vm.Class) object.Handle

func classQuery(name string) query {
	switch name {
	case "initClassName":
		return (*vm.Thread).NameOf
	case "getSuperclass":
		return superclass
	case "getInterfaces0":
		return func(t *vm.Thread, c *vm.Class) object.Handle { return mirrors(t, c.Interfaces) }
	case "getNestHost0":
		return func(t *vm.Thread, c *vm.Class) object.Handle { return t.NestHost(c).Mirror() }
	case "getProtectionDomain0":
		return (*vm.Thread).DomainOf
	case "getSigners":
		return signers
	case "getNestMembers0":
		return nestMembers
	case "getDeclaredClasses0":
		return declaredClasses
	case "getDeclaringClass0":
		return ofFile(members.DeclaringClass)
	case "getEnclosingMethod0":
		return ofFile(enclosingMethod)
	case "getSimpleBinaryName0":
		return ofFile(simpleBinaryName)
	case "getPermittedSubclasses0":
		return ofFile(permittedSubclasses)
	case "getRecordComponents0":
		return ofFile(recordComponents)
	case "getConstantPool":
		return ofFile(constantPool)
	case "getGenericSignature0":
		return ofFile(func(t *vm.Thread, c *vm.Class) object.Handle { return stringOrNull(t, c.File.Signature()) })
	case "getRawAnnotations":
		return ofFile(func(t *vm.Thread, c *vm.Class) object.Handle { return t.NewBytes(c.File.Annotations()) })
	case "getRawTypeAnnotations":
		return ofFile(func(t *vm.Thread, c *vm.Class) object.Handle { return t.NewBytes(c.File.TypeAnnotations()) })
	}
	return nil
}

// ofFile answers null for arrays and primitive types, which have no class file.
func ofFile(q query) query {
	return func(t *vm.Thread, c *vm.Class) object.Handle {
		if c.File == nil {
			return 0
		}
		return q(t, c)
	}
}

func classPredicate(holds func(*vm.Class) bool) vm.Native {
	return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Bool(holds(classArg(t, args[0]))) }
}

func classArg(t *vm.Thread, v vm.Value) *vm.Class {
	t.CheckNotNull(v.Handle())
	return vm.ClassFromMirror(v.Handle())
}

func mirrors(t *vm.Thread, classes []*vm.Class) object.Handle {
	return vm.NewArrayOf(t, vm.ClassClass, classes, (*vm.Class).Mirror)
}

func stringOrNull(t *vm.Thread, s string) object.Handle {
	if s == "" {
		return 0
	}
	return t.NewString(s)
}

func forName(t *vm.Thread, args []vm.Value) vm.Value {
	t.CheckNotNull(args[0].Handle())
	name := vm.GoString(args[0].Handle())
	if strings.Contains(name, "/") {
		t.Throw(vm.ClassNotFoundException, name)
	}
	name = strings.ReplaceAll(name, ".", "/")
	var c *vm.Class
	if classfile.IsClassName(name) {
		c = t.FindClass(t.LoaderOf(args[2].Handle()), name)
	}
	if c == nil {
		t.Rethrow(newClassNotFound.New(t, vm.Object(t.NewString(name))))
	}
	if len(args) > 3 && !args[3].Handle().IsNull() {
		t.CheckPackageAccess(classArg(t, args[3]), t.LoaderOf(args[2].Handle()), c)
	}
	if args[1].Bool() {
		t.Initialise(c)
	}
	return vm.Object(c.Mirror())
}

// newClassNotFound keeps an empty message, which Throw would make null.
var newClassNotFound = vm.KnownMethod{Class: vm.ClassNotFoundException, Name: classfile.ConstructorName, Descriptor: "(Ljava/lang/String;)V"}

func primitiveClass(t *vm.Thread, args []vm.Value) vm.Value {
	name := vm.GoString(args[0].Handle())
	for _, kind := range "ZBCSIJFDV" {
		if c := vm.PrimitiveClass(classfile.Kind(kind)); c.Name == name {
			return vm.Object(c.Mirror())
		}
	}
	t.Throw(vm.ClassNotFoundException, name)
	return 0
}

func superclass(_ *vm.Thread, c *vm.Class) object.Handle {
	if c.Super == nil || c.IsInterface() {
		return 0
	}
	return c.Super.Mirror()
}

var mirrorSigners = vm.KnownField{Class: "java/lang/Class", Name: "signers"}

func signers(t *vm.Thread, c *vm.Class) object.Handle {
	kept := mirrorSigners.Object(t, c.Mirror())
	if kept.IsNull() {
		return 0
	}
	return convert.NewArray(t, vm.ClassOf(kept).Element, convert.Elements(t, kept))
}

func wantsAssertions(c *vm.Class) bool {
	return c.File != nil && vm.Options.Assertions.Enabled(c.Name, c.Loader == vm.BootLoader)
}

func accessFlags(t *vm.Thread, args []vm.Value) vm.Value {
	return vm.Int(int32(classArg(t, args[0]).Meta.AccessFlags))
}

func classFileVersion(t *vm.Thread, args []vm.Value) vm.Value {
	file := classArg(t, args[0]).Innermost().File
	if file == nil {
		file = vm.ObjectClass.File
	}
	return vm.Int(int32(file.Minor)<<16 | int32(file.Major))
}
