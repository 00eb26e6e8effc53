package jit

import (
	"cmp"

	"dewar/internal/jit/policy"
	"dewar/internal/options"
)

// thresholdsOf applies HotSpot's threshold flags to the default policy.
func thresholdsOf(o *options.Options) policy.Thresholds {
	given, chosen := o.Thresholds, policy.Default
	scaled := func(flag int, usual uint64) uint64 {
		const most = 1 << 24 // counters have 32 bits, and recompilations multiply a threshold
		return uint64(min(max(float64(cmp.Or(uint64(max(flag, 0)), usual))*given.Scaling, 1), most))
	}
	if !o.TieredCompilation {
		given.Tier4Calls = cmp.Or(given.UntieredCalls, given.Tier4Calls)
	}
	chosen.Warm, chosen.Profiled = scaled(given.Tier3Calls, chosen.Warm), scaled(given.Tier4Calls, chosen.Profiled)
	chosen.LongLoop = uint32(scaled(given.Tier4Loops, uint64(chosen.LongLoop)))
	return chosen
}
