package classfile

import "math/bits"

// checkDeclarations checks the class's header, fields and methods (JVMS 4.1, 4.5 and 4.6).
func (p *parser) checkDeclarations() {
	p.checkClassFlags(p.Flags)
	switch {
	case Dimensions(p.Name) > 0:
		p.fail("Bad class name")
	case Dimensions(p.SuperName) > 0:
		p.fail("Bad superclass name")
	case p.Name == ObjectName && len(p.Interfaces) > 0:
		p.fail("java.lang.Object cannot implement an interface")
	case p.Flags.IsInterface() && p.SuperName != ObjectName:
		p.fail("Interfaces must have java.lang.Object as superclass")
	}
	for _, name := range p.Interfaces {
		if Dimensions(name) > 0 {
			p.fail("Bad interface name")
		}
	}
	if name, found := repeated(append(make([]string, 0, 8), p.Interfaces...)); found {
		p.fail(`Duplicate interface name "%s"`, name)
	}
	// A field's descriptor never equals a method's, so one set serves both.
	declared := make(map[[2]string]struct{}, len(p.Fields)+len(p.Methods))
	declare := func(what string, m *Member) {
		before := len(declared)
		if declared[[2]string{m.Name, m.Descriptor}] = struct{}{}; len(declared) == before {
			p.fail(`Duplicate %s name "%s" with signature "%s"`, what, m.Name, m.Descriptor)
		}
	}
	for i := range p.Fields {
		p.checkField(&p.Fields[i])
		declare("field", &p.Fields[i].Member)
	}
	for i := range p.Methods {
		p.checkMethod(&p.Methods[i])
		declare("method", &p.Methods[i].Member)
	}
	p.checkClassAttributes()
}

func (p *parser) checkClassFlags(f Flags) {
	modern := p.Major >= Java5
	if f.IsAbstract() && f.IsFinal() ||
		f.IsInterface() && (!f.IsAbstract() || modern && f.Has(AccSuper|AccEnum)) ||
		!f.IsInterface() && modern && f.Has(AccAnnotation) {
		raise(ClassFormatError, "Illegal class modifiers in class %s: 0x%X", p.Name, uint16(f))
	}
}

func hasOneVisibility(f Flags) bool { return bits.OnesCount16(uint16(f&visibilityFlags)) <= 1 }

func (p *parser) checkField(field *Field) {
	const constant = AccPublic | AccStatic | AccFinal
	f := field.Flags
	legal := hasOneVisibility(f) && (!f.IsFinal() || !f.IsVolatile())
	if p.Flags.IsInterface() {
		legal = legal && f&constant == constant && !f.Has(AccTransient) && (p.Major < Java5 || !f.Has(AccEnum))
	}
	if !legal {
		raise(ClassFormatError, "Illegal field modifiers in class %s: 0x%X", p.Name, uint16(f))
	}
	p.checkNameAndType(field.Name, field.Descriptor, false)
	p.checkFieldAttributes(field)
}

func (p *parser) checkMethod(m *Method) {
	p.checkNameAndType(m.Name, m.Descriptor, true)
	p.checkSpecialMethod(m.Name, m.Descriptor)
	if m.Name == ConstructorName && p.Flags.IsInterface() {
		p.fail("Interface cannot have a method named <init>")
	}
	if m.Name != InitializerName && !p.legalMethodFlags(m.Flags, m.Name == ConstructorName) {
		raise(ClassFormatError, "Method %s in class %s has illegal modifiers: 0x%X", m.Name, p.Name, uint16(m.Flags))
	}
	if len(m.Descriptor) > MaxArgSlots/2 && m.ArgSlots() > MaxArgSlots {
		p.fail("Too many arguments in method signature")
	}
	switch bodiless := m.Flags.Has(AccAbstract | AccNative); {
	case bodiless && m.HasCode():
		p.fail("Code attribute in native or abstract methods")
	case !bodiless && !m.HasCode():
		p.fail("Absent Code attribute in method that is not native or abstract")
	}
	p.checkMethodAttributes(m)
}

func (p *parser) legalMethodFlags(f Flags, isConstructor bool) bool {
	var forbidden Flags
	if f.IsAbstract() {
		forbidden |= AccFinal | AccNative | AccPrivate | AccStatic
		if p.Major >= Java5 {
			forbidden |= AccSynchronized
		}
		if p.Major >= Java5 && p.Major < Java17 {
			forbidden |= AccStrict
		}
	}
	if isConstructor {
		forbidden |= AccStatic | AccFinal | AccSynchronized | AccNative | AccAbstract
		if p.Major >= Java5 {
			forbidden |= AccBridge
		}
	}
	switch {
	case !p.Flags.IsInterface():
		return hasOneVisibility(f) && !f.Has(forbidden)
	case p.Major >= Java8:
		return f.IsPublic() != f.IsPrivate() && !f.Has(forbidden|AccNative|AccProtected|AccFinal|AccSynchronized)
	}
	return f.IsPublic() && f.IsAbstract() && hasOneVisibility(f) && !f.Has(forbidden)
}
