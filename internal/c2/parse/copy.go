package parse

import (
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
)

func (p *parser) clone(callee *method, original *ir.Value) *ir.Value {
	t := p.TypeOf(original)
	if t.Class == 0 || !t.Class.Get().IsArray() {
		if copied := p.cloneInstance(original); copied != nil {
			return copied
		}
		copied := p.callKnown(callee, []*ir.Value{original})
		copied.Type = t
		return copied
	}
	length, zero := p.Length(original), p.F.Int(0)
	p.checkShort(t.Class, length)
	copied := p.newArray(p.ClassOf(original), length)
	copied.Type = t.Meet(copied.Type)
	p.copyElements(t.Class, original, zero, copied, zero, length)
	return copied
}

// cloneInstance copies a small object field by field, guessing that it is of no subclass. It returns nil for others.
func (p *parser) cloneInstance(original *ir.Value) *ir.Value {
	const mostBytes = 96
	t := p.TypeOf(original)
	if t.Class == 0 || p.Block == nil || !t.Exact && !p.mayGuess(code.TrapReceiverType) {
		return nil
	}
	class := t.Class.Get()
	if class.Flags&(meta.Cloneable|meta.Finalizable|meta.Abstract) != meta.Cloneable || class.Shape != meta.Instance ||
		class.InstanceBytes > mostBytes || !p.VM.DeclaresAllFields(t.Class) || !p.VM.IsInitialised(t.Class) {
		return nil
	}
	p.check(p.hasClass(original, t.Class), code.TrapReceiverType)
	copied := p.newInstance(t.Class)
	for offset := uint32(object.HeaderBytes); offset < class.InstanceBytes; offset++ {
		if f, found := p.VM.FieldAt(t.Class, offset); found {
			access := p.fieldAccess(f)
			access.Ordered = false
			p.Store(access, copied, nil, p.loadField(f, access, original))
		}
	}
	return copied
}

// checkShort leaves a long copy to the interpreter, where it reaches safepoints. That costs little beside the copy.
func (p *parser) checkShort(array meta.ClassID, count *ir.Value) {
	p.check(fold.Is(count, ir.Le, p.F.Int(intrinsic.SliceBytes>>array.Get().ElementShift)), code.TrapExpected)
}

// copyElements moves a few elements one by one, which needs no call and lets a new array stay unallocated.
func (p *parser) copyElements(class meta.ClassID, from, fromIndex, to, toIndex, count *ir.Value) {
	const few = 6
	letter := classfile.Kind(class.Get().ElementKind)
	access := p.ElementAccess(letter)
	if count.Op != ir.Const || uint64(count.Aux) > few {
		v := p.F.NewValue(ir.CopyElements, ir.Void, from, fromIndex, to, toIndex, count)
		v.Access = access
		p.Add(v)
		return
	}
	var elements [few]*ir.Value
	for i := range count.Aux {
		elements[i] = p.Load(access, ir.RangeOf(access.Kind), from, p.WithConst(ir.Add, fromIndex, i))
	}
	for i := range count.Aux {
		p.Store(access, to, p.WithConst(ir.Add, toIndex, i), elements[i])
	}
}

// arrayCopy expands System.arraycopy if it knows the kind of the arrays, and guesses that no element needs a check.
func (p *parser) arrayCopy(from, fromIndex, to, toIndex, count *ir.Value) (expanded bool) {
	class := p.TypeOf(from).Class
	if class == 0 || !class.Get().IsArray() {
		class = p.TypeOf(to).Class
	}
	if class == 0 || !class.Get().IsArray() || p.hasTrapped(code.TrapIntrinsic) {
		return false
	}
	p.NullCheck(from)
	p.NullCheck(to)
	if target := p.TypeOf(to); !target.Exact || !target.Class.Get().IsArray() || !p.TypeOf(from).IsSubtypeOf(target.Class) {
		same := fold.Is(p.ClassOf(from), ir.Eq, p.ClassOf(to))
		if target.Class != 0 && target.Class.Get().Shape == meta.ObjectArray {
			same.Cond = ir.Subtype
		}
		if !p.Holds(same) && !p.mayGuess(code.TrapArrayStore) {
			return false
		}
		p.check(same, code.TrapArrayStore)
	}
	p.check(fold.Is(count, ir.NotLt, p.F.Int(0)), code.TrapIntrinsic)
	for _, side := range [...][2]*ir.Value{{from, fromIndex}, {to, toIndex}} {
		// Neither the difference nor the comparison can overflow, once the count and the index are not negative.
		p.check(fold.Is(side[1], ir.NotLt, p.F.Int(0)), code.TrapIntrinsic)
		p.check(fold.Is(count, ir.Le, p.Binary(ir.Sub, p.Length(side[0]), side[1])), code.TrapIntrinsic)
	}
	p.checkShort(class, count)
	p.copyElements(class, from, fromIndex, to, toIndex, count)
	return true
}
