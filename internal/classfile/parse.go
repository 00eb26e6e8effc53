package classfile

import "fmt"

const magic = 0xcafebabe

// Options control Parse. The zero value checks everything.
type Options struct {
	// Name is the class that the caller expects, for error messages only.
	Name string
	// Trusted skips the format checks of JVMS 4.8, other than those that delimit the file's parts.
	Trusted bool
	// Unverified allows rows that repeat or disagree in the tables of inner classes and local variables. Tools that
	// rewrite classes leave those, and their users turn verification off.
	Unverified bool
	// EnablePreview accepts classes that use the preview features of the newest release.
	EnablePreview bool
	// MaxMajor is the newest version to accept; 0 means Java25.
	MaxMajor uint16
	// PoolIndex is the Pool.Index of an earlier parse of the same bytes, or nil. It is kept.
	PoolIndex []uint32
}

// parser reports a fault by panicking with an *Error, which Parse recovers.
type parser struct {
	*Class
	options Options
}

// Parse reads a class file and keeps data, which must not change afterwards. Errors are *Error.
func Parse(data []byte, options Options) (class *Class, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			class, err = nil, fault
		default:
			panic(fault)
		}
	}()
	p := parser{&Class{Bytes: data}, options}
	p.parse()
	return p.Class, nil
}

func (p *parser) fileName() string {
	switch {
	case p.options.Name != "":
		return p.options.Name
	case p.Name != "":
		return p.Name
	}
	return "<Unknown>"
}

// fail raises a ClassFormatError whose message ends by naming the file.
func (p *parser) fail(format string, args ...any) {
	raise(ClassFormatError, "%s in class file %s", fmt.Sprintf(format, args...), p.fileName())
}

func raise(class, format string, args ...any) {
	panic(&Error{class, fmt.Sprintf(format, args...)})
}

// need fails unless the file reaches the offset end.
func (p *parser) need(end int) {
	if end > len(p.Bytes) {
		panic(&Error{ClassFormatError, "Truncated class file"})
	}
}

func (p *parser) u2(at int) int {
	p.need(at + 2)
	return u2(p.Bytes, at)
}

func (p *parser) parse() {
	p.need(8)
	if found := u4(p.Bytes, 0); found != magic {
		p.fail("Incompatible magic value %d", found)
	}
	p.Minor, p.Major = uint16(p.u2(4)), uint16(p.u2(6))
	p.checkVersion()
	at := p.parsePool(8)
	at = p.parseHeader(at)
	at = p.parseFields(at)
	at = p.parseMethods(at)
	p.Attributes = Attributes{p.Class, uint32(at)}
	at, _, synthetic := p.skipAttributes(at)
	p.Flags |= synthetic
	if at != len(p.Bytes) {
		raise(ClassFormatError, "Extra bytes at the end of class file %s", p.fileName())
	}
	if !p.options.Trusted {
		p.checkPool()
		p.checkDeclarations()
	}
}

func (p *parser) checkVersion() {
	newest := p.options.MaxMajor
	if newest == 0 {
		newest = Java25
	}
	reject := func(format string, args ...any) {
		raise(UnsupportedClassVersionError, format, append([]any{p.fileName(), p.Major, p.Minor}, args...)...)
	}
	switch {
	case p.Major < Java1:
		reject("%s (class file version %d.%d) was compiled with an invalid major version")
	case p.Major > newest:
		reject("%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", newest)
	case p.Major < Java12 || p.Minor == 0:
	case p.Minor != PreviewMinor:
		reject("%s (class file version %d.%d) was compiled with an invalid non-zero minor version")
	case p.Major != newest:
		reject("%s (class file version %d.%d) was compiled with preview features that are unsupported. "+
			"This version of the Java Runtime only recognizes preview features for class file version %d.%d",
			newest, PreviewMinor)
	case !p.options.EnablePreview:
		reject("Preview features are not enabled for %s (class file version %d.%d). Try running with '--enable-preview'")
	}
}

func (p *parser) parsePool(at int) int {
	count := p.u2(at)
	at += 2
	if index := p.options.PoolIndex; index != nil {
		p.Pool = Pool{p.Bytes, index[:count]}
		return int(index[count])
	}
	if count == 0 {
		p.fail("Illegal constant pool size %d", count)
	}
	data, offsets := p.Bytes, make([]uint32, count+1)
	for i := 1; i < count; i++ {
		p.need(at + 3)
		offsets[i] = uint32(at)
		switch tag := Tag(data[at]); tag {
		case TagUTF8:
			at += 3 + int(data[at+1])<<8 + int(data[at+2])
		case TagClass, TagString, TagMethodType, TagModule, TagPackage:
			at += 3
		case TagMethodHandle:
			at += 4
		case TagInteger, TagFloat, TagFieldref, TagMethodref, TagInterfaceMethodref, TagNameAndType,
			TagDynamic, TagInvokeDynamic:
			at += 5
		case TagLong, TagDouble:
			if i == count-1 {
				p.fail("Invalid constant pool entry %d", i)
			}
			at += 9
			i++
		default:
			p.fail("Unknown constant tag %d", tag)
		}
	}
	p.need(at)
	p.Pool, offsets[count] = Pool{data, offsets[:count]}, uint32(at)
	return at
}

