package classfile

import "slices"

// checkCode checks a Code attribute and its own attributes (JVMS 4.7.3).
func (p *parser) checkCode(m *Method, body attribute) {
	if body.start != int(m.code) {
		p.fail("Multiple Code attributes")
	}
	p.need(body.start + 8)
	length := int(u4(p.Bytes, body.start+4))
	if length == 0 || length > maxCodeLength {
		p.fail("Invalid method Code length %d", length)
	}
	handlers := body.start + 8 + length
	if end, _, _ := p.skipAttributes(handlers + 2 + handlerSize*p.u2(handlers)); end != body.end {
		p.fail("Code segment has wrong length")
	}
	code := m.Code()
	if m.ArgSlots() > code.MaxLocals {
		p.fail("Arguments can't fit into locals")
	}
	for i := range code.HandlerCount() {
		switch h := code.Handler(i); {
		case h.Start >= h.End || h.End > length:
			p.fail("Illegal exception table range")
		case h.Target >= length:
			p.fail("Illegal exception table handler")
		case h.CatchType != 0 && p.Pool.Tag(h.CatchType) != TagClass:
			p.fail("Catch type in exception table has bad constant type")
		}
	}
	variables, generic := make([]uint64, 0, 32), make([]uint64, 0, 16)
	p.checkTable(code.Attributes, func(name string, body attribute) bool {
		switch name {
		case "LineNumberTable":
			p.checkRows(body, 4, func(at int) {
				if p.u2(at) >= length {
					p.fail("Invalid pc in LineNumberTable")
				}
			})
		case "LocalVariableTable":
			p.checkRows(body, localVariableSize, func(at int) { variables = append(variables, p.checkLocalVariable(&code, name, body, at)) })
		case "LocalVariableTypeTable":
			p.checkRows(body, localVariableSize, func(at int) { generic = append(generic, p.checkLocalVariable(&code, name, body, at)) })
		}
		return name == "StackMapTable"
	})
	if len(variables) > 0 && p.checksRows() {
		p.checkVariablesAgree(variables, generic)
	}
}

// checkVariablesAgree allows a variable one row in each kind of table, and a generic type only beside a plain one.
func (p *parser) checkVariablesAgree(variables, generic []uint64) {
	nameOf := func(variable uint64) string { return p.Pool.UTF8(int(uint16(variable))) }
	if variable, found := repeated(variables); found {
		p.fail("Duplicated LocalVariableTable attribute entry for '%s'", nameOf(variable))
	}
	if variable, found := repeated(generic); found {
		p.fail("Duplicated LocalVariableTypeTable attribute entry for '%s'", nameOf(variable))
	}
	for _, variable := range generic {
		if _, found := slices.BinarySearch(variables, variable); !found {
			p.fail("LVTT entry for '%s' does not match any LVT entry", nameOf(variable))
		}
	}
}

// checkLocalVariable returns what tells the row's variable from others. That ends with the index of its name.
func (p *parser) checkLocalVariable(code *Code, table string, body attribute, at int) uint64 {
	p.checkEntry(body, at+4, TagUTF8)
	p.checkEntry(body, at+6, TagUTF8)
	v, slots := p.localVariable(p.Bytes[at:]), 1
	if table == "LocalVariableTable" {
		p.checkNameAndType(v.Name, v.Descriptor, false)
		slots = KindOf(v.Descriptor).Slots()
	} else {
		p.checkNameAndType(v.Name, "I", false) // generic signatures are left to reflection
	}
	switch {
	case v.Start >= len(code.Bytes):
		p.fail("Invalid pc %d in %s", v.Start, table)
	case v.Start+v.Length > len(code.Bytes):
		p.fail("Invalid length %d in %s", v.Length, table)
	case v.Slot+slots > code.MaxLocals:
		p.fail("Invalid index %d in %s", v.Slot, table)
	}
	return rowKey(v.Start, v.Length, v.Slot, p.u2(at+4))
}
