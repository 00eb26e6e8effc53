package report

import (
	"time"

	"dewar/internal/mem"
	"dewar/internal/observe/sampler"
)

// slice is the time in each tier of the samples that were taken at about one moment.
type slice struct {
	At  milliseconds `json:"at"`
	CPU byTier       `json:"cpu"`
}

type deoptimised struct {
	At    milliseconds `json:"at"`
	Name  int          `json:"name"`
	Cause string       `json:"cause"`
	Lost  milliseconds `json:"lost"`
}

// mostPoints bounds each line of the timeline. It leaves enough to zoom in on.
const mostPoints = 10_000

func (a *analysis) drawTimeline(losses []*loss) {
	p, step := a.page, a.end/mostPoints
	for _, s := range a.samples {
		if len(p.Curve) == 0 || s.at-time.Duration(p.Curve[len(p.Curve)-1].At) > step {
			p.Curve = append(p.Curve, slice{At: milliseconds(s.at)})
		}
		p.Curve[len(p.Curve)-1].CPU.add(s.tier, s.cpu)
	}
	p.Warm = warmAfter(p.Curve)
	for _, l := range losses {
		p.Deoptimisations = append(p.Deoptimisations, deoptimised{milliseconds(l.at), a.methodName(l.Method), l.describeCause(), milliseconds(l.lost)})
	}
	for _, c := range a.collections {
		p.Collections = append(p.Collections, [4]float64{milliseconds(c.at).number(), milliseconds(c.took).number(), float64(c.count), float64(c.full)})
	}
	if len(a.codeCache) == 0 { // only the interpreter and the stubs are there
		p.CodeCache = [][2]float64{{0, float64(mem.CodeUsed())}}
	}
	for i, r := range a.codeCache {
		if i == len(a.codeCache)-1 || a.codeCache[i+1].at/max(step, 1) != r.at/max(step, 1) {
			p.CodeCache = append(p.CodeCache, [2]float64{milliseconds(r.at).number(), float64(r.bytes)})
		}
	}
}

// warmAfter returns the start of the first stretch in which nine tenths of the time in Java code is in a method's last
// tier, or never. So that a short hot loop early on does not count, four fifths of all later time must be so too.
func warmAfter(curve []slice) milliseconds {
	type times struct{ fast, slow milliseconds }
	before := make([]times, len(curve)+1)
	for i, s := range curve {
		before[i+1] = times{before[i].fast + s.CPU[sampler.Plain] + s.CPU[sampler.Optimised], before[i].slow + s.CPU.warmingUp()}
	}
	between := func(from, to int) (fast, slow milliseconds) {
		return before[to].fast - before[from].fast, before[to].slow - before[from].slow
	}
	const stretch = milliseconds(100 * time.Millisecond)
	end := 0
	for i := range curve {
		fast, slow := between(i, end)
		for ; end < len(curve) && fast+slow < stretch; fast, slow = between(i, end) {
			end++
		}
		laterFast, laterSlow := between(i, len(curve))
		if fast+slow >= stretch && fast >= 9*slow && laterFast >= 4*laterSlow && before[i+1].fast > before[i].fast {
			return curve[i].At
		}
	}
	return never
}
