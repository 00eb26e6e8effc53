package sizing

import (
	"strings"
	"testing"
	"time"
)

func TestBadSizesAreRefused(t *testing.T) {
	for want, wishes := range map[string]Wishes{
		"the limit is 29696 MiB":   {MaxBytes: 40 * gib},
		"too small maximum heap":   {MaxBytes: 1000},
		"larger value than the ma": {MaxBytes: 8 * mib, InitialBytes: 9 * mib},
	} {
		if _, err := wishes.Checked(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", wishes, err, want)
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

func policyFor(t *testing.T, wishes Wishes) Policy {
	wishes, err := wishes.Checked()
	if err != nil {
		t.Fatal(err)
	}
	return New(wishes)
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
		p := policyFor(t, Wishes{MaxBytes: 4 * gib, InitialBytes: 4 * gib})
		for range 50 {
			p.AfterYoung(0, test.fixed+test.perMiB*time.Duration(p.Eden())/mib, test.fixed, p.Eden(), Survival{})
			p.CapEden(true, false, gib)
		}
		if got := (p.Eden() + mib/2) / mib; got != test.wantMiB {
			t.Errorf("%s: eden is %d MiB, want %d", name, got, test.wantMiB)
		}
	}
}

func TestEdenFollowsThePauses(t *testing.T) {
	p := policyFor(t, Wishes{MaxBytes: 4 * gib})
	var now time.Duration
	run := func(pause time.Duration) {
		for range 200 {
			now += time.Duration(p.EdenBytes) // a byte each nanosecond
			p.AfterYoung(now, pause, 0, p.EdenBytes, Survival{})
			now += pause
		}
	}
	run(4 * time.Millisecond) // 6% of the time at 64 MiB, 3% at 128 MiB
	if p.EdenBytes != 128*mib {
		t.Errorf("with long pauses eden is %d MiB, want 128", p.EdenBytes/mib)
	}
	run(time.Microsecond)
	if p.EdenBytes != initialEdenBytes {
		t.Errorf("with short pauses eden is %d MiB", p.EdenBytes/mib)
	}
}

func TestTenureIsTheFirstAgeThatRarelyDies(t *testing.T) {
	p := policyFor(t, Wishes{MaxBytes: gib})
	p.chooseTenure(Survival{Kept: AgeTable{1000, 500, 200}})
	p.chooseTenure(Survival{Alive: AgeTable{1000, 500, 450, 200}, Kept: AgeTable{1000}})
	if p.Tenure != 2 || p.promoteEarly {
		t.Errorf("tenure %d, early %v; want 2, false", p.Tenure, p.promoteEarly)
	}
	p.chooseTenure(Survival{Alive: AgeTable{4 * mib, 1000}})
	if p.Tenure != 1 || !p.promoteEarly {
		t.Errorf("tenure %d, early %v; want 1, true", p.Tenure, p.promoteEarly)
	}
}

func TestAHopelessRequestLeavesTheOldLimitAlone(t *testing.T) {
	p := policyFor(t, Wishes{MaxBytes: gib})
	p.AfterFull(time.Hour, time.Millisecond, mib, mib, 2*gib)
	if p.OldLimit != mib+minHeadroomBytes {
		t.Errorf("the limit is %d MiB", p.OldLimit/mib)
	}
}

func TestALiveSetThatIsReplacedDuringMarkingStaysLarge(t *testing.T) {
	p := policyFor(t, Wishes{MaxBytes: 4 * gib})
	p.AfterMarking(500*mib, 0, 500*mib)
	if p.AfterMarking(900*mib, 890*mib, 800*mib); p.LiveBytes != 500*mib {
		t.Errorf("%d MiB count as Alive", p.LiveBytes/mib)
	}
	if p.AfterMarking(20*mib, 5*mib, 800*mib); p.LiveBytes != 20*mib {
		t.Errorf("after the live set has died, %d MiB count as Alive", p.LiveBytes/mib)
	}
}
