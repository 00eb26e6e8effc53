package classfile

// Flags are the access flags of a class, field or method. Parse drops bits that have no meaning.
type Flags uint16

// Access flags (JVMS tables 4.1-B, 4.5-A and 4.6-A).
const (
	AccPublic       Flags = 0x0001
	AccPrivate      Flags = 0x0002
	AccProtected    Flags = 0x0004
	AccStatic       Flags = 0x0008
	AccFinal        Flags = 0x0010
	AccSuper        Flags = 0x0020
	AccSynchronized Flags = 0x0020
	AccVolatile     Flags = 0x0040
	AccBridge       Flags = 0x0040
	AccTransient    Flags = 0x0080
	AccVarargs      Flags = 0x0080
	AccNative       Flags = 0x0100
	AccInterface    Flags = 0x0200
	AccAbstract     Flags = 0x0400
	AccStrict       Flags = 0x0800
	AccSynthetic    Flags = 0x1000
	AccAnnotation   Flags = 0x2000
	AccEnum         Flags = 0x4000
	AccModule       Flags = 0x8000

	visibilityFlags = AccPublic | AccPrivate | AccProtected
	classFlags      = AccPublic | AccFinal | AccSuper | AccInterface | AccAbstract | AccSynthetic | AccAnnotation | AccEnum
	innerClassFlags = classFlags | AccPrivate | AccProtected | AccStatic
	fieldFlags      = visibilityFlags | AccStatic | AccFinal | AccVolatile | AccTransient | AccSynthetic | AccEnum
	methodFlags     = visibilityFlags | AccStatic | AccFinal | AccSynchronized | AccBridge | AccVarargs |
		AccNative | AccAbstract | AccStrict | AccSynthetic
)

// Has reports whether any flag of mask is set.
func (f Flags) Has(mask Flags) bool { return f&mask != 0 }

func (f Flags) IsPublic() bool       { return f.Has(AccPublic) }
func (f Flags) IsPrivate() bool      { return f.Has(AccPrivate) }
func (f Flags) IsProtected() bool    { return f.Has(AccProtected) }
func (f Flags) IsStatic() bool       { return f.Has(AccStatic) }
func (f Flags) IsFinal() bool        { return f.Has(AccFinal) }
func (f Flags) IsSynchronized() bool { return f.Has(AccSynchronized) }
func (f Flags) IsVolatile() bool     { return f.Has(AccVolatile) }
func (f Flags) IsNative() bool       { return f.Has(AccNative) }
func (f Flags) IsInterface() bool    { return f.Has(AccInterface) }
func (f Flags) IsAbstract() bool     { return f.Has(AccAbstract) }

// classFlagsOf keeps the flags in mask. Compilers before Java 6 did not always mark interfaces abstract.
func classFlagsOf(raw uint16, mask Flags, major uint16) Flags {
	if major >= Java9 {
		mask |= AccModule
	}
	f := Flags(raw) & mask
	if f.IsInterface() && major < Java6 {
		f |= AccAbstract
	}
	return f
}
