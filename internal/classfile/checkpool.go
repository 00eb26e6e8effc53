package classfile

import "strings"

// lastOverlongVersion is the newest version whose strings may hold overlong sequences.
const lastOverlongVersion = 47

const badIndex = "Invalid constant pool index %d"

// checkPool checks every constant pool entry (JVMS 4.4).
func (p *parser) checkPool() {
	pool := &p.Pool
	for i := 1; i < pool.Len(); i++ {
		switch tag := pool.Tag(i); tag {
		case TagUTF8:
			if !isModifiedUTF8(pool.UTF8(i), p.Major <= lastOverlongVersion) {
				p.fail("Illegal UTF8 string in constant pool")
			}
		case TagClass:
			if name := p.utf8(pool.first(i), badIndex); !IsClassName(name) {
				p.fail(`Illegal class name "%s"`, name)
			}
		case TagString:
			p.expect(pool.first(i), TagUTF8, badIndex)
		case TagNameAndType:
			name, descriptor := p.utf8(pool.first(i), badIndex), p.utf8(pool.second(i), badIndex)
			p.checkNameAndType(name, descriptor, strings.HasPrefix(descriptor, "("))
		case TagFieldref, TagMethodref, TagInterfaceMethodref:
			p.expect(pool.first(i), TagClass, badIndex)
			p.checkUse(i, tag != TagFieldref)
		case TagMethodHandle:
			p.requireVersion(tag, Java7)
			p.checkMethodHandle(i)
		case TagMethodType:
			p.requireVersion(tag, Java7)
			if descriptor := p.utf8(pool.first(i), badIndex); !IsMethodDescriptor(descriptor) {
				p.illegalDescriptor("Method", "", descriptor)
			}
		case TagDynamic:
			p.requireVersion(tag, Java11)
			p.checkUse(i, false)
		case TagInvokeDynamic:
			p.requireVersion(tag, Java7)
			p.checkUse(i, true)
		case TagModule, TagPackage:
			p.fail("Unknown constant tag %d", tag)
		}
	}
}

func (p *parser) requireVersion(tag Tag, major uint16) {
	if p.Major < major {
		p.fail("Class file version does not support constant tag %d", tag)
	}
}

func (p *parser) illegalDescriptor(what, name, descriptor string) {
	raise(ClassFormatError, `%s "%s" in class %s has illegal signature "%s"`, what, name, p.Name, descriptor)
}

func (p *parser) checkNameAndType(name, descriptor string, isMethod bool) {
	switch {
	case !isMethod && !isUnqualifiedName(name):
		raise(ClassFormatError, `Illegal field name "%s" in class %s`, name, p.Name)
	case !isMethod && !IsFieldDescriptor(descriptor):
		p.illegalDescriptor("Field", name, descriptor)
	case isMethod && !isMethodName(name):
		raise(ClassFormatError, `Illegal method name "%s" in class %s`, name, p.Name)
	case isMethod && !IsMethodDescriptor(descriptor):
		p.illegalDescriptor("Method", name, descriptor)
	}
}

// checkSpecialMethod checks the descriptor of a constructor or class initialiser.
func (p *parser) checkSpecialMethod(name, descriptor string) {
	if strings.HasPrefix(name, "<") && !strings.HasSuffix(descriptor, ")V") ||
		name == InitializerName && p.Major >= Java7 && descriptor != "()V" {
		p.illegalDescriptor("Method", name, descriptor)
	}
}

// checkUse checks that entry i's NameAndType, which is checked on its own, is of the right sort.
func (p *parser) checkUse(i int, isMethod bool) {
	p.expect(p.Pool.second(i), TagNameAndType, badIndex)
	name, descriptor := p.Pool.NameAndType(p.Pool.second(i))
	if strings.HasPrefix(descriptor, "(") != isMethod {
		p.checkNameAndType(name, descriptor, isMethod)
	}
	if p.Pool.Tag(i) == TagMethodref {
		if name == InitializerName {
			p.fail("Bad method name at constant pool index %d", p.Pool.first(p.Pool.second(i)))
		}
		p.checkSpecialMethod(name, descriptor)
	}
}

func (p *parser) checkMethodHandle(i int) {
	kind, member := p.Pool.MethodHandle(i)
	tag, fits := p.Pool.Tag(member), false
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		fits = tag == TagFieldref
	case RefInvokeVirtual, RefNewInvokeSpecial:
		fits = tag == TagMethodref
	case RefInvokeStatic, RefInvokeSpecial:
		fits = tag == TagMethodref || tag == TagInterfaceMethodref && p.Major >= Java8
	case RefInvokeInterface:
		fits = tag == TagInterfaceMethodref
	default:
		p.fail("Bad method handle kind at constant pool index %d", i)
	}
	if !fits {
		p.fail(badIndex, member)
	}
	if tag != TagFieldref && (p.Pool.MemberRef(member).Name == ConstructorName) != (kind == RefNewInvokeSpecial) {
		p.fail("Bad method name at constant pool index %d", member)
	}
}
