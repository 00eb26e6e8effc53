package parse

import (
	"cmp"

	"dewar/internal/bytecode"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// emitter is the parser as package semantics wants it.
type emitter struct{ *parser }

func (e emitter) Constant(k classfile.Kind, bits int64) *ir.Value {
	return e.F.Const(ir.KindOf(k), bits)
}

func (e emitter) Unary(op bytecode.Op, v *ir.Value) *ir.Value { return e.Arithmetic(op, v) }

func (e emitter) Binary(op bytecode.Op, left, right *ir.Value) *ir.Value {
	return e.Arithmetic(op, left, right)
}

func (e emitter) NullCheck(ref *ir.Value) {
	e.checkOrThrow(fold.Is(ref, ir.Ne, e.F.Null()), &nullPointer)
}

// NullCheck is for guesses and intrinsics, which do not throw at this instruction.
func (p *parser) NullCheck(ref *ir.Value) {
	p.check(fold.Is(ref, ir.Ne, p.F.Null()), code.TrapNullCheck)
}

func (e emitter) ZeroCheck(_ classfile.Kind, divisor *ir.Value) {
	e.checkOrThrow(fold.Is(divisor, ir.Ne, e.F.Const(divisor.Kind, 0)), &zeroDivisor)
}

func (e emitter) BoundsCheck(array, index *ir.Value) {
	e.checkOrThrow(fold.Is(index, ir.Below, e.Length(array)), &badIndex)
}

// StoreCheck guesses that an array has just the class that it is declared with, which mostly settles the matter.
func (e emitter) StoreCheck(array, value *ir.Value) {
	storable := fold.Is(array, ir.Storable, value)
	if t := e.TypeOf(array); !t.Exact && !e.Holds(storable) && e.mayGuess(code.TrapReceiverType) {
		if class := cmp.Or(t.Claimed, t.Class, e.ObjectArray()); class != 0 {
			e.guessClass(array, class)
		}
	}
	e.check(storable, code.TrapArrayStore)
}

func (e emitter) ArrayLength(array *ir.Value) *ir.Value { return e.Length(array) }

// element describes an access by an array instruction, which shows what kind of array it has.
func (e emitter) element(k classfile.Kind, array *ir.Value) ir.Access {
	if k != classfile.Reference && k != classfile.Byte && e.TypeOf(array).Class == 0 {
		e.Learn(array, e.InstancesOf(e.primitiveArray(k)))
	}
	return e.ElementAccess(k)
}

func (p *parser) primitiveArray(k classfile.Kind) meta.ClassID {
	return p.VM.FindClass(0, "["+string(rune(k)))
}

func (e emitter) LoadElement(k classfile.Kind, array, index *ir.Value) *ir.Value {
	return e.Load(e.element(k, array), ir.RangeOf(k), array, index)
}

func (e emitter) StoreElement(k classfile.Kind, array, index, value *ir.Value) {
	e.checkpoint(value)
	e.Store(e.element(k, array), array, index, value)
}

func (e emitter) FitByte(array, value *ir.Value) *ir.Value {
	isBoolean := fold.Is(e.ClassOf(array), ir.Eq, e.F.Class(e.primitiveArray(classfile.Boolean)))
	return e.Select(isBoolean, e.WithConst(ir.And, value, 1), value)
}

// fieldAccess describes an instance field.
func (p *parser) fieldAccess(f query.Field) ir.Access {
	access := ir.Access{Offset: int32(f.Offset), Holder: f.Holder, Kind: classfile.KindOf(f.Descriptor), Ordered: f.Flags.IsVolatile()}
	if !f.Trusted {
		access.Alias = p.F.AliasOf(uint32(f.Holder), f.Offset)
	}
	return access
}

// loadField adds a load of an instance field.
func (p *parser) loadField(f query.Field, access ir.Access, object *ir.Value) *ir.Value {
	if f.Trusted && p.isConstructing(f.Holder) {
		access.Ordered, access.Alone = true, true
	}
	return p.Load(access, p.Declared(f.Holder, f.Descriptor), object, nil)
}

func (e emitter) LoadField(_ classfile.Kind, object *ir.Value) *ir.Value {
	f := e.VM.Field(e.Method, e.in.BCI)
	return e.loadField(f, e.fieldAccess(f), object)
}

func (e emitter) StoreField(_ classfile.Kind, object, value *ir.Value) {
	f := e.VM.Field(e.Method, e.in.BCI)
	access := e.fieldAccess(f)
	if f.Trusted && e.assignsAgain() {
		access.Ordered, access.Alone = true, true
	}
	e.storeField(access, object, value)
}

func (e emitter) storeField(access ir.Access, base, value *ir.Value) {
	e.checkpoint(value)
	if e.Store(access, base, nil, value); access.Ordered && !access.Alone {
		e.Emit(ir.Fence, ir.Void)
	}
}

func (e emitter) static(k classfile.Kind) (ir.Access, *ir.Value) {
	access := ir.Access{Kind: k, Alias: e.StaticAlias(k, e.link.Target), Ordered: e.link.Mode == meta.Volatile}
	return access, e.F.Constant(ir.ConstStatic, ir.Meta, int64(e.link.Target))
}

func (e emitter) LoadStatic(k classfile.Kind) *ir.Value {
	f := e.VM.Field(e.Method, e.in.BCI)
	if e.link.State == meta.Ready {
		if constant := e.ConstantField(f, func() int64 { return e.VM.ReadStatic(f) }); constant != nil {
			return constant
		}
	}
	access, base := e.static(k)
	return e.Load(access, e.Declared(f.Holder, f.Descriptor), base, nil)
}

func (e emitter) StoreStatic(k classfile.Kind, value *ir.Value) {
	access, base := e.static(k)
	e.storeField(access, base, value)
}

func (p *parser) allocate(op ir.Op, aux int64, class *ir.Value, lengths ...*ir.Value) *ir.Value {
	v := p.F.NewValue(op, ir.Ref, append([]*ir.Value{class}, lengths...)...)
	v.Aux, v.State, v.Type = aux, p.before(), ir.Type{Class: class.Class(), Exact: class.Class() != 0, NonNull: true}
	return p.Add(v)
}

func (p *parser) newInstance(class meta.ClassID) *ir.Value {
	return p.allocate(ir.New, int64(class.Get().InstanceBytes), p.F.Class(class))
}

// newArray leaves a negative length to the allocation, which throws.
func (p *parser) newArray(class, length *ir.Value) *ir.Value {
	shift := int64(-1)
	if class.Class() != 0 {
		shift = int64(class.Class().Get().ElementShift)
	}
	return p.allocate(ir.NewArray, shift, class, length)
}

func (e emitter) NewInstance() *ir.Value { return e.newInstance(meta.ClassID(e.link.Target)) }

func (e emitter) NewArray(element classfile.Kind, length *ir.Value) *ir.Value {
	class := meta.ClassID(e.link.Target)
	if element != classfile.Reference {
		class = e.primitiveArray(element)
	}
	return e.newArray(e.F.Class(class), length)
}

func (e emitter) MonitorEnter(object *ir.Value) { e.stop(ir.MonitorEnter, e.after(), object) }

func (e emitter) MonitorExit(object *ir.Value) { e.stop(ir.MonitorExit, e.after(), object) }
