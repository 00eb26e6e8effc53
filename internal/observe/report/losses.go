package report

// What a deoptimisation costs is the processor time that its method then spends in slower tiers, until it has
// optimised code again. A long wait is measured by the samples that fall in it. A wait of a millisecond or two, as is
// usual, has none: its length is known exactly from the events, and the samples around it tell how busy the method was.

import (
	"cmp"
	"slices"
	"time"

	"dewar/internal/code"
	"dewar/internal/observe/listing"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

const (
	shortWait = 20 * time.Millisecond
	// surroundings is how far to each side of a short wait the samples count.
	surroundings = 50 * time.Millisecond
	// slowdown is about how much longer code that profiles takes, which makes its share of a short wait larger.
	slowdown = 4
	// aftermath is how soon after a trap a class must load to count as what the program left the code to do.
	aftermath = 50 * time.Millisecond
)

// loss is a deoptimisation and what came of it.
type loss struct {
	*deoptimisation
	replacement *compilation // nil if there was none
	until       time.Duration
	lost        time.Duration
	// culprit is the class that the code could not deal with. Call is where it turned up, if that is known.
	culprit *vm.Class
	call    vm.Position
	loaded  bool // after the code was compiled
}

func (a *analysis) reckonLosses() (losses []*loss) {
	for _, d := range a.deoptimisations {
		l, m := &loss{deoptimisation: d, until: a.end}, a.method(d.Method)
		if i := slices.IndexFunc(m.compilations, func(c *compilation) bool { return c.isOptimised() && c.ended > d.at }); i >= 0 {
			l.replacement, l.until = m.compilations[i], m.compilations[i].ended
		}
		a.blame(l)
		losses, m.deoptimisations = append(losses, l), append(m.deoptimisations, l)
	}
	a.measureLongWaits()
	for _, l := range losses {
		if l.isShort() {
			l.lost = a.estimate(l)
		}
	}
	return losses
}

func (l *loss) isShort() bool { return l.replacement != nil && l.until-l.at < shortWait }

// blame looks for a class that is new to the code. The runtime names the one that it invalidated the code for, or that
// failed a test. But a program often leaves its code on the untried path that loads the class, before any test can fail.
func (a *analysis) blame(l *loss) {
	if l.class != nil {
		l.culprit, l.call, l.loaded = l.class, l.trap, a.loadedAt[l.class] > l.began
		return
	}
	from, to := l.at, min(l.until, l.at+aftermath)
	if l.reason != code.TrapUntakenBranch && l.reason != code.TrapUnlinked && l.reason != code.TrapUninitialised {
		from, to = l.began, l.at
	}
	for _, call := range l.calls {
		seen := receiversAt(call)
		for i, class := range seen.Classes {
			other := seen.Classes[1-i]
			if at := a.loadedAt[class]; other != nil && a.loadedAt[other] < l.began && from <= at && at <= to {
				l.culprit, l.call, l.loaded = class, call, true
				return
			}
		}
	}
}

// receiversAt reads the profile as it is now.
func receiversAt(p vm.Position) listing.Receivers {
	if p.Method.Class.IsUnloaded() {
		return listing.Receivers{}
	}
	return listing.ReceiversOf(profile.Of(p.Method.Meta).Types(p.BCI))
}

// covers reports whether the lost code would have done the work of a sample, given a frame of its method there.
func (l *loss) covers(leaf, own *node) bool {
	for f := leaf; f != own; f = f.parent {
		if f.Method != nil && f.Method.Class != l.culprit && !slices.Contains(l.bodies, f.Method) {
			return false
		}
	}
	return true
}

// nearestFrames is how far from a sample's leaf a method can be and still have had the leaf inlined.
const nearestFrames = 24

// measureLongWaits gives each slow sample to one loss, so that the losses of a caller and its callee can be added up.
func (a *analysis) measureLongWaits() {
	for _, s := range a.samples {
		if l := a.lossBehind(s); l != nil {
			l.lost += s.cpu
		}
	}
}

func (a *analysis) lossBehind(s sample) *loss {
	depth := 0
	for f := range s.leaf.frames {
		if depth++; depth > nearestFrames {
			break
		}
		if f.Method == nil || !f.tier.IsWarmingUp() {
			continue
		}
		for _, l := range slices.Backward(a.method(f.Method).deoptimisations) {
			if l.at <= s.at && s.at <= l.until && l.covers(s.leaf, f) && s.leaf.running().tier.IsWarmingUp() {
				return l
			}
		}
	}
	return nil
}

func (a *analysis) estimate(l *loss) time.Duration {
	from, to := max(l.at-surroundings, 0), min(l.until+surroundings, a.end)
	first, _ := slices.BinarySearchFunc(a.samples, from, func(s sample, at time.Duration) int { return cmp.Compare(s.at, at) })
	var busy time.Duration
	for _, s := range a.samples[first:] {
		if s.at > to {
			break
		}
		for f := range s.leaf.frames {
			if f.Method == l.Method {
				if l.covers(s.leaf, f) {
					busy += s.cpu
				}
				break
			}
		}
	}
	share := float64(busy) / float64(to-from) // above 1 if several threads ran it
	return time.Duration(float64(l.until-l.at) * max(share, share*slowdown/(share*slowdown+max(1-share, 0))))
}

func (l *loss) describeCause() string {
	cause := l.cause
	if l.trap.Method != nil {
		cause += " at " + listing.Source(l.trap)
	}
	if l.culprit != nil {
		cause += " (" + listing.ClassName(l.culprit) + ")"
	}
	return cause
}

// totalLost adds up losses, but not the short ones that were at the same time: they may be of a caller and its callee.
func totalLost(losses []*loss) (total time.Duration) {
	var until, largest time.Duration
	for _, l := range losses {
		if !l.isShort() {
			total += l.lost
			continue
		}
		if l.at > until {
			total, largest = total+largest, 0
		}
		until, largest = max(until, l.until), max(largest, l.lost)
	}
	return total + largest
}
