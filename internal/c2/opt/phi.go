package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// replaceTrivialPhi replaces a phi that has one operand besides itself, and reports whether it did.
func replaceTrivialPhi(phi *ir.Value) bool {
	phi.ResolveArgs()
	var only *ir.Value
	for _, arg := range phi.Args {
		if arg != phi && only != nil && arg != only {
			return false
		} else if arg != phi {
			only = arg
		}
	}
	phi.ReplaceWith(only)
	return true
}

// mergeEqualPhis is quadratic, so it leaves a block with very many alone.
func mergeEqualPhis(b *ir.Block) {
	const mostPhis = 32
	if len(b.Phis) > mostPhis {
		return
	}
	for i, phi := range b.Phis {
		if at := slices.IndexFunc(b.Phis[:i], func(other *ir.Value) bool { return slices.Equal(other.Args, phi.Args) }); at >= 0 {
			phi.ReplaceWith(b.Phis[at])
		}
	}
	b.Phis = slices.DeleteFunc(b.Phis, (*ir.Value).IsReplaced)
}

// prunePhis leaves its replacements waiting.
func prunePhis(f *ir.Func) {
	for again := true; again; {
		again = false
		for _, b := range f.Blocks {
			before := len(b.Phis)
			b.Phis = slices.DeleteFunc(b.Phis, replaceTrivialPhi)
			again = again || len(b.Phis) < before && len(f.Loops) > 0
		}
	}
}

// neverWraps reports whether the last walk found that an addition cannot overflow.
func neverWraps(add *ir.Value) bool { return add.Type != ir.AnyOf(add.Kind) }

// typeLoopPhi joins the types of all that can flow into a phi of a loop header, through other phis of the loop too.
// A counter that only moves one way, and does not wrap, stays on that side of its first value.
func (s *simplifier) typeLoopPhi(phi *ir.Value) {
	const widestWeb = 16
	loop, first := phi.Block.Loop, phi.Args[0]
	web, sources := append(make([]*ir.Value, 0, widestWeb), phi), make([]*ir.Value, 0, widestWeb)
	for i := 0; i < len(web); i++ {
		for j, arg := range web[i].Args {
			switch arg = arg.Resolve(); {
			case i == 0 && j == 0, slices.Contains(web, arg):
			case arg.Op == ir.Phi && loop.Contains(arg.Block) && len(web) < widestWeb:
				web = append(web, arg)
			default:
				sources = append(sources, arg)
			}
		}
	}
	joined, isFirst := s.TypeOf(first), first.IsNull()
	rises, falls := true, true
	for _, source := range sources {
		t, step := source.Type, int64(0)
		if source.Op == ir.Add && neverWraps(source) && slices.Contains(web, source.Args[0].Resolve()) {
			step = source.StepFrom(source.Args[0].Resolve())
		}
		rises, falls = rises && step > 0, falls && step < 0
		switch {
		case source.IsNull():
			joined.NonNull = false
		case isFirst:
			joined, joined.NonNull, isFirst = t, false, false
		default:
			joined = joined.Join(t)
		}
	}
	if phi.Kind != ir.Int && phi.Kind != ir.Long {
		rises, falls = false, false
	}
	if rises {
		joined.Min = s.TypeOf(first).Min
	} else if falls {
		joined.Max = s.TypeOf(first).Max
	}
	phi.Type = phi.Type.Meet(joined)
	if rises {
		s.Assume(fold.Is(phi, ir.NotLt, first))
	} else if falls {
		s.Assume(fold.Is(phi, ir.Le, first))
	}
}

// shortTrips bounds a loop that need not poll, because it ends soon enough.
const shortTrips = 1000

// isShort reports whether a loop with no loop or bulk operation inside it has a counter with few values.
func isShort(l *ir.Loop) bool {
	hasFewValues := func(phi *ir.Value) bool {
		return phi.Kind == ir.Int && phi.IsCounter() && neverWraps(phi.Args[1].Resolve()) && phi.Type.Max-phi.Type.Min <= shortTrips
	}
	isBulk := func(v *ir.Value) bool {
		return v.Op == ir.CopyElements || v.Op == ir.FillElements || v.Op == ir.VectorLoop
	}
	takesLong := func(b *ir.Block) bool { return b.Loop != l || slices.ContainsFunc(b.Values, isBulk) }
	return slices.ContainsFunc(l.Header.Phis, hasFewValues) && !slices.ContainsFunc(l.Blocks, takesLong)
}
