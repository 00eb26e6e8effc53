package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// A load that moves out of a loop is made even if the loop would not have made it, so it must be safe before the loop:
// see isSafeLoad. The graph does not say which test a load relies on, so noteTest collects all that it might.
//
// A guard that moves out of a loop becomes a guess: it may fail where the loop would never have reached it. It traps to
// the state before the loop, and the next compilation then leaves that loop's guards alone.

// surveyLoops finds what each loop writes, and which of its blocks run on every trip.
func (s *simplifier) surveyLoops() {
	if len(s.F.Loops) == 0 {
		return
	}
	s.everyRun, s.written = make([]bool, len(s.F.Blocks)), writtenInLoops(s.F, (*ir.Value).Written)
	for _, l := range s.F.Loops {
		for b := l.LastOnEveryTrip(); l.Contains(b); b = b.Idom {
			s.everyRun[b.ID] = s.everyRun[b.ID] || b.Loop == l
		}
	}
}

// writtenInLoops returns, by the ID of each loop's header, the union of what its values write.
func writtenInLoops(f *ir.Func, writes func(*ir.Value) ir.AliasSet) []ir.AliasSet {
	written := make([]ir.AliasSet, len(f.Blocks))
	for _, b := range f.Blocks {
		if b.Loop != nil {
			for _, v := range b.Values {
				written[b.Loop.Header.ID] |= writes(v)
			}
		}
	}
	for _, l := range slices.Backward(f.Loops) {
		if l.Parent != nil {
			written[l.Parent.Header.ID] |= written[l.Header.ID]
		}
	}
	return written
}

// noteTest records that a canonical test here may be what makes an access safe.
func (s *simplifier) noteTest(t fold.Test) {
	if s.Block == nil || len(s.F.Loops) == 0 || t.Y.IsNull() {
		return
	}
	for _, v := range [...]*ir.Value{t.X, t.Y} {
		for v.Op == ir.Load && v.Kind == ir.Meta { // an object's class, or an entry of its virtual table
			v = v.Args[0]
		}
		if v.Kind == ir.Ref {
			s.lastTested[v] = max(s.lastTested[v], s.Block.ID)
			s.equated[v] = s.equated[v] || t.Cond <= ir.Ne && !t.Y.Op.IsConstant()
		} else if v.Kind == ir.Meta && (v.Op == ir.Phi || v.Op == ir.Select) { // as at the exits of a loop that was copied
			s.lastTestedJoin = max(s.lastTestedJoin, s.Block.ID)
		}
		if v.Kind == ir.Ref || v.Kind == ir.Meta {
			s.lastTestedAny = max(s.lastTestedAny, s.Block.ID)
		}
	}
}

// place adds a value here, or before as many loops as it can leave.
func (s *simplifier) place(v *ir.Value) *ir.Value {
	loop := s.Block.Loop
	if v.Op == ir.Guard && loop != nil && (s.Holds(fold.TestOf(v)) || s.RangeChecks && s.checkRangeBefore(loop, v)) {
		return v
	}
	var placed *ir.Value
	if loop != nil && s.Hoist && s.isInvariant(v, loop) {
		s.before(loop, func() {
			if s.isSafeHere(v, loop) {
				if v.Op == ir.Guard {
					v.State, v.Reason = entryOf(loop).State, code.TrapLoopPredicate
				}
				placed = s.place(v)
			}
		})
	}
	if placed != nil {
		return placed
	}
	if placed = s.Add(v); v.Op == ir.Guard {
		s.noteTest(fold.TestOf(v))
	}
	return placed
}

// before runs build at the end of a loop's preheader. It must not end that block.
func (s *simplifier) before(loop *ir.Loop, build func()) {
	here, end := s.Here(), &s.ends[loop.Preheader().ID]
	s.MoveTo(*end)
	build()
	*end = s.Here()
	s.MoveTo(here)
}

// entryOf returns a loop's LoopEntry if guards may move there, and otherwise nil.
func entryOf(loop *ir.Loop) *ir.Value {
	for _, v := range slices.Backward(loop.Preheader().Values) {
		if v.Op == ir.LoopEntry && v.Reason == code.TrapLoopPredicate {
			return v
		} else if v.Op == ir.LoopEntry {
			break
		}
	}
	return nil
}

