package gc

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestBadSizesAreRefused(t *testing.T) {
	for want, config := range map[string]Config{
		"the limit is 29696 MiB":   {MaxBytes: 40 * gib},
		"too small maximum heap":   {MaxBytes: 1000},
		"larger value than the ma": {MaxBytes: 8 * mib, InitialBytes: 9 * mib},
	} {
		if _, err := New(config, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", config, err, want)
		}
	}
}

func TestDefaultMaximum(t *testing.T) {
	for _, test := range []struct {
		memoryMiB int
		percent   float64
		wantMiB   int
	}{
		{16384, 25, 4096}, {400, 25, 126}, {220, 25, 110}, {128, 25, 32}, {512, 100, 399}, {16384, 75, 12288}, {1 << 20, 25, 29696},
	} {
		if got := DefaultMaxBytes(test.memoryMiB*mib, 50, test.percent) / mib; got != test.wantMiB {
			t.Errorf("%+v: got %d MiB", test, got)
		}
	}
}

func policyFor(t *testing.T, config Config) policy {
	config, err := config.completed()
	if err != nil {
		t.Fatal(err)
	}
	return newPolicy(config)
}

func TestEdenKeepsToThePauseGoal(t *testing.T) {
	for name, test := range map[string]struct {
		fixed, perMiB time.Duration
		wantMiB       int
	}{
		"many survivors":   {0, 500 * time.Microsecond, 8},
		"few survivors":    {0, time.Microsecond, 30},
		"very many frames": {20 * time.Millisecond, 2 * time.Millisecond, 10},
	} {
		p := policyFor(t, Config{MaxBytes: 4 * gib, InitialBytes: 4 * gib})
		for range 50 {
			p.afterYoung(0, test.fixed+test.perMiB*time.Duration(p.eden())/mib, test.fixed, p.eden(), survival{})
			p.capEden(true, false, gib)
		}
		if got := (p.eden() + mib/2) / mib; got != test.wantMiB {
			t.Errorf("%s: eden is %d MiB, want %d", name, got, test.wantMiB)
		}
	}
}

func TestEdenFollowsThePauses(t *testing.T) {
	p := policyFor(t, Config{MaxBytes: 4 * gib})
	var now time.Duration
	run := func(pause time.Duration) {
		for range 200 {
			now += time.Duration(p.edenBytes) // a byte each nanosecond
			p.afterYoung(now, pause, 0, p.edenBytes, survival{})
			now += pause
		}
	}
	run(4 * time.Millisecond) // 6% of the time at 64 MiB, 3% at 128 MiB
	if p.edenBytes != 128*mib {
		t.Errorf("with long pauses eden is %d MiB, want 128", p.edenBytes/mib)
	}
	run(time.Microsecond)
	if p.edenBytes != initialEdenBytes {
		t.Errorf("with short pauses eden is %d MiB", p.edenBytes/mib)
	}
}

func TestTenureIsTheFirstAgeThatRarelyDies(t *testing.T) {
	p := policyFor(t, Config{MaxBytes: gib})
	p.chooseTenure(survival{kept: ageTable{1000, 500, 200}})
	p.chooseTenure(survival{alive: ageTable{1000, 500, 450, 200}, kept: ageTable{1000}})
	if p.tenure != 2 || p.promoteEarly {
		t.Errorf("tenure %d, early %v; want 2, false", p.tenure, p.promoteEarly)
	}
	p.chooseTenure(survival{alive: ageTable{4 * mib, 1000}})
	if p.tenure != 1 || !p.promoteEarly {
		t.Errorf("tenure %d, early %v; want 1, true", p.tenure, p.promoteEarly)
	}
}

func TestAHopelessRequestLeavesTheOldLimitAlone(t *testing.T) {
	p := policyFor(t, Config{MaxBytes: gib})
	p.afterFull(time.Hour, time.Millisecond, mib, mib, 2*gib)
	if p.oldLimit != mib+minHeadroomBytes {
		t.Errorf("the limit is %d MiB", p.oldLimit/mib)
	}
}

func TestALiveSetThatIsReplacedDuringMarkingStaysLarge(t *testing.T) {
	p := policyFor(t, Config{MaxBytes: 4 * gib})
	p.afterMarking(500*mib, 0, 500*mib)
	if p.afterMarking(900*mib, 890*mib, 800*mib); p.liveBytes != 500*mib {
		t.Errorf("%d MiB count as alive", p.liveBytes/mib)
	}
	if p.afterMarking(20*mib, 5*mib, 800*mib); p.liveBytes != 20*mib {
		t.Errorf("after the live set has died, %d MiB count as alive", p.liveBytes/mib)
	}
}

func TestCgroupLimit(t *testing.T) {
	const v1, v2 = "sys/fs/cgroup/memory/", "sys/fs/cgroup/"
	for name, test := range map[string]struct {
		files map[string]string
		want  int
	}{
		"no groups":    {nil, 9000},
		"v2 unlimited": {map[string]string{"proc/self/cgroup": "0::/a\n", v2 + "a/memory.max": "max\n"}, 9000},
		"v2 parent": {map[string]string{
			"proc/self/cgroup": "0::/a/b\n", v2 + "a/memory.max": "500\n", v2 + "a/b/memory.max": "700\n",
		}, 500},
		"v1 container": {map[string]string{
			"proc/self/cgroup": "5:cpu:/x\n4:memory:/docker/x\n", v1 + "memory.limit_in_bytes": "300\n",
		}, 300},
	} {
		root := fstest.MapFS{}
		for path, text := range test.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root, 9000); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
