package parse

import (
	"dewar/internal/bytecode"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/profile"
)

func (p *parser) hasClass(object *ir.Value, class meta.ClassID) fold.Test {
	return fold.Is(p.ClassOf(object), ir.Eq, p.F.Class(class))
}

// seenTypes returns the instruction's type profile.
func (p *parser) seenTypes() profile.Types {
	if !p.UseTypeProfile {
		return profile.Types{}
	}
	return p.profile().Types(p.in.BCI)
}

// guessClass goes on only if an object, which is not null, has just this class. It makes no guess that is sure to fail.
func (p *parser) guessClass(object *ir.Value, class meta.ClassID) {
	if t := p.hasClass(object, class); !p.Holds(t.Not()) {
		p.check(t, code.TrapReceiverType)
	}
}

// guessFromProfile assumes of the operand of a type test what has always been so: not null, and of one class.
func (p *parser) guessFromProfile(ref *ir.Value) {
	seen := p.seenTypes()
	if seen.Total() < matureCount || ref.IsNull() {
		return
	}
	if seen.Null == 0 && p.mayGuess(code.TrapNullCheck) {
		p.NullCheck(ref)
	}
	if p.TypeOf(ref).NonNull && seen.Total() == uint64(seen.Rows[0].Count) && p.mayGuess(code.TrapReceiverType) {
		p.guessClass(ref, seen.Rows[0].Class)
	}
}

// castTarget returns the class of a type test. Without a link, only null goes on, and the result is nil.
func (p *parser) castTarget(ref *ir.Value) *ir.Value {
	if p.link.State == meta.Unlinked {
		p.check(fold.Is(ref, ir.Eq, p.F.Null()), code.TrapUnlinked)
		return nil
	}
	class := p.F.Class(meta.ClassID(p.link.Target))
	if !p.Holds(fold.Is(ref, ir.Castable, class)) {
		p.guessFromProfile(ref)
	}
	return class
}

func (e emitter) CheckCast(ref *ir.Value) *ir.Value {
	class := e.castTarget(ref)
	if class == nil {
		return e.F.Null()
	}
	e.checkOrThrow(fold.Is(ref, ir.Castable, class), &badCast)
	return ref
}

// InstanceOf is not used: the parser keeps the outcomes apart.
func (e emitter) InstanceOf(*ir.Value) *ir.Value { panic(Unsupported("instanceof as a value")) }

func (p *parser) instanceOf(ref *ir.Value) []outcome {
	class := p.castTarget(ref)
	if class == nil {
		return p.finish(nil, p.F.Int(0))
	}
	return p.isInstance(ref, class)
}

func (p *parser) isInstance(ref, class *ir.Value) (outcomes []outcome) {
	const seldomNull = 0.98
	holds := p.probabilityOfTrue()
	null := p.fork(fold.Is(ref, ir.Ne, p.F.Null()), max(holds, seldomNull))
	other := p.fork(fold.Is(p.ClassOf(ref), ir.Subtype, class), holds)
	outcomes = p.finish(outcomes, p.F.Int(1))
	for _, no := range [...]fold.Point{other, null} {
		p.MoveTo(no)
		outcomes = p.finish(outcomes, p.F.Int(0))
	}
	return outcomes
}

// probabilityOfTrue reads the odds of this instruction's boolean from the branch that follows it.
func (p *parser) probabilityOfTrue() float64 {
	next := p.in.Next()
	counts := p.profile().Branch(next)
	total := uint64(counts.Taken) + uint64(counts.NotTaken)
	switch bytecode.Op(p.plan.Code.Bytes[next]) {
	case bytecode.Ifne:
		return share(uint64(counts.Taken), total)
	case bytecode.Ifeq:
		return share(uint64(counts.NotTaken), total)
	}
	return 0.5
}
