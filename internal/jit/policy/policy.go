// Package policy decides when a method moves to which tier. It is arithmetic on counts, and knows nothing of the VM.
//
//	0 interpreter  counts; profiles once the method is warm
//	1 C1           neither counts nor profiles: the last tier of a method that C2 cannot improve or cannot compile
//	2 C1           counts
//	3 C1           counts and profiles
//	4 C2
//
// The usual path is 0, 3, 4. While C2 is behind, profiles would only wait, so a method goes 0, 2, 3, 4.
// One that gets hot in tier 2 moves on all the same: C2 takes the hottest first, and the next run wants its profile.
// A trap sends it back to 3, to profile for longer than the last time.
package policy

import "math"

// Tier is a level of execution.
type Tier int

// The tiers.
const (
	Interpreted Tier = iota
	Plain
	Counting
	Profiling
	Optimised
)

// Counts measure how much a method has run.
type Counts struct{ Calls, Loops uint32 }

// Since returns the counts from an earlier reading on.
func (c Counts) Since(earlier Counts) Counts {
	return Counts{forward(earlier.Calls, c.Calls), forward(earlier.Loops, c.Loops)}
}

// Plus adds counts, and leaves room for more.
func (c Counts) Plus(other Counts) Counts {
	const most = 1 << 30
	return Counts{min(c.Calls, most) + min(other.Calls, most), min(c.Loops, most) + min(other.Loops, most)}
}

// forward is zero for a count that has gone back, as one does when threads race to update it.
func forward(from, to uint32) uint32 { return max(from, to) - from }

// Work weighs counts against each other: a call runs about as much code as LoopsPerCall back edges.
func (c Counts) Work() uint64 { return uint64(c.Calls) + uint64(c.Loops)/LoopsPerCall }

// Thresholds are in units of Work.
type Thresholds struct {
	// Warm methods go to C1.
	Warm uint64
	// Profiled methods, counted from the start of their profile, go to C2.
	Profiled uint64
	// LongLoop is the number of back edges after which a single call gets C2 code for its loop.
	LongLoop uint32
}

// The numbers of the policy.
const (
	LoopsPerCall = 8

	// loopPeriod is prime so that the looks at a frame do not keep falling on the same loop of several.
	loopPeriod = 1021
	// CallPeriod is the like for calls, while a decision has been put off.
	CallPeriod = 512

	// The library methods that are first called while fewer than InfantClasses are loaded need InfantWarm work to go to C1.
	// Most serve only the boot, and the shortest programs end before starting a compiler would pay.
	InfantClasses = 350
	InfantWarm    = 400

	// longQueue is the number of tasks for each C2 thread from which C2 counts as behind.
	longQueue = 20
	// MostRecompilations is how often a method may lose its C2 code before it stays at tier 1.
	MostRecompilations = 100
)

// LoopPeriod is the number of back edges between two looks at a frame that may have better code to move to.
func (t Thresholds) LoopPeriod() uint32 { return min(loopPeriod, t.LongLoop) }

// Patience is the Work for which a method of a size waits for C1's thread: about what compiling it costs.
// One call of a large method may run all of it, so a wait in proportion would cost the square of its size.
func Patience(bytecodeBytes int) uint64 {
	const large = 2000
	return 60 + uint64(min(bytecodeBytes, large))/4
}

// Default thresholds suit a program that is meant to be fast.
var Default = Thresholds{Warm: 16, Profiled: 5000, LongLoop: 40_000}

// Eager thresholds are for -Xcomp. Code that has never run has no links, so C2 would give little but traps.
var Eager = Thresholds{Warm: 0, Profiled: 100, LongLoop: 2000}

// Policy is the thresholds and the tiers that the options allow.
type Policy struct {
	Thresholds
	// Highest is the last tier to use. Untiered leaves out C1, so that the interpreter does all the profiling.
	Highest  Tier
	Untiered bool
	// Training says that the profiles matter more than this run, since later runs cannot add to them.
	Training bool
}

// Method is what a decision depends on.
type Method struct {
	// Tier is the tier of the code that calls enter.
	Tier Tier
	// Total is counted from the first call, and Profiled from the start or restart of profiling.
	Total, Profiled Counts
	Recompilations  int
	Trivial         bool
	NoC1, NoC2      bool
	Past            Past
}

// Next returns the tier that a method should be in. If that is the tier it has, wait is the Work until it may differ,
// or Never. backlog is the number of tasks that wait for each C2 thread.
func (p *Policy) Next(m Method, backlog int) (tier Tier, wait uint64) {
	noC1, noC2 := m.NoC1 || p.Untiered, m.NoC2 || p.Highest < Optimised
	if m.Tier != Optimised && m.Tier != Plain && !m.Trivial && !noC1 && !noC2 {
		if tier, wait, applies := p.nextRemembered(m); applies {
			return tier, wait
		}
	}
	switch work := m.Total.Work(); {
	case m.Tier == Optimised, m.Tier == Plain, noC1 && noC2:
		return m.Tier, Never
	case work < p.Warm && m.Tier == Interpreted && !m.Past.Known:
		return m.Tier, p.Warm - work
	case noC1:
	case m.Trivial, m.NoC2:
		return Plain, Never
	case noC2:
		return p.Highest, Never
	case m.Tier != Profiling && backlog >= longQueue && work < p.Profiled && !p.Training:
		return Counting, CallPeriod
	case m.Tier != Profiling:
		return Profiling, Never
	}
	if needed, work := p.Profiled+p.Profiled*uint64(m.Recompilations)/4, m.Profiled.Work(); work < needed {
		return m.Tier, needed - work
	}
	return Optimised, Never
}

// Never is the wait of a method that stays in its tier.
const Never = math.MaxUint64
