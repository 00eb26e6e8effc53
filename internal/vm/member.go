package vm

import (
	"sync/atomic"

	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/ids"
)

// Field is a field of a loaded class.
type Field struct {
	*classfile.Field
	Class *Class
	// Offset is from the start of an instance, or the address of a static field.
	Offset uint32
	Index  int32 // in Class.Fields
}

// Addr returns where the field is in an object, or in no object (zero) if it is static.
func (f *Field) Addr(r object.Ref) mem.Addr { return r.Addr() + mem.Addr(f.Offset) }

// Method is a method of a loaded class.
type Method struct {
	*classfile.Method
	Class *Class
	Meta  *meta.Method
	// Tiers is the Compiler's own record of the method.
	Tiers atomic.Value
	// HasCaught is set when one of the method's exception handlers first runs.
	HasCaught atomic.Bool

	virtualIndex int32 // or -1
	native       Native
	prelude      Prelude
	baseEntry    atomic.Uintptr // zero until prepared
	hasHandlers  bool           // set when prepared
	hasStub      bool
	behindStub   *mem.Addr     // the entry of its bytecode, if the stub has a rare case
	largestFrame atomic.Uint32 // of any code that has been its entry
	hidden       atomic.Uint32 // see IsHidden
	balance      atomic.Uint32 // see isUnbalanced
	frames       atomic.Pointer[flow.Frames]
	lastRebuilt  atomic.Pointer[frameShape]
	kinds        atomic.Pointer[[]byte] // see ArgKinds
	edition      *Class                 // of a successor
	successor    atomic.Pointer[Method]
}

// Three kinds of meta.Method are not among their class's methods, and say so in their Index.
const (
	selectorIndex  = 1 << 31 // stands in an interface table until the first call selects a method
	syntheticIndex = 1 << 30 // in syntheticMethods
	successorIndex = 1 << 29 // in the history of its class
)

var syntheticMethods ids.Table[Method]

// MethodByID returns the method that generated code knows by an id.
func MethodByID(id meta.MethodID) *Method {
	m := id.Get()
	if m.Index&syntheticIndex != 0 {
		return syntheticMethods.At(m.Index &^ syntheticIndex)
	}
	if m.Index&successorIndex != 0 {
		return ClassByID(m.Class).history.Load().successors.At(m.Index &^ successorIndex)
	}
	return &ClassByID(m.Class).Methods[m.Index&^selectorIndex]
}

// signatureKey tells most signatures apart without reading them.
func signatureKey(name, descriptor string) uint32 {
	if name == "" {
		return 0
	}
	return uint32(len(name))&0xff | uint32(len(descriptor))&0xff<<8 | uint32(name[len(name)-1])<<16 | uint32(name[len(name)/2])<<24
}

func (m *Method) sameSignature(other *Method) bool {
	return m.Name == other.Name && m.Descriptor == other.Descriptor
}

// ID is how generated code knows the method.
func (m *Method) ID() meta.MethodID { return m.Meta.ID() }

// IsConstructor reports whether m is an instance initialisation method.
func (m *Method) IsConstructor() bool { return m.Name == classfile.ConstructorName }

// lockFor returns what a call of a synchronized method locks.
func (m *Method) lockFor(args []Value) object.Handle {
	if m.Flags.IsStatic() {
		return m.Class.Mirror()
	}
	return args[0].Handle()
}

// IsHidden reports whether stack traces leave the method out.
func (m *Method) IsHidden() bool {
	const unknown, shown, hidden = 0, 1, 2
	if m.hidden.Load() == unknown {
		answer := uint32(shown)
		if m.Class.IsHidden() || m.IsHandleIntrinsic() || m.HasVMAnnotation(classfile.Hidden) {
			answer = hidden
		}
		m.hidden.Store(answer)
	}
	return m.hidden.Load() == hidden
}

// HasVMAnnotation is HasAnnotation for annotations that count only in the JDK's own classes.
func (m *Method) HasVMAnnotation(descriptor string) bool {
	return m.Meta.Index&syntheticIndex == 0 && m.Class.Loader.IsPrivileged() && m.HasAnnotation(descriptor)
}

// String spells the method as error messages do: "void a.B.m(int)".
func (m *Method) String() string { return classfile.SourceMethod(m.Class.Name, m.Name, m.Descriptor) }

// Frames returns the dataflow of a method that has code.
func (m *Method) Frames() *flow.Frames {
	frames := m.frames.Load()
	if frames == nil {
		frames = flow.NewFrames(m.Method)
		m.frames.Store(frames)
	}
	return frames
}

func (m *Method) isDispatched() bool { return isDispatched(m.Method) }

func isDispatched(m *classfile.Method) bool {
	return !m.Flags.Has(classfile.AccStatic|classfile.AccPrivate) && m.Name[0] != '<'
}

func (m *Method) isPackagePrivate() bool {
	return !m.Flags.Has(classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate)
}

// newMetaMethods allocates methods whose first call comes to the runtime.
func (c *Class) newMetaMethods(count int) []meta.Method {
	methods := allocateMeta[meta.Method](c, count)
	for i := range methods {
		methods[i].Entry = firstCallStub
	}
	return methods
}

// describe fills in what callers need before the method is prepared.
func (m *Method) describe(to *meta.Method, index uint32) {
	to.Class, to.Index = m.Class.ID(), index
	slots, result := classfile.SlotsAndResult(m.Descriptor)
	if m.Flags.IsStatic() {
		to.Flags |= meta.Static
	} else {
		slots++
	}
	to.ArgSlots, to.Result = uint16(slots), uint8(result)
	if m.Flags.IsSynchronized() && m.Name != classfile.InitializerName {
		to.Flags |= meta.Synchronized
	}
}

// String spells the field as error messages do: "a.B.size".
func (f *Field) String() string { return f.Class.String() + "." + f.Name }

// IsTrustedFinal reports whether not even reflection may change the field.
func (f *Field) IsTrustedFinal() bool {
	c := f.Class
	return f.Flags.IsFinal() && (f.Flags.IsStatic() || c.IsHidden() || c.IsRecord())
}

// IsRecord is Class.isRecord. Extending Record is not enough.
func (c *Class) IsRecord() bool {
	return c.File != nil && c.Flags.IsFinal() && c.Super != nil && c.Super.Name == "java/lang/Record" && c.File.Attribute("Record") != nil
}
