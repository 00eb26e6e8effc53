package reflection

import (
	"dewar/internal/classfile"
	"dewar/internal/natives/members"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const (
	fieldName       = "java/lang/reflect/Field"
	methodName      = "java/lang/reflect/Method"
	constructorName = "java/lang/reflect/Constructor"
	componentName   = "java/lang/reflect/RecordComponent"
)

// The objects are filled in directly: their constructors only store their arguments.
var (
	fieldClass        = vm.KnownClass{Name: fieldName}
	fieldSimpleName   = vm.KnownField{Class: fieldName, Name: "name"}
	fieldType         = vm.KnownField{Class: fieldName, Name: "type"}
	fieldModifiers    = vm.KnownField{Class: fieldName, Name: "modifiers"}
	fieldTrustedFinal = vm.KnownField{Class: fieldName, Name: "trustedFinal"}
	fieldSignature    = vm.KnownField{Class: fieldName, Name: "signature"}
	fieldAnnotations  = vm.KnownField{Class: fieldName, Name: "annotations"}

	methodSimpleName = vm.KnownField{Class: methodName, Name: "name"}
	methodReturnType = vm.KnownField{Class: methodName, Name: "returnType"}
	methodDefault    = vm.KnownField{Class: methodName, Name: "annotationDefault"}

	methodLayout = executableLayout{
		class:                vm.KnownClass{Name: methodName},
		parameterTypes:       vm.KnownField{Class: methodName, Name: "parameterTypes"},
		exceptionTypes:       vm.KnownField{Class: methodName, Name: "exceptionTypes"},
		modifiers:            vm.KnownField{Class: methodName, Name: "modifiers"},
		signature:            vm.KnownField{Class: methodName, Name: "signature"},
		annotations:          vm.KnownField{Class: methodName, Name: "annotations"},
		parameterAnnotations: vm.KnownField{Class: methodName, Name: "parameterAnnotations"},
	}
	constructorLayout = executableLayout{
		class:                vm.KnownClass{Name: constructorName},
		parameterTypes:       vm.KnownField{Class: constructorName, Name: "parameterTypes"},
		exceptionTypes:       vm.KnownField{Class: constructorName, Name: "exceptionTypes"},
		modifiers:            vm.KnownField{Class: constructorName, Name: "modifiers"},
		signature:            vm.KnownField{Class: constructorName, Name: "signature"},
		annotations:          vm.KnownField{Class: constructorName, Name: "annotations"},
		parameterAnnotations: vm.KnownField{Class: constructorName, Name: "parameterAnnotations"},
	}

	componentClass           = vm.KnownClass{Name: componentName}
	componentOwner           = vm.KnownField{Class: componentName, Name: "clazz"}
	componentSimpleName      = vm.KnownField{Class: componentName, Name: "name"}
	componentType            = vm.KnownField{Class: componentName, Name: "type"}
	componentAccessor        = vm.KnownField{Class: componentName, Name: "accessor"}
	componentSignature       = vm.KnownField{Class: componentName, Name: "signature"}
	componentAnnotations     = vm.KnownField{Class: componentName, Name: "annotations"}
	componentTypeAnnotations = vm.KnownField{Class: componentName, Name: "typeAnnotations"}

	newParameter = vm.KnownMethod{
		Class: "java/lang/reflect/Parameter", Name: classfile.ConstructorName,
		Descriptor: "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
	}
)

// executableLayout is the fields that Method and Constructor each declare.
type executableLayout struct {
	class                                        vm.KnownClass
	parameterTypes, exceptionTypes, modifiers    vm.KnownField
	signature, annotations, parameterAnnotations vm.KnownField
}

// NewField makes a java.lang.reflect.Field.
func NewField(t *vm.Thread, f *vm.Field) object.Handle {
	h := fieldClass.New(t)
	defer t.Release(t.Scope())
	members.Bind(h, f.Class, f.Index)
	fieldSimpleName.SetObject(h, t.InternWeakly(f.Name))
	fieldType.SetObject(h, t.LoadType(f.Class.Loader, f.Descriptor).Mirror())
	fieldModifiers.Set(h, vm.Int(int32(f.Flags)))
	fieldTrustedFinal.Set(h, vm.Bool(f.IsTrustedFinal()))
	fieldSignature.SetObject(h, stringOrNull(t, f.Signature()))
	fieldAnnotations.SetObject(h, t.NewBytes(f.Annotations()))
	return h
}

// NewExecutable makes a java.lang.reflect.Constructor or Method.
func NewExecutable(t *vm.Thread, m *vm.Method) object.Handle {
	layout, c := &methodLayout, m.Class
	if m.IsConstructor() {
		layout = &constructorLayout
	}
	h := layout.class.New(t)
	defer t.Release(t.Scope())
	members.Bind(h, c, int32(m.Meta.Index))
	layout.modifiers.Set(h, vm.Int(int32(m.Flags)))
	layout.parameterTypes.SetObject(h, mirrors(t, parameterTypes(t, m)))
	if !m.IsConstructor() {
		methodSimpleName.SetObject(h, t.InternWeakly(m.Name))
		methodReturnType.SetObject(h, t.LoadType(c.Loader, classfile.ReturnType(m.Descriptor)).Mirror())
		methodDefault.SetObject(h, t.NewBytes(m.AnnotationDefault()))
	}
	layout.exceptionTypes.SetObject(h, vm.NewArrayOf(t, vm.ClassClass, m.Exceptions(), func(index int) object.Handle {
		return t.ResolveClass(c, index).Mirror()
	}))
	layout.signature.SetObject(h, stringOrNull(t, m.Signature()))
	layout.annotations.SetObject(h, t.NewBytes(m.Annotations()))
	layout.parameterAnnotations.SetObject(h, t.NewBytes(m.ParameterAnnotations()))
	return h
}

func parameterTypes(t *vm.Thread, m *vm.Method) []*vm.Class {
	var types []*vm.Class
	for descriptor := range classfile.Args(m.Descriptor) {
		types = append(types, t.LoadType(m.Class.Loader, descriptor))
	}
	return types
}

func declaredFields(t *vm.Thread, args []vm.Value) vm.Value {
	c, publicOnly := classArg(t, args[0]), args[1].Bool()
	t.Link(c)
	fields := make([]*vm.Field, 0, len(c.Fields))
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Flags.IsPublic() || !publicOnly {
			fields = append(fields, f)
		}
	}
	return vm.Object(vm.NewArrayOf(t, fieldClass.Get(t), fields, func(f *vm.Field) object.Handle { return NewField(t, f) }))
}

