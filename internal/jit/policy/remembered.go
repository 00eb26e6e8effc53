package policy

// A method that earlier runs have profiled need not pay for that again. It counts in tier 2 while it waits for
// its stored code to become usable, and goes to C2 on the old profile if it has none or the wait is long.
const (
	// Trustworthy is the Work from which a stored profile is enough for C2.
	Trustworthy = 1000

	// Such a method is known to get warm, so it goes to C1 at once, or after waitingWarm if it may not need to.
	waitingWarm = 16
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
	case m.Tier == Interpreted && (work >= waitingWarm || !m.Past.Waiting):
		return Counting, Never, true
	case m.Past.Waiting:
		return m.Tier, min(work+2, CallPeriod), true // each look tries the stored code again
	}
	return m.Tier, due - work, true
}