// mayGuessBefore reports whether a guard here may become one before the loop, and if the loop has trips enough to gain.
func (s *simplifier) mayGuessBefore(loop *ir.Loop, guard *ir.Value, trips float64) bool {
	return s.everyRun[s.Block.ID] && guard.Reason.IsGuess() && s.Block.Freq >= trips*loop.Preheader().Freq && entryOf(loop) != nil
}

func (s *simplifier) isInvariant(v *ir.Value, loop *ir.Loop) bool {
	const worthMoving = 1.5
	if variesIn(loop, v) {
		return false
	}
	switch {
	case v.Op == ir.Guard:
		return s.mayGuessBefore(loop, v, worthMoving)
	case v.Op == ir.Load && (v.Access.Ordered || v.Access.Alias.Set()&s.written[loop.Header.ID] != 0):
		return false
	}
	for v.Op.IsPure() && !v.Op.Has(ir.Checked) && loop.Parent != nil && !variesIn(loop.Parent, v) &&
		loop.Preheader().Freq >= worthMoving*loop.Parent.Preheader().Freq {
		loop = loop.Parent // it will move on, so what counts is where it ends up
	}
	return (v.Op == ir.Load || v.Op.IsPure()) && s.Block.Freq >= worthMoving*loop.Preheader().Freq
}

func variesIn(loop *ir.Loop, v *ir.Value) bool {
	return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return loop.Contains(arg.Block) })
}

// isSafeHere reports whether a value of a loop can be computed here, in its preheader.
func (s *simplifier) isSafeHere(v *ir.Value, loop *ir.Loop) bool {
	switch {
	case v.Op == ir.Guard:
		t := fold.TestOf(v)
		return (t.Cond != ir.Storable || s.isSafeBase(t.X, loop, isArray)) && !s.Holds(t.Not())
	case v.Op == ir.Load:
		return s.isSafeLoad(v, loop)
	case v.Op.Has(ir.Checked) && !v.Kind.IsFloat():
		return s.Holds(fold.Is(v.Args[1], ir.Ne, s.F.Const(v.Kind, 0)))
	}
	return true
}

// isSafeBase reports whether an object is not null here, and has the type that its use in the loop relies on.
// Where its type does not prove that, as for the locals of on-stack replacement, the verifier vouches for it, unless
// the loop has a test that may bear on it. Only a parameter's tests are easy to tell from the others.
func (s *simplifier) isSafeBase(base *ir.Value, loop *ir.Loop, proves func(ir.Type) bool) bool {
	t, lastTest := s.TypeOf(base), s.lastTestedAny
	if base.Op == ir.Param && !s.equated[base] {
		lastTest = max(s.lastTested[base], s.lastTestedJoin)
	}
	return t.NonNull && (proves(t) || lastTest < loop.Header.ID)
}

func isArray(t ir.Type) bool { return t.Class != 0 && t.Class.Get().IsArray() }

// provesSafe reports whether objects of a type have what a load reads, and give it the type that it claims.
func (s *simplifier) provesSafe(base ir.Type, load *ir.Value) bool {
	switch {
	case load.Access.Holder != 0:
		return base.IsSubtypeOf(load.Access.Holder)
	case load.Kind == ir.Ref:
		element := s.ElementType(base)
		return isArray(base) && base.Class.Get().Shape == meta.ObjectArray && element.Meet(load.Type) == element
	}
	return isArray(base)
}

func (s *simplifier) isSafeLoad(v *ir.Value, loop *ir.Loop) bool {
	base, access := v.Args[0], v.Access
	switch {
	case access.Alias.IsWide():
		return false
	case base.Op == ir.ConstStatic || base.Op == ir.Thread:
		return true
	case base.Kind == ir.Meta: // a virtual table may be shorter
		return access.Offset < int32(meta.VirtualTableOffset)
	case fold.IsClassLoad(v):
		return s.TypeOf(base).NonNull
	case !s.isSafeBase(base, loop, func(t ir.Type) bool { return s.provesSafe(t, v) }):
		return false
	case access.Holder != 0 || fold.IsLengthLoad(v):
		return true
	}
	element, index := s.ElementAccess(access.Kind), v.Index()
	if index == nil && access.Alias == element.Alias && access.Offset >= element.Offset {
		index, access = s.F.Int(int(access.Offset-element.Offset+1<<element.Shift-1)>>element.Shift), element
	}
	return access == element && index.Kind == ir.Int && s.Holds(fold.Is(index, ir.Below, s.Length(base)))
}
