package vm

import (
	"strings"
	"sync"

	"dewar/internal/classfile"
)

// IsPolymorphic reports whether m is the declaration of a signature-polymorphic method.
func (m *Method) IsPolymorphic() bool {
	const flags = classfile.AccNative | classfile.AccVarargs
	return m.Flags&flags == flags && m.Class.isHandleClass() && strings.HasPrefix(m.Descriptor, "([Ljava/lang/Object;)")
}

// IsHandleIntrinsic reports whether m is invokeBasic or one of the linkTo family, made for one descriptor.
func (m *Method) IsHandleIntrinsic() bool { return m.Meta.Index&syntheticIndex != 0 }

func (c *Class) polymorphicMethod(name, descriptor string) *Method {
	if !c.isHandleClass() {
		return nil
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == name && m.IsPolymorphic() {
			if name == "invokeBasic" || strings.HasPrefix(name, "linkTo") {
				return handleIntrinsic(m, basicDescriptor(descriptor))
			}
			return m
		}
	}
	return nil
}

// basicDescriptor erases references to Object and small integers to int.
func basicDescriptor(descriptor string) string {
	var b strings.Builder
	write := func(kind classfile.Kind) {
		if b.WriteByte(byte(kind.OnStack())); kind == classfile.Reference {
			b.WriteString(classfile.ObjectName + ";")
		}
	}
	b.WriteByte('(')
	for kind := range classfile.ArgKinds(descriptor) {
		write(kind)
	}
	b.WriteByte(')')
	write(classfile.ReturnKind(descriptor))
	return b.String()
}

var handleIntrinsics struct {
	sync.Mutex
	bySignature map[[2]string]*Method
}

func handleIntrinsic(declaration *Method, descriptor string) *Method {
	handleIntrinsics.Lock()
	defer handleIntrinsics.Unlock()
	key := [2]string{declaration.Name, descriptor}
	if m := handleIntrinsics.bySignature[key]; m != nil {
		return m
	}
	declared := *declaration.Method
	declared.Descriptor = descriptor
	declared.Flags = declared.Flags&^classfile.AccVarargs | classfile.AccSynthetic
	m := &Method{Method: &declared, Class: declaration.Class, Meta: &declaration.Class.newMetaMethods(1)[0], virtualIndex: -1}
	m.describe(m.Meta, syntheticMethods.Add(m)|syntheticIndex)
	if handleIntrinsics.bySignature == nil {
		handleIntrinsics.bySignature = map[[2]string]*Method{}
	}
	handleIntrinsics.bySignature[key] = m
	return m
}
