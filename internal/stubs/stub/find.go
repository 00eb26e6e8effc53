package stub

import (
	x "dewar/internal/asm/amd64"
)

// Searches read whole vectors, up to 32 bytes past the end of an array, and ignore what they find there.
// The collector keeps that much memory readable after every object.

// Hits has a bit for each byte of the vector at offset rax, set where a search has found something.
const Hits = x.R14

// Find leaves in rax the offset of the first hit, or jumps to none if there is no hit below limit.
// probe computes the hits.
func (a *Assembler) Find(limit x.Operand, none x.Label, probe func()) {
	hit := a.NewLabel()
	a.Clear(x.RAX)
	next := a.Here()
	probe()
	a.Test(x.W32, Hits, Hits)
	a.JccShort(x.NotZero, hit)
	a.Add(x.W64, x.RAX, x.Imm(VectorBytes))
	a.Branch(x.W64, x.RAX, x.Below, limit, next)
	a.Bind(hit)
	a.Vzeroupper()
	a.Tzcnt(x.W32, Hits, Hits)
	a.Add(x.W64, x.RAX, Hits)
	a.Branch(x.W64, x.RAX, x.AboveEqual, limit, none)
}

// Probed is the memory that a probe looks at.
func Probed(start x.Reg) x.Operand { return x.Indexed(start, x.RAX, 1, 0) }

// Differences is the probe for the bytes in which two ranges differ.
func (a *Assembler) Differences(left, right x.Reg) func() {
	return func() {
		a.Vmovdqu(x.W256, x.X0, Probed(left))
		a.DifferencesFrom(x.X0, right)
	}
}

// DifferencesFrom ends a probe, with the bytes in which a vector differs from a range. It changes the vector.
func (a *Assembler) DifferencesFrom(vector, right x.Reg) {
	a.V(x.VPCMPEQB, x.W256, vector, vector, Probed(right))
	a.VUnary(x.VPMOVMSKB, x.W256, Hits, vector)
	a.Not(x.W32, Hits)
}

// GlanceBytes is how much of a long range a search covers before it makes the LongCall request. A program that walks a
// large text from one hit to the next would otherwise pay for that request at each step.
const GlanceBytes = 16 << 10

// GlanceIfLong is CheckShort for a search. A hit near the start of a long range goes to found, as Find leaves it.
func (s *Stub) GlanceIfLong(length x.Operand, found x.Label, probe func()) {
	s.Branch(x.W32, length, x.Greater, x.Imm(s.SliceLength()), s.OutOfLine(func() {
		s.Find(x.Imm(GlanceBytes), s.OutOfLine(s.LongCall), probe)
		s.Jmp(found)
	}))
}