func (p *parser) parseHeader(at int) int {
	p.Flags = classFlagsOf(uint16(p.u2(at)), classFlags, p.Major)
	p.ThisIndex = uint16(p.u2(at + 2))
	p.Name = p.className(int(p.ThisIndex), "Invalid this class index %d in constant pool")
	p.refuseModule(p.Flags)
	if super := p.u2(at + 4); super != 0 || p.Name != ObjectName {
		p.SuperName = p.className(super, "Invalid superclass index %d")
	}
	count := p.u2(at + 6)
	at += 8
	p.need(at + 2*count)
	p.Interfaces = make([]string, count)
	for i := range p.Interfaces {
		p.Interfaces[i] = p.className(p.u2(at), "Interface name has bad constant pool index %d")
		at += 2
	}
	return at
}

func (p *parser) refuseModule(flags Flags) {
	if flags.Has(AccModule) {
		raise(NoClassDefFoundError, "%s is not a class because access_flag ACC_MODULE is set", p.fileName())
	}
}

// expect fails with complaint, which formats the index, unless that entry has the tag.
func (p *parser) expect(index int, tag Tag, complaint string) {
	if p.Pool.Tag(index) != tag {
		p.fail(complaint, index)
	}
}

func (p *parser) className(index int, complaint string) string {
	p.expect(index, TagClass, complaint)
	return p.Pool.ClassName(index)
}

func (p *parser) utf8(index int, complaint string) string {
	text := p.Pool.UTF8(index)
	if text == "" {
		p.expect(index, TagUTF8, complaint)
	}
	return text
}

// memberCount reads the size of a member table, which the rest of the file must be able to hold.
func (p *parser) memberCount(at int) int {
	count := p.u2(at)
	p.need(at + 2 + 8*count)
	return count
}

func (p *parser) parseFields(at int) int {
	p.Fields = make([]Field, p.memberCount(at))
	at += 2
	for i := range p.Fields {
		f := &p.Fields[i]
		f.Flags = Flags(p.u2(at)) & fieldFlags
		f.Name = p.utf8(p.u2(at+2), "Invalid constant pool index %d for field name")
		f.Descriptor = p.utf8(p.u2(at+4), "Invalid constant pool index %d for field signature")
		at, _ = p.parseMemberAttributes(&f.Member, at+6)
	}
	return at
}

func (p *parser) parseMethods(at int) int {
	p.Methods = make([]Method, p.memberCount(at))
	at += 2
	for i := range p.Methods {
		m := &p.Methods[i]
		m.Flags = Flags(p.u2(at)) & methodFlags
		m.Name = p.utf8(p.u2(at+2), "Illegal constant pool index %d for method name")
		m.Descriptor = p.utf8(p.u2(at+4), "Illegal constant pool index %d for method signature")
		if m.Name == InitializerName { // its other flags are ignored (JVMS 4.6)
			if p.Major >= Java7 && !m.Flags.IsStatic() {
				p.fail("Method <clinit> is not static")
			}
			m.Flags = AccStatic
		}
		at, m.code = p.parseMemberAttributes(&m.Member, at+6)
	}
	return at
}

func (p *parser) parseMemberAttributes(m *Member, at int) (end int, code uint32) {
	m.Attributes = Attributes{p.Class, uint32(at)}
	end, code, synthetic := p.skipAttributes(at)
	m.Flags |= synthetic
	return end, code
}

// skipAttributes passes an attribute table, noting its Code and Synthetic attributes.
func (p *parser) skipAttributes(at int) (end int, code uint32, synthetic Flags) {
	count := p.u2(at)
	at += 2
	for range count {
		p.need(at + attributeHeaderSize)
		switch p.Pool.UTF8(u2(p.Bytes, at)) {
		case "Code":
			code = uint32(at + attributeHeaderSize)
		case "Synthetic":
			synthetic = AccSynthetic
		}
		at += attributeHeaderSize + int(u4(p.Bytes, at+2))
	}
	p.need(at)
	return at, code, synthetic
}
