package spin

import (
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

// wrapped returns the primitive that a class boxes, or Void.
func wrapped(c *vm.Class) classfile.Kind {
	for _, kind := range []byte("ZBCSIJFD") {
		if c.Name == vm.WrapperName(classfile.Kind(kind)) {
			return classfile.Kind(kind)
		}
	}
	return classfile.Void
}

func (b *body) widen(from, to classfile.Kind) {
	switch string([]byte{byte(from.OnStack()), byte(to.OnStack())}) {
	case "IJ":
		b.op(bytecode.I2l)
	case "IF":
		b.op(bytecode.I2f)
	case "ID":
		b.op(bytecode.I2d)
	case "JF":
		b.op(bytecode.L2f)
	case "JD":
		b.op(bytecode.L2d)
	case "FD":
		b.op(bytecode.F2d)
	}
}

func (b *body) box(kind classfile.Kind) {
	if kind != classfile.Reference {
		b.call(bytecode.Invokestatic, vm.WrapperName(kind), "valueOf", "("+string(rune(kind))+")"+classfile.DescriptorOf(vm.WrapperName(kind)))
	}
}

func (b *body) unbox(class string, kind classfile.Kind) {
	b.call(bytecode.Invokevirtual, class, kind.String()+"Value", "()"+string(rune(kind)))
}

// adapts is the table of LambdaMetafactory's specification. With casts, a reference may be narrowed when the call is made.
func (s *site) adapts(from, to *vm.Class, casts bool) bool {
	switch {
	case from == to:
		return true
	case from.Kind == classfile.Void || to.Kind == classfile.Void:
		return false
	case from.IsPrimitive() && to.IsPrimitive():
		return convert.Widens(from.Kind, to.Kind)
	case from.IsPrimitive():
		return s.t.LoadClass(vm.BootLoader, vm.WrapperName(from.Kind)).IsSubtypeOf(to)
	case !to.IsPrimitive():
		return casts || from.IsSubtypeOf(to)
	case wrapped(from) != classfile.Void:
		return convert.Widens(wrapped(from), to.Kind)
	}
	return casts
}

// convert applies a conversion that adapts allows.
func (b *body) convert(from, to *vm.Class) {
	switch {
	case from == to:
	case from.IsPrimitive() && to.IsPrimitive():
		b.widen(from.Kind, to.Kind)
	case from.IsPrimitive():
		b.box(from.Kind)
	case !to.IsPrimitive():
		if !from.IsSubtypeOf(to) {
			b.withClass(bytecode.Checkcast, to.Name)
		}
	case wrapped(from) != classfile.Void:
		b.unbox(from.Name, wrapped(from))
		b.widen(wrapped(from), to.Kind)
	default:
		base := numberName
		if to.Kind == classfile.Boolean || to.Kind == classfile.Char {
			base = vm.WrapperName(to.Kind)
		}
		b.withClass(bytecode.Checkcast, base)
		b.unbox(base, to.Kind)
	}
}

const numberName = "java/lang/Number"
