package parse

import (
	"math"
	"strings"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
)

// expand builds what a call of an intrinsic does, or reports that it has built nothing that matters.
func (p *parser) expand(callee *method, args []*ir.Value) (outcomes []outcome, expanded bool) {
	var result *ir.Value
	switch in := callee.Intrinsic; {
	case in.Op == intrinsic.None:
		return nil, false
	case in.Op == intrinsic.InvokeBasic || in.Op.IsLinkTo():
		return p.callHandle(in.Op, args)
	case in.Op == intrinsic.ObjectInit:
		return p.initialiseObject(args[0]), true
	case in.Op == intrinsic.HashCode || in.Op == intrinsic.IdentityHash:
		return p.identityHash(callee, args), true
	case in.Op == intrinsic.IsInstance:
		return p.isInstance(args[1], p.MirroredClass(args[0])), true
	case in.Op == intrinsic.IsAssignableFrom:
		return p.isAssignable(args[0], args[1]), true
	case in.Op == intrinsic.ProfileBoolean:
		return p.profiledBoolean(args[0], args[1]), true
	case in.Op.IsUnsafeAccess():
		if expanded = p.ruleOutClassBase(args[1], args[2]); expanded {
			result = p.unsafeAccess(in, args[1], args[2], args[3:])
		}
	case in.Op.IsPure():
		result, expanded = p.arithmetic(in, args), true
	case in.Op >= intrinsic.AddExact && in.Op <= intrinsic.CheckIndex:
		result = p.checkedArithmetic(in.Op, args[0], args[1])
		expanded = result != nil
	case in.Op == intrinsic.Round:
		result, expanded = p.round(args[0]), true
	case in.Op == intrinsic.Signum:
		result, expanded = p.signum(args[0]), true
	case in.Op == intrinsic.Elementary:
		if expanded = callee.Name == "pow" && args[1].IsConst(int64(math.Float64bits(2))); expanded {
			result = p.Binary(ir.Mul, args[0], args[0]) // as the stub does
		}
	case in.Op == intrinsic.CallerClass:
		result = p.callerClass()
		expanded = result != nil
	case in.Op == intrinsic.ArrayCopy:
		expanded = p.arrayCopy(args[0], args[1], args[2], args[3], args[4])
	case in.Op == intrinsic.Fence || in.Op >= intrinsic.CurrentThread:
		result, expanded = p.threadOperation(callee, args)
	default:
		result, expanded = p.objectOperation(callee, args)
	}
	if !expanded && p.Block != nil { // a check that is sure to fail leaves no call to make
		return nil, false
	}
	return p.finish(nil, result), true
}

// callerClass is nil unless the present method is inlined, in a caller that is surely no part of reflection.
func (p *parser) callerClass() *ir.Value {
	c := p.caller
	if c == nil || c.IsLambdaForm || strings.HasPrefix(c.ClassName, "java/lang/reflect/") || strings.HasPrefix(c.ClassName, "jdk/internal/reflect/") {
		return nil
	}
	return p.MirrorOf(p.F.Class(c.Class))
}

// callHandle follows a constant method handle or MemberName to the method that it calls.
func (p *parser) callHandle(op intrinsic.Op, args []*ir.Value) (outcomes []outcome, expanded bool) {
	if handle := args[0]; op == intrinsic.InvokeBasic && handle.Op == ir.ConstObject {
		if entry := p.VM.HandleEntry(query.Object(handle.Aux)); entry != 0 {
			return p.callMethod(entry, args), true
		}
	}
	if member := args[len(args)-1]; op.IsLinkTo() && member.Op == ir.ConstObject {
		if link := p.VM.MemberLink(query.Object(member.Aux), op); link.State == meta.Ready {
			return p.callLink(link, args[:len(args)-1]), true
		}
	}
	return nil, false
}

// profiledBoolean is the test of a guardWithTest handle, which keeps counts of its own. The interpreter counts the
// outcome that causes a trap, so the same guess is never made twice.
func (p *parser) profiledBoolean(value, counts *ir.Value) []outcome {
	if counts.Op != ir.ConstObject || value.Op == ir.Const {
		return p.finish(nil, value)
	}
	seen, isTrue := p.VM.Counts(query.Object(counts.Aux)), fold.Is(value, ir.Ne, p.F.Int(0))
	switch {
	case seen[0] == 0 && seen[1] != 0:
		p.Guard(isTrue, code.TrapUntakenBranch, p.before())
		return p.finish(nil, p.F.Int(1))
	case seen[1] == 0 && seen[0] != 0:
		p.Guard(isTrue.Not(), code.TrapUntakenBranch, p.before())
		return p.finish(nil, p.F.Int(0))
	}
	no := p.fork(isTrue, share(uint64(seen[1]), uint64(seen[0])+uint64(seen[1])))
	outcomes := p.finish(nil, p.F.Int(1))
	p.MoveTo(no)
	return p.finish(outcomes, p.F.Int(0))
}

