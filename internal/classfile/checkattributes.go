package classfile

import "slices"

// checkAttributes checks a table's known attributes (JVMS 4.7). Those that any table may hold are
// handled here; check handles the rest, and says whether the name may appear only once.
func (p *parser) checkAttributes(table Attributes, check func(name string, body attribute) (unique bool)) {
	seen := make([]string, 0, 16)
	for body := range table.entries() {
		name := p.utf8(body.name, "Invalid attribute name at %d")
		if p.Major < introduced(name) {
			continue
		}
		unique := true
		switch name {
		case "Synthetic", "Deprecated":
			p.checkLength(body, 0)
			unique = false
		case "Signature":
			p.checkIndex(body, TagUTF8)
		case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations",
			"RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		default:
			unique = check(name, body)
		}
		if unique {
			if slices.Contains(seen, name) {
				p.fail("Multiple %s attributes", name)
			}
			seen = append(seen, name)
		}
	}
}

func (p *parser) checkLength(body attribute, want int) {
	if length := body.end - body.start; length != want {
		p.fail("Wrong %s attribute length %d", p.Pool.UTF8(body.name), length)
	}
}

// checkEntry checks the pool index stored at an offset in an attribute.
func (p *parser) checkEntry(body attribute, at int, tag Tag) {
	if index := p.u2(at); p.Pool.Tag(index) != tag {
		p.fail("Invalid constant pool index %d in %s attribute", index, p.Pool.UTF8(body.name))
	}
}

func (p *parser) checkOptionalEntry(body attribute, at int, tag Tag) {
	if p.u2(at) != 0 {
		p.checkEntry(body, at, tag)
	}
}

func (p *parser) checkIndex(body attribute, tag Tag) {
	p.checkLength(body, 2)
	p.checkEntry(body, body.start, tag)
}

// checkRows checks an attribute made of a count and rows of one size, passing each row's offset to check.
func (p *parser) checkRows(body attribute, size int, check func(at int)) {
	p.checkLength(body, 2+size*p.u2(body.start))
	for at := body.start + 2; at < body.end; at += size {
		check(at)
	}
}

func (p *parser) checkClassList(body attribute) {
	p.checkRows(body, 2, func(at int) { p.checkEntry(body, at, TagClass) })
}

func (p *parser) checkFieldAttributes(f *Field) {
	p.checkAttributes(f.Attributes, func(name string, body attribute) bool {
		if name != "ConstantValue" || !f.Flags.IsStatic() {
			return false
		}
		p.checkLength(body, 2)
		index := p.u2(body.start)
		fits := p.Pool.Tag(index) == TagString && f.Descriptor == "Ljava/lang/String;"
		if f.Kind() != Reference {
			fits = p.Pool.Tag(index) != TagDynamic && p.Pool.ConstantKind(index) == f.Kind().OnStack()
		}
		if !fits {
			p.fail("Inconsistent constant value type")
		}
		return true
	})
}

func (p *parser) checkMethodAttributes(m *Method) {
	p.checkAttributes(m.Attributes, func(name string, body attribute) bool {
		switch name {
		case "Code":
			p.checkCode(m, body)
		case "Exceptions":
			p.checkClassList(body)
		case "MethodParameters":
			p.need(body.start + 1)
			p.checkLength(body, 1+4*int(p.Bytes[body.start]))
		case "AnnotationDefault", "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations":
		default:
			return false
		}
		return true
	})
}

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
	p.checkAttributes(code.Attributes, func(name string, body attribute) bool {
		switch name {
		case "LineNumberTable":
			p.checkRows(body, 4, func(at int) {
				if p.u2(at) >= length {
					p.fail("Invalid pc in LineNumberTable")
				}
			})
		case "LocalVariableTable", "LocalVariableTypeTable":
			p.checkRows(body, localVariableSize, func(at int) { p.checkLocalVariable(&code, name, body, at) })
		}
		return name == "StackMapTable"
	})
}

func (p *parser) checkLocalVariable(code *Code, table string, body attribute, at int) {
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
}

func (p *parser) checkClassAttributes() {
	bootstrapMethods := 0
	p.checkAttributes(p.Attributes, func(name string, body attribute) bool {
		switch name {
		case "SourceFile":
			p.checkIndex(body, TagUTF8)
		case "SourceDebugExtension":
		case "InnerClasses":
			p.checkInnerClasses(body)
		case "EnclosingMethod":
			p.checkLength(body, 4)
			p.checkEntry(body, body.start, TagClass)
			p.checkOptionalEntry(body, body.start+2, TagNameAndType)
		case "NestHost":
			p.checkIndex(body, TagClass)
			if p.Attribute("NestMembers") != nil {
				p.fail("Conflicting NestHost and NestMembers attributes")
			}
		case "NestMembers":
			p.checkClassList(body)
		case "PermittedSubclasses":
			if p.Flags.IsFinal() {
				p.fail("PermittedSubclasses attribute in final class")
			}
			p.checkClassList(body)
		case "BootstrapMethods":
			bootstrapMethods = p.checkBootstrapMethods(body)
		case "Record":
			p.checkRecord(body)
		default:
			return false
		}
		return true
	})
	for i := range p.Pool.Len() {
		if tag := p.Pool.Tag(i); (tag == TagDynamic || tag == TagInvokeDynamic) && p.Pool.first(i) >= bootstrapMethods {
			p.fail("Missing BootstrapMethods entry %d", p.Pool.first(i))
		}
	}
}

func (p *parser) checkInnerClasses(body attribute) {
	if end := body.start + 2 + 8*p.u2(body.start); p.Major < Java5 && end < body.end {
		body.end = end // early compilers left bytes over
	}
	p.checkRows(body, 8, func(at int) {
		p.checkEntry(body, at, TagClass)
		p.checkOptionalEntry(body, at+2, TagClass)
		p.checkOptionalEntry(body, at+4, TagUTF8)
		if p.u2(at) == p.u2(at+2) {
			p.fail("Class is both outer and inner class")
		}
		if Dimensions(p.Pool.ClassName(p.u2(at+2))) > 0 {
			p.fail("Outer class is an array class in InnerClasses attribute")
		}
		p.checkClassFlags(classFlagsOf(uint16(p.u2(at+6)), innerClassFlags, p.Major))
	})
}

func (p *parser) checkBootstrapMethods(body attribute) (count int) {
	count = p.u2(body.start)
	at := body.start + 2
	for range count {
		p.checkEntry(body, at, TagMethodHandle)
		arguments := p.u2(at + 2)
		for at += 4; arguments > 0; arguments, at = arguments-1, at+2 {
			if index := p.u2(at); p.Pool.ConstantKind(index) == Void {
				p.fail("argument_index %d has bad constant type", index)
			}
		}
	}
	p.checkLength(body, at-body.start)
	return count
}

func (p *parser) checkRecord(body attribute) {
	at := body.start + 2
	for range p.u2(body.start) {
		p.checkNameAndType(p.utf8(p.u2(at), badIndex), p.utf8(p.u2(at+2), badIndex), false)
		table := Attributes{p.Class, uint32(at + 4)}
		at, _, _ = p.skipAttributes(at + 4)
		p.checkAttributes(table, func(string, attribute) bool { return false })
	}
	p.checkLength(body, at-body.start)
}
