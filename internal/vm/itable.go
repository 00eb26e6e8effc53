package vm

// A class has a table for each of its interfaces. It lists the interface's own methods and then those of each of its
// superinterfaces, so that finding the table is also the check that the receiver has the interface that the call names.

import (
	"dewar/internal/bytecode"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

const methodIDBytes = 4

// tableParts yields the interfaces whose methods make up the table of an interface, each with the index of its first.
func (c *Class) tableParts(yield func(int, *Class) bool) {
	if !yield(0, c) {
		return
	}
	first := len(c.Methods)
	for _, s := range c.secondaries {
		if s == c {
			continue
		}
		if !yield(first, s) {
			return
		}
		first += len(s.Methods)
	}
}

// tableIndex returns where a method is in the table of an interface, or -1.
func (c *Class) tableIndex(m *Method) int {
	for first, part := range c.tableParts {
		if part == m.Class {
			return first + int(m.Meta.Index)
		}
	}
	return -1
}

// MethodOfLink returns the resolved method of a CallInterface link.
func MethodOfLink(link meta.Link) *Method {
	index := int(link.Target / methodIDBytes)
	for first, part := range ClassByID(meta.ClassID(link.Extra)).tableParts {
		if index < first+len(part.Methods) {
			return &part.Methods[index-first]
		}
	}
	return nil
}

// buildInterfaceTables fills c's tables with selectors, so that only methods that are called get selected.
func (c *Class) buildInterfaceTables() {
	if c.IsInterface() {
		selectors := c.newMetaMethods(len(c.Methods))
		c.selectors = make([]meta.MethodID, len(selectors))
		for i := range selectors {
			c.Methods[i].describe(&selectors[i], uint32(i)|selectorIndex)
			c.selectors[i] = selectors[i].ID()
		}
	}
	if c.Meta.Flags&meta.Abstract != 0 {
		return
	}
	for _, s := range c.secondaries {
		if !s.IsInterface() {
			continue
		}
		length := 0
		for _, part := range s.secondaries {
			length += len(part.selectors)
		}
		if length == 0 {
			continue
		}
		methods := allocateMeta[meta.MethodID](c, length)
		for first, part := range s.tableParts {
			copy(methods[first:], part.selectors)
		}
		c.Meta.FindSecondary(s.Meta).Methods = lowAddress(methods)
	}
}

// interfaceEntry returns the entry for a method in c's table for an interface, or nil if there is none.
func (c *Class) interfaceEntry(named *Class, resolved *Method) *meta.MethodID {
	secondary := c.Meta.FindSecondary(named.Meta)
	if secondary == nil || secondary.Methods == 0 {
		return nil
	}
	if index := named.tableIndex(resolved); index >= 0 {
		return mem.At[meta.MethodID](secondary.Methods.Addr() + mem.Addr(index)*methodIDBytes)
	}
	return nil
}

// selectAtFirstCall replaces a selector in the tables of the receiver's class.
func (t *Thread) selectAtFirstCall(c *Class, resolved *Method) *Method {
	// Only invokeinterface insists on a public method, so the table must go on asking.
	if m := c.inheritedInstanceMethod(resolved); m != nil && !m.Flags.IsPublic() && t.isAt(bytecode.Invokevirtual) {
		return m
	}
	m := t.SelectOrThrow(c, resolved)
	for _, s := range c.secondaries {
		if entry := c.interfaceEntry(s, resolved); entry != nil {
			*entry = m.ID()
		}
	}
	return m
}
