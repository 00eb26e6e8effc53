package policy

// A method that earlier runs have profiled need not pay for that again. It counts in tier 2 while it waits for
// its stored code to become usable, and goes to C2 on the old profile if it has none or the wait is long.
const (
	// Trustworthy is the Work from which a stored profile is enough for C2.
	Trustworthy = 1000

	// rememberedWarm is low because such a method is known to get warm.
	rememberedWarm = 16
	// A method that did less than lukewarm Work does not repay C1: most of the cost is not the compiler's, but that of
	// asking, of waking it, and of running new code once. It stays interpreted until it has done lukewarmWait.
	lukewarm, lukewarmWait = 300, 600
	// rememberedHot is the Work by which the links that a method needs have mostly been made.
	rememberedHot = 400
	// patience is the Work that a method does in tier 2 before it stops waiting for stored code.
	patience = 3000
)

// Past is what earlier runs left for a method.
type Past struct {
	Known    bool
	Profiled Counts
	// Waiting says that there is stored code whose facts do not hold yet.
	Waiting bool
}

// FirstWait is the Work after which a method with a past is first looked at.
func FirstWait(profiled Counts, hasCode bool) uint64 {
	switch {
	case hasCode:
		return 1
	case profiled.Work() < lukewarm:
		return lukewarmWait
	}
	return rememberedWarm
}

// nextRemembered is Next for a method whose past still applies, which is when it reports true.
func (p *Policy) nextRemembered(m Method) (tier Tier, wait uint64, applies bool) {
	if !m.Past.Known || m.Recompilations != 0 || m.Tier == Profiling {
		return 0, 0, false
	}
	work, trusted := m.Total.Work(), m.Past.Profiled.Work() >= Trustworthy
	due := uint64(rememberedHot)
	if m.Past.Waiting || !trusted {
		due = patience
	}
	switch {
	case work >= due:
		return Optimised, Never, trusted
	case m.Tier == Interpreted && work >= rememberedWarm:
		return Counting, Never, true
	case m.Tier == Interpreted || m.Past.Waiting:
		return m.Tier, min(work+2, CallPeriod), true // each look tries the stored code again
	}
	return m.Tier, due - work, true
}