var pureOps = [intrinsic.OpCount]ir.Op{
	intrinsic.Sqrt: ir.Sqrt, intrinsic.Abs: ir.Abs, intrinsic.Min: ir.Min, intrinsic.Max: ir.Max,
	intrinsic.Floor: ir.Floor, intrinsic.Ceil: ir.Ceil, intrinsic.Rint: ir.Rint, intrinsic.Fma: ir.Fma,
	intrinsic.MultiplyHigh: ir.MulHigh, intrinsic.UnsignedMultiplyHigh: ir.UnsignedMulHigh,
	intrinsic.ToRawBits: ir.Reinterpret, intrinsic.FromBits: ir.Reinterpret,
	intrinsic.ToHalf: ir.ToHalf, intrinsic.FromHalf: ir.FromHalf,
	intrinsic.BitCount: ir.BitCount, intrinsic.LeadingZeros: ir.LeadingZeros, intrinsic.TrailingZeros: ir.TrailingZeros,
	intrinsic.ReverseBytes: ir.ReverseBytes, intrinsic.CompressBits: ir.CompressBits, intrinsic.ExpandBits: ir.ExpandBits,
}

func (p *parser) arithmetic(in intrinsic.Intrinsic, args []*ir.Value) *ir.Value {
	x, y, kind := args[0], args[len(args)-1], ir.KindOf(in.Kind)
	switch op := in.Op; {
	case op == intrinsic.CompareUnsigned:
		return p.Select(fold.Is(x, ir.Below, y), p.F.Int(-1), p.Bool(fold.Is(x, ir.Ne, y)))
	case op == intrinsic.ToRawBits:
		kind = bitsKind(kind)
	case op >= intrinsic.BitCount && op <= intrinsic.TrailingZeros, op == intrinsic.ToHalf:
		kind = ir.Int
	case op == intrinsic.ReverseBytes && (in.Kind == classfile.Char || in.Kind == classfile.Short):
		return p.Narrow(in.Kind, p.WithConst(ir.Shr, p.Emit(ir.ReverseBytes, ir.Int, x), 16))
	case kind.IsFloat():
	case op == intrinsic.Abs:
		return p.Select(fold.Is(x, ir.Lt, p.F.Const(kind, 0)), p.Emit(ir.Neg, kind, x), x)
	case op == intrinsic.Min:
		return p.Select(fold.Is(x, ir.Le, y), x, y)
	case op == intrinsic.Max:
		return p.Select(fold.Is(x, ir.NotLt, y), x, y)
	}
	return p.Emit(pureOps[in.Op], kind, args...)
}

// bitsKind is the integer kind of the same size as a floating-point one.
func bitsKind(kind ir.Kind) ir.Kind { return kind - (ir.Float - ir.Int) }

// round adds one to the floor if the fraction is a half or more. The fraction is inexact only between -0.5 and 0, where it
// stays at least a half. It is zero or NaN wherever the conversion saturates.
func (p *parser) round(x *ir.Value) *ir.Value {
	kind, floor := bitsKind(x.Kind), p.Emit(ir.Floor, x.Kind, x)
	isUp := fold.Is(p.F.Const(x.Kind, ir.BitsOf(x.Kind, 0.5)), ir.Le, p.Binary(ir.Sub, x, floor))
	return p.Binary(ir.Add, p.Emit(ir.Convert, kind, floor), p.Select(isUp, p.F.Const(kind, 1), p.F.Const(kind, 0)))
}

// signum leaves zeros and NaN as they are.
func (p *parser) signum(x *ir.Value) *ir.Value {
	kind := bitsKind(x.Kind)
	bits := p.Emit(ir.Reinterpret, kind, x)
	unit := p.WithConst(ir.Or, p.WithConst(ir.And, bits, ir.AnyOf(kind).Min), ir.BitsOf(x.Kind, 1))
	hasSize := fold.Is(p.F.Const(x.Kind, 0), ir.Lt, p.Emit(ir.Abs, x.Kind, x))
	return p.Emit(ir.Reinterpret, x.Kind, p.Select(hasSize, unit, bits))
}

// checkedArithmetic returns nil where the rare case has come up.
func (p *parser) checkedArithmetic(op intrinsic.Op, x, y *ir.Value) *ir.Value {
	if p.hasTrapped(code.TrapIntrinsic) {
		return nil
	}
	zero := p.F.Const(x.Kind, 0)
	provided := func(t fold.Test, op ir.Op) *ir.Value {
		p.check(t, code.TrapIntrinsic)
		return p.Binary(op, x, y)
	}
	switch op {
	case intrinsic.AddExact:
		return provided(fold.Is(x, ir.AddFits, y), ir.Add)
	case intrinsic.SubtractExact:
		return provided(fold.Is(x, ir.SubFits, y), ir.Sub)
	case intrinsic.MultiplyExact:
		return provided(fold.Is(x, ir.MulFits, y), ir.Mul)
	case intrinsic.DivideUnsigned:
		return provided(fold.Is(y, ir.Ne, zero), ir.UnsignedDiv)
	case intrinsic.RemainderUnsigned:
		return provided(fold.Is(y, ir.Ne, zero), ir.UnsignedRem)
	}
	p.check(fold.Is(y, ir.NotLt, zero), code.TrapIntrinsic)
	p.check(fold.Is(x, ir.Below, y), code.TrapIntrinsic)
	return x
}
