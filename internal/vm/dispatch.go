package vm

import (
	"cmp"
	"fmt"
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// buildMethods creates c's methods and its virtual table. Interface methods get no place in that table:
// a call that resolves to one always goes through the interface's table.
func (t *Thread) buildMethods(c *Class) {
	metas := c.newMetaMethods(len(c.File.Methods))
	c.Methods, c.methodKeys = make([]Method, len(metas)), make([]uint32, len(metas))
	if c.Super != nil {
		c.virtuals, c.virtualKeys = c.Super.virtuals, c.Super.virtualKeys
	}
	if dispatched := countDispatched(c.File); dispatched > 0 { // or else the superclass's tables will do
		c.virtuals = append(make([]*Method, 0, len(c.virtuals)+dispatched), c.virtuals...)
		c.virtualKeys = append(make([]uint32, 0, cap(c.virtuals)), c.virtualKeys...)
	}
	for i := range c.Methods {
		m, declared := &c.Methods[i], &c.File.Methods[i]
		m.Method, m.Class, m.Meta = declared, c, &metas[i]
		c.methodKeys[i], m.virtualIndex = signatureKey(declared.Name, declared.Descriptor), -1
		switch {
		case !m.isDispatched():
		case !c.IsInterface():
			t.placeVirtual(m, c.methodKeys[i])
		case slices.Contains(c.virtualKeys, c.methodKeys[i]): // which are Object's
			if inherited := c.Super.DeclaredMethod(m.Name, m.Descriptor); inherited != nil {
				t.checkMayOverride(m, inherited)
			}
		}
	}
	c.allocateMetaClass()
	for i := range c.Methods {
		c.Methods[i].describe(&metas[i], uint32(i))
	}
}

func countDispatched(file *classfile.Class) (count int) {
	for i := range file.Methods {
		if !file.Flags.IsInterface() && isDispatched(&file.Methods[i]) {
			count++
		}
	}
	return count
}

func (t *Thread) placeVirtual(m *Method, key uint32) {
	c := m.Class
	if c.Super != nil {
		for i, other := range c.Super.virtualKeys {
			if other != key {
				continue
			}
			inherited := c.Super.virtuals[i]
			if !m.sameSignature(inherited) || !m.overridesEntry(i) {
				continue
			}
			t.checkMayOverride(m, inherited)
			c.virtuals[i], m.virtualIndex = m, int32(i)
		}
	}
	// What overrides an inherited entry need not override a package-private method, which so needs its own.
	if (m.virtualIndex < 0 || m.isPackagePrivate()) && !c.Flags.IsFinal() {
		m.virtualIndex = int32(len(c.virtuals))
		c.virtuals, c.virtualKeys = append(c.virtuals, m), append(c.virtualKeys, key)
	}
}

func (t *Thread) checkMayOverride(m, inherited *Method) {
	if inherited.Flags.IsFinal() {
		t.Throwf(IncompatibleClassChangeError, "class %s overrides final method %s.%s%s", m.Class, inherited.Class, m.Name, m.Descriptor)
	}
}

// overridesEntry applies JVMS 5.4.5 to each method that has held an entry.
func (m *Method) overridesEntry(index int) bool {
	for super := m.Class.Super; super != nil && index < len(super.virtuals); super = super.Super {
		if held := super.virtuals[index]; !held.isPackagePrivate() || held.Class.Package == m.Class.Package {
			return true
		}
	}
	return false
}

// Dispatch says how invokevirtual or invokeinterface reaches a resolved instance method: meta.Link's Mode, Target and Extra.
func (m *Method) Dispatch() (mode meta.Mode, target, extra uint32) {
	switch {
	case m.Class.IsInterface():
		return meta.CallInterface, 4 * m.Meta.Index, uint32(m.Class.ID())
	case m.virtualIndex < 0 || m.Flags.IsFinal() || m.Class.Flags.IsFinal():
		return meta.CallDirect, uint32(m.ID()), 0
	}
	return meta.CallVirtual, meta.VirtualTableOffset + 4*uint32(m.virtualIndex), uint32(m.ID())
}

// Select returns the method that a call of resolved runs on an instance of c (JVMS 5.4.6).
// It is nil or abstract if the call would throw. It loads nothing.
func (c *Class) Select(resolved *Method) *Method {
	if !c.IsSubtypeOf(resolved.Class) {
		return nil
	}
	if !resolved.isDispatched() {
		return resolved
	}
	if !resolved.Class.IsInterface() {
		if resolved.virtualIndex < 0 {
			return resolved
		}
		return c.virtuals[resolved.virtualIndex]
	}
	if entry := c.interfaceEntry(resolved.Class, resolved); entry != nil && entry.Get().Index&selectorIndex == 0 {
		return MethodByID(*entry)
	}
	if m := c.inheritedInstanceMethod(resolved); m != nil {
		if !m.Flags.IsPublic() {
			return nil
		}
		return m
	}
	if defaults := concrete(c.maximallySpecific(resolved.Name, resolved.Descriptor)); len(defaults) == 1 {
		return defaults[0]
	}
	return nil
}

// SelectOrThrow is Select with the error that the call must throw.
func (t *Thread) SelectOrThrow(c *Class, resolved *Method) *Method {
	if m := c.Select(resolved); m != nil && !m.Flags.IsAbstract() {
		return m
	}
	if !c.IsSubtypeOf(resolved.Class) {
		t.throwLacksInterface(c, resolved.Class)
	}
	if resolved.Class.IsInterface() {
		m := c.inheritedInstanceMethod(resolved)
		if m != nil && !m.Flags.IsPublic() {
			t.Throwf(IllegalAccessError, "'%s'", m)
		}
		if m == nil {
			t.throwIfError(c.conflictOfDefaults(resolved))
		}
	}
	detail := ""
	if m := c.Select(resolved); m != nil && m != resolved {
		detail = fmt.Sprintf(" Selected method is '%s%s'.", m.abstractWord(), m)
	}
	t.Throwf(AbstractMethodError, "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s %s(%s)' of %s %s.%s",
		c, resolved.abstractWord(), classfile.SourceType(classfile.ReturnType(resolved.Descriptor)), resolved.Name,
		classfile.SourceArgs(resolved.Descriptor), resolved.Class.kindWord(), resolved.Class, detail)
	return nil
}

func (m *Method) abstractWord() string {
	if m.Flags.IsAbstract() {
		return "abstract "
	}
	return ""
}

// SelectSpecial returns the method that invokespecial in the class from runs, given what it resolved to (JVMS 6.5).
func (t *Thread) SelectSpecial(from, named *Class, resolved *Method) *Method {
	t.CheckStatic(resolved, false)
	m, err := selectSpecial(from, named, resolved)
	if t.throwIfError(err); m != resolved { // it may be private, and so bound by no override
		t.constrainSignature(m.Descriptor, from.Loader, m.Class.Loader, m)
	}
	return m
}

func selectSpecial(from, named *Class, resolved *Method) (*Method, error) {
	m, start := resolved, named
	if from != nil && !resolved.IsConstructor() && from.self() != named && from.isSubclassOf(named) {
		start = from.Super
		m = start.specialMethod(resolved)
	}
	if m.Class.IsInterface() && m.Class != start {
		if err := start.conflictOfDefaults(m); err != nil {
			return nil, err
		}
	}
	if m.Flags.IsAbstract() {
		return nil, javaError(AbstractMethodError, "'%s'", m)
	}
	return m, nil
}

// specialMethod looks upwards from c, which has or inherits the resolved method, and passes over static methods.
func (c *Class) specialMethod(resolved *Method) *Method {
	for k := c; k != nil; k = k.Super {
		if m := k.DeclaredMethod(resolved.Name, resolved.Descriptor); m != nil && !m.Flags.IsStatic() {
			return m
		}
	}
	return cmp.Or(c.superinterfaceMethod(resolved.Name, resolved.Descriptor), resolved)
}

func (t *Thread) throwLacksInterface(c, lacking *Class) {
	if t.isAt(bytecode.Invokespecial) {
		t.Throwf(IllegalAccessError, "Receiver class %s must be the current class or a subtype of interface %s", c, lacking)
	}
	t.Throwf(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", c, lacking)
}

func (c *Class) conflictOfDefaults(like *Method) error {
	if defaults := concrete(c.maximallySpecific(like.Name, like.Descriptor)); len(defaults) > 1 {
		return javaError(IncompatibleClassChangeError, "Conflicting default methods: %s.%s %s.%s", defaults[0].Class.Name, like.Name, defaults[1].Class.Name, like.Name)
	}
	return nil
}

// isAt reports whether the innermost Java frame is at an instruction with this opcode.
func (t *Thread) isAt(op bytecode.Op) bool {
	for p := range t.Stack {
		return p.Method.HasCode() && bytecode.Op(p.Method.Code().Bytes[p.BCI]) == op
	}
	return false
}

func (c *Class) inheritedInstanceMethod(like *Method) *Method {
	for ; c != nil; c = c.Super {
		if m := c.DeclaredMethod(like.Name, like.Descriptor); m != nil && m.isDispatched() {
			return m
		}
	}
	return nil
}

// maximallySpecific returns c's maximally-specific superinterface methods (JVMS 5.4.3.3).
func (c *Class) maximallySpecific(name, descriptor string) []*Method {
	var found []*Method
	for _, s := range c.secondaries {
		if !s.IsInterface() {
			continue
		}
		m := s.DeclaredMethod(name, descriptor)
		if m == nil || !m.isDispatched() || slices.ContainsFunc(found, func(f *Method) bool { return f.Class.IsSubtypeOf(s) }) {
			continue
		}
		found = append(slices.DeleteFunc(found, func(f *Method) bool { return s.IsSubtypeOf(f.Class) }), m)
	}
	return found
}

func concrete(methods []*Method) []*Method {
	return slices.DeleteFunc(methods, func(m *Method) bool { return m.Flags.IsAbstract() })
}
