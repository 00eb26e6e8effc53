package classfile

import (
	"cmp"
	"slices"
)

// An attributeCheck checks an attribute, if it has a meaning in its table, and says whether it may appear only once.
type attributeCheck func(name string, body attribute) (unique bool)

// checkTable checks the attributes that have a meaning in the file's version (JVMS 4.7).
func (p *parser) checkTable(table Attributes, check attributeCheck) {
	seen := make([]string, 0, 16)
	for body := range table.entries() {
		if name := p.utf8(body.name, "Invalid attribute name at %d"); p.Major >= introduced(name) && check(name, body) {
			if slices.Contains(seen, name) {
				p.fail("Multiple %s attributes", name)
			}
			seen = append(seen, name)
		}
	}
}

// checkAttributes is checkTable for a class, field or method. It leaves to check what they do not all have.
func (p *parser) checkAttributes(table Attributes, check attributeCheck) {
	p.checkTable(table, func(name string, body attribute) bool {
		if name == "Synthetic" || name == "Deprecated" {
			p.checkLength(body, 0)
			return false
		}
		return p.checkSignatureOrAnnotations(name, body) || check(name, body)
	})
}

func (p *parser) checkSignatureOrAnnotations(name string, body attribute) bool {
	switch name {
	case "Signature":
		p.checkIndex(body, TagUTF8)
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations", "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
	default:
		return false
	}
	return true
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

// checksRows reports whether the rows of a table must differ.
func (p *parser) checksRows() bool { return p.Major >= Java5 && !p.options.Unverified }

// rowKey packs four numbers of two bytes.
func rowKey(a, b, c, d int) uint64 { return uint64(a)<<48 | uint64(b)<<32 | uint64(c)<<16 | uint64(d) }

// repeated sorts values, and returns one that is there twice.
func repeated[T cmp.Ordered](values []T) (value T, found bool) {
	slices.Sort(values)
	for i := 1; i < len(values); i++ {
		if values[i] == values[i-1] {
			return values[i], true
		}
	}
	return value, false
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
	rows := make([]uint64, 0, 32)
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
		flags := classFlagsOf(uint16(p.u2(at+6)), innerClassFlags, p.Major)
		p.refuseModule(flags)
		p.checkClassFlags(flags)
		rows = append(rows, rowKey(p.u2(at), p.u2(at+2), p.u2(at+4), int(flags)))
	})
	if _, found := repeated(rows); found && p.checksRows() {
		p.fail("Duplicate entry in InnerClasses attribute")
	}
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
		p.checkTable(table, p.checkSignatureOrAnnotations)
	}
	p.checkLength(body, at-body.start)
}
