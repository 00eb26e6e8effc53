package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A Go release that started another thread before its monitor would make that one's sleeps late.
func TestOnlyTheMonitorSleepsLate(t *testing.T) {
	const threads, slowSlack = 16, 40_000_000
	gate, slacks := make(chan struct{}), make(chan int)
	defer close(gate)
	for range threads {
		go func() {
			runtime.LockOSThread()
			slack, _ := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
			slacks <- slack
			<-gate
		}()
		if slack := <-slacks; slack == slowSlack {
			t.Fatal("a goroutine runs on a thread with the monitor's slack")
		}
	}
}

func TestAPreloadedLibrarysThreadIsNotTakenForTheMonitor(t *testing.T) {
	library := filepath.Join(t.TempDir(), "early.so")
	if out, err := exec.Command("cc", "-shared", "-fPIC", "-o", library, "testdata/early.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	again := exec.Command(os.Args[0], "-test.run=TestOnlyTheMonitorSleepsLate")
	again.Env = append(os.Environ(), "LD_PRELOAD="+library)
	if out, err := again.CombinedOutput(); err != nil || !strings.Contains(string(out), "sleeps as usual") {
		t.Errorf("%v: %s", err, out)
	}
}
