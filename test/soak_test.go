package test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var (
	redeployments = flag.Int("redeployments", 2, "how often the soak test reloads its application")
	servingTime   = flag.Duration("serve", 500*time.Millisecond, "how long it serves between them")
	killCount     = flag.Int("kills", 2, "how often the server is killed at a random moment")
)

// A period is the time between two redeployments.
type period struct {
	residentMiB, codeKiB, classes int
	latencies                     []time.Duration
}

// TestSoak checks each reply of a server whose application is reloaded again and again. A long run must not grow.
func TestSoak(t *testing.T) {
	s := startServer(t, t.TempDir())
	defer s.stop(t)
	must(t, s.awaitPort())
	accounts := []*account{{id: 1}, {id: 2}}
	var periods []period
	for len(periods) <= *redeployments && !t.Failed() {
		periods = append(periods, servePeriod(t, s, accounts))
	}
	t.Logf("%d replies", accounts[0].payments+accounts[1].payments)
	const parts, leastPeriods, tolerance = 6, 10, 1.25
	if len(periods) < parts*leastPeriods {
		return
	}
	var peaks []period
	for part := range parts {
		p := peakOf(periods[part*len(periods)/parts : (part+1)*len(periods)/parts])
		t.Logf("part %d: at most %d MiB resident, %d KiB of code and %d classes; median %v, p99 %v",
			part+1, p.residentMiB, p.codeKiB, p.classes, p.latencies[len(p.latencies)/2], p.latencies[len(p.latencies)*99/100])
		peaks = append(peaks, p)
	}
	early, late := peakOf(peaks[:parts/2]), peakOf(peaks[parts/2:])
	if float64(late.residentMiB) > tolerance*float64(early.residentMiB) || float64(late.codeKiB) > tolerance*float64(early.codeKiB) {
		t.Error("the second half took more memory than the first")
	}
}

func peakOf(periods []period) (peak period) {
	for _, p := range periods {
		peak = period{max(peak.residentMiB, p.residentMiB), max(peak.codeKiB, p.codeKiB), max(peak.classes, p.classes), append(peak.latencies, p.latencies...)}
	}
	slices.Sort(peak.latencies)
	return peak
}

func servePeriod(t *testing.T, s *server, accounts []*account) (p period) {
	const pause = 10 * time.Millisecond
	var clients sync.WaitGroup
	latencies, end := make([][]time.Duration, len(accounts)), time.Now().Add(*servingTime)
	for i, a := range accounts {
		clients.Go(func() {
			for start := time.Now(); start.Before(end); start = time.Now() {
				if err := a.pay(s); err != nil {
					t.Error(err)
					return
				}
				latencies[i] = append(latencies[i], time.Since(start))
				time.Sleep(pause)
			}
		})
	}
	clients.Wait()
	p.latencies = slices.Concat(latencies...)

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	must(t, err)
	_, resident, _ := strings.Cut(string(status), "VmRSS:")
	figures, err := s.get("/redeploy")
	must(t, err)
	_, err = fmt.Sscan(figures+resident, &p.codeKiB, &p.classes, &p.residentMiB)
	must(t, err)
	p.codeKiB, p.residentMiB = p.codeKiB>>10, p.residentMiB>>10
	return p
}

// TestKilledServer kills a server as it starts, serves or saves its cache. The next one, on that cache, must work.
func TestKilledServer(t *testing.T) {
	const window, checkedReplies = 3 * time.Second, 30 // the first save comes after two seconds
	home, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	for range *killCount {
		doomed := startServer(t, home)
		time.AfterFunc(time.Duration(random.Int64N(int64(window))), func() { _ = doomed.Process.Kill() })
		err := doomed.awaitPort()
		for a := (&account{}); err == nil; time.Sleep(5 * time.Millisecond) {
			err = a.pay(doomed)
		}
		_ = doomed.Wait()
		if errors.Is(err, errWrongReply) || doomed.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
			t.Fatalf("%v, %v:\n%s", err, doomed.ProcessState, &doomed.log)
		}

		next := startServer(t, home)
		err = next.awaitPort()
		for a := (&account{}); err == nil && a.payments < checkedReplies; {
			err = a.pay(next)
		}
		if err != nil {
			t.Error(err)
		}
		next.stop(t)
	}
}