func declaredMethods(t *vm.Thread, args []vm.Value) vm.Value {
	return declaredExecutables(t, args, &methodLayout, func(m *vm.Method) bool {
		return m.Name[0] != '<' && (!m.Class.IsSpun() || !m.Flags.IsStatic())
	})
}

func declaredConstructors(t *vm.Thread, args []vm.Value) vm.Value {
	return declaredExecutables(t, args, &constructorLayout, (*vm.Method).IsConstructor)
}

func declaredExecutables(t *vm.Thread, args []vm.Value, layout *executableLayout, wanted func(*vm.Method) bool) vm.Value {
	c, publicOnly := classArg(t, args[0]), args[1].Bool()
	t.Link(c)
	methods := make([]*vm.Method, 0, len(c.Methods))
	for i := range c.Methods {
		if m := &c.Methods[i]; wanted(m) && (m.Flags.IsPublic() || !publicOnly) {
			methods = append(methods, m)
		}
	}
	return vm.Object(vm.NewArrayOf(t, layout.class.Get(t), methods, func(m *vm.Method) object.Handle { return NewExecutable(t, m) }))
}

func recordComponents(t *vm.Thread, c *vm.Class) object.Handle {
	components := c.File.RecordComponents()
	if components == nil {
		return 0
	}
	return vm.NewArrayOf(t, componentClass.Get(t), components, func(component classfile.RecordComponent) object.Handle {
		h := componentClass.New(t)
		componentOwner.SetObject(h, c.Mirror())
		componentSimpleName.SetObject(h, t.InternWeakly(component.Name))
		componentType.SetObject(h, t.LoadType(c.Loader, component.Descriptor).Mirror())
		if accessor := c.FindMethod(component.Name, "()"+component.Descriptor); accessor != nil {
			componentAccessor.SetObject(h, NewExecutable(t, accessor))
		}
		componentSignature.SetObject(h, stringOrNull(t, component.Signature()))
		componentAnnotations.SetObject(h, t.NewBytes(component.Annotations()))
		componentTypeAnnotations.SetObject(h, t.NewBytes(component.TypeAnnotations()))
		return h
	})
}

func parameters(t *vm.Thread, args []vm.Value) vm.Value {
	m := members.ReflectedMethod(t, args[0].Handle())
	declared, pool := m.Parameters(), &m.Class.File.Pool
	if declared == nil {
		return 0
	}
	array := t.NewArray(newParameter.Get(t).Class, len(declared))
	for i, p := range declared {
		var name object.Handle
		if p.NameIndex != 0 {
			checkEntry(t, pool, p.NameIndex, classfile.TagUTF8)
			name = t.NewString(pool.UTF8(p.NameIndex))
		}
		vm.SetElement(array, i, newParameter.New(t, vm.Object(name), vm.Int(int32(p.Flags)), args[0], vm.Int(int32(i))))
	}
	return vm.Object(array)
}

func executableTypeAnnotations(t *vm.Thread, args []vm.Value) vm.Value {
	return vm.Object(t.NewBytes(members.ReflectedMethod(t, args[0].Handle()).TypeAnnotations()))
}

func fieldTypeAnnotations(t *vm.Thread, args []vm.Value) vm.Value {
	return vm.Object(t.NewBytes(members.ReflectedField(t, args[0].Handle()).TypeAnnotations()))
}
