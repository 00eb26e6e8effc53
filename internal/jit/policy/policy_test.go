package policy

import "testing"

func TestNext(t *testing.T) {
	numbers := Thresholds{Warm: 100, Profiled: 1000}
	tiered := Policy{Thresholds: numbers, Highest: Optimised}
	untiered := Policy{Thresholds: numbers, Highest: Optimised, Untiered: true}
	warm, hot := Counts{Calls: 100}, Counts{Calls: 1000}
	for _, c := range []struct {
		name    string
		policy  Policy
		method  Method
		backlog int
		tier    Tier
		wait    uint64
	}{
		{"cold", tiered, Method{Total: Counts{Calls: 40}}, 0, Interpreted, 60},
		{"warm by calls", tiered, Method{Total: warm}, 0, Profiling, Never},
		{"warm by loops", tiered, Method{Total: Counts{Loops: 100 * LoopsPerCall}}, 0, Profiling, Never},
		{"trivial", tiered, Method{Total: warm, Trivial: true}, 0, Plain, Never},
		{"C2 is behind", tiered, Method{Total: warm}, longQueue, Counting, CallPeriod},
		{"hot while C2 is behind", tiered, Method{Tier: Counting, Total: hot}, longQueue, Profiling, Never},
		{"training", Policy{Thresholds: numbers, Highest: Optimised, Training: true}, Method{Total: warm}, longQueue, Profiling, Never},
		{"known from earlier runs", tiered, Method{Past: Past{Known: true}}, 0, Counting, Never},
		{"awaits stored code", tiered, Method{Past: Past{Known: true, Waiting: true}}, 0, Interpreted, 2},
		{"C2 has caught up", tiered, Method{Tier: Counting, Total: warm}, 0, Profiling, Never},
		{"profile is young", tiered, Method{Tier: Profiling, Total: hot, Profiled: warm}, 0, Profiling, 900},
		{"profile is ripe", tiered, Method{Tier: Profiling, Total: hot, Profiled: hot}, longQueue, Optimised, Never},
		{"profiles longer after a trap", tiered, Method{Tier: Profiling, Total: hot, Profiled: hot, Recompilations: 4}, 0, Profiling, 1000},
		{"C2 gave up", tiered, Method{Tier: Profiling, Total: hot, Profiled: hot, NoC2: true}, 0, Plain, Never},
		{"C1 gave up", tiered, Method{Total: hot, Profiled: hot, NoC1: true}, 0, Optimised, Never},
		{"both gave up", tiered, Method{Total: hot, NoC1: true, NoC2: true}, 0, Interpreted, Never},
		{"stop at 1", Policy{Thresholds: numbers, Highest: Plain}, Method{Total: warm}, 0, Plain, Never},
		{"stop at 3", Policy{Thresholds: numbers, Highest: Profiling}, Method{Tier: Profiling, Total: hot, Profiled: hot}, 0, Profiling, Never},
		{"untiered and warm", untiered, Method{Total: warm, Trivial: true}, 0, Interpreted, 1000},
		{"untiered and hot", untiered, Method{Total: hot, Profiled: hot}, 0, Optimised, Never},
	} {
		if tier, wait := c.policy.Next(c.method, c.backlog); tier != c.tier || wait != c.wait {
			t.Errorf("%s: tier %d, wait %d; want %d, %d", c.name, tier, wait, c.tier, c.wait)
		}
	}
}

func TestCountsThatGoBackReadAsZero(t *testing.T) {
	if got := (Counts{Calls: 5, Loops: 9}).Since(Counts{Calls: 6, Loops: 2}); got != (Counts{Loops: 7}) {
		t.Errorf("got %+v", got)
	}
}

func TestFramesAreLookedAtBeforeTheirLoopsAreLong(t *testing.T) {
	if usual, short := Default.LoopPeriod(), (Thresholds{LongLoop: 29}).LoopPeriod(); usual != 1021 || short != 29 {
		t.Errorf("periods are %d and %d", usual, short)
	}
}

func TestPatienceStopsGrowing(t *testing.T) {
	if small, large, huge := Patience(40), Patience(5000), Patience(50_000); small != 70 || large != 560 || huge != 560 {
		t.Errorf("methods wait for %d, %d and %d", small, large, huge)
	}
}
