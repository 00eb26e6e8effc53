package jit

import (
	"strings"
	"testing"

	"dewar/internal/jit/policy"
	"dewar/internal/options"
)

func TestThresholdFlags(t *testing.T) {
	const given = "-XX:Tier3InvocationThreshold=10 -XX:Tier4InvocationThreshold=20 -XX:Tier4BackEdgeThreshold=30 -XX:CompileThreshold=40 "
	for line, want := range map[string][3]uint64{
		"":                               {policy.Default.Warm, policy.Default.Profiled, uint64(policy.Default.LongLoop)},
		given:                            {10, 20, 30},
		given + "-XX:-TieredCompilation": {10, 40, 30},
		given + "-XX:CompileThresholdScaling=0.5": {5, 10, 15},
	} {
		o, err := options.Parse(strings.Fields(line))
		if err != nil {
			t.Fatal(err)
		}
		if got := thresholdsOf(o); [3]uint64{got.Warm, got.Profiled, uint64(got.LongLoop)} != want {
			t.Errorf("%s: %+v", line, got)
		}
	}
}
