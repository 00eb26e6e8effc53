package report

import (
	"testing"
	"time"

	"dewar/internal/observe/sampler"
)

func TestWarmAfter(t *testing.T) {
	const step = 20 * time.Millisecond
	tiers := map[rune]sampler.Tier{'i': sampler.Interpreted, 'c': sampler.Profiling, 'O': sampler.Optimised, 'r': sampler.Runtime}
	for run, want := range map[string]int{
		"":                  -1,
		"iicccccccc":        -1,
		"iicOO":             -1,
		"ricOOOOOO":         3,
		"iOOrrrOOO":         1,
		"OOOOOccccccOOOOOO": 11,
		"iOOOOOOOOOcOOOOOO": 1,
	} {
		curve := make([]slice, len(run))
		for i, letter := range run {
			curve[i].At = milliseconds(time.Duration(i) * step)
			curve[i].CPU.add(tiers[letter], step)
		}
		if got := warmAfter(curve).number(); got != max(float64(want)*step.Seconds()*1000, -1) {
			t.Errorf("%q is warm after %v, want step %d", run, got, want)
		}
	}
}

func TestShortLossesAtOneTimeCountOnce(t *testing.T) {
	of := func(at, until, lost time.Duration) *loss {
		return &loss{deoptimisation: &deoptimisation{at: at}, replacement: new(compilation), until: until, lost: lost}
	}
	if got := totalLost([]*loss{of(10, 20, 5), of(12, 18, 4), of(15, time.Second, 100), of(30, 40, 2)}); got != 107 {
		t.Errorf("lost %d", got)
	}
}
