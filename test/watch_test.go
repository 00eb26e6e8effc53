package test

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func (o outcome) expectEnd(t *testing.T, exitCode int, words string) {
	t.Helper()
	if o.exitCode != exitCode || !strings.Contains(o.stdout+o.stderr, words) {
		t.Errorf("%s: exit code %d, want %d and %q\n%s%s", o.command, o.exitCode, exitCode, words, o.stdout, o.stderr)
	}
}

// socketOf returns the name of a VM's control socket, or "".
func socketOf(t *testing.T, vm *background) string {
	return regexp.MustCompile(`@dewar-vm\.` + vm.pid + `\.\w+`).FindString(readText(t, "/proc/net/unix"))
}

func TestWatchingABusyVM(t *testing.T) {
	t.Parallel()
	vm := start(t, "-XX:MetricsAddress=0", "-cp", observedClasses(t), "Work", "serve", "100000", "\x1b[2J")
	run(t, dewar(t), "wait-warm --for 200ms", vm.pid).expectEnd(t, 0, "Warm at ")
	expectText(t, "the list", run(t, dewar(t), "ps").stdout, "\n"+vm.pid+" ", `  Work serve 100000 \u001b[2J`+"\n")
	expectText(t, "the panel", run(t, dewar(t), "stat --interval 0.1", vm.pid).stdout, "VM "+vm.pid, "\nC2  ", "\nqueues ", "\ncode cache ", "\nheap ", "\nwarm cache ")

	var figures struct {
		PID        json.Number
		Methods    map[string]int
		CPUShares  map[string]float64 `json:"cpu_shares"`
		MetricsURL string             `json:"metrics_url"`
	}
	must(t, json.Unmarshal([]byte(run(t, dewar(t), "stat", vm.pid, "--json").stdout), &figures))
	if string(figures.PID) != vm.pid || figures.Methods["4"] == 0 || figures.CPUShares["c2"] < 0.5 || !strings.HasPrefix(figures.MetricsURL, "http://127.0.0.1:") {
		t.Fatalf("the figures are %+v", figures)
	}

	response, err := http.Get(figures.MetricsURL)
	must(t, err)
	metrics, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	expectText(t, "the metrics", string(metrics), "# TYPE dewar_code_cache_used_bytes gauge\n", "\ndewar_code_cache_limit_bytes 251658240\n", "\n"+`dewar_cpu_seconds_total{code="c2"} `)
	if rest := regexp.MustCompile(`(?m)^(# (HELP|TYPE) \w+ .+|\w+(\{\w+="\w+"\})? [\d.]+)\n`).ReplaceAll(metrics, nil); len(rest) != 0 {
		t.Errorf("these are no metrics:\n%s", rest)
	}
	address := strings.TrimSuffix(strings.TrimPrefix(figures.MetricsURL, "http://"), "/metrics")
	run(t, dewar(t), "-XX:MetricsAddress="+address+" -version").expectEnd(t, 1, "address already in use")

	must(t, vm.Process.Kill())
	_ = vm.Wait()
	if name := socketOf(t, vm); name != "" {
		t.Errorf("%s is left", name)
	}
	run(t, dewar(t), "wait-warm", vm.pid).expectEnd(t, 4, "is not running")
}

func TestVMsThatDoNotGetWarm(t *testing.T) {
	for name, c := range map[string]struct {
		vm, wait string
		exitCode int
		words    string
	}{
		"interpreted":   {"-Xint Work mix 100000", "--timeout 3 --for 100ms --share 1", 2, "0% of Java time is in optimised code"},
		"ends":          {"-Xint Work mix 300", "", 4, "no dewar VM"},
		"has no socket": {"-XX:+DisableAttachMechanism Work sleep 100000", "--timeout 500ms --for 100ms", 4, "DisableAttachMechanism"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			vm := start(t, append([]string{"-cp", observedClasses(t)}, strings.Fields(c.vm)...)...)
			run(t, dewar(t), "wait-warm "+vm.pid+" "+c.wait).expectEnd(t, c.exitCode, c.words)
		})
	}
}

func TestWatchingAnIdleVM(t *testing.T) {
	t.Parallel()
	vm := start(t, "-cp", observedClasses(t), "Work", "sleep", "100000")
	run(t, dewar(t), "wait-warm --for 100ms --idle-ok", vm.pid).expectEnd(t, 0, "Idle at ")
	run(t, dewar(t), "wait-warm --for 100ms --timeout 1", vm.pid).expectEnd(t, 3, "too little Java code")

	if reply := askAs(t, os.Geteuid(), socketOf(t, vm)); !strings.Contains(reply, `"uptime_seconds"`) {
		t.Errorf("the owner got %q", reply)
	}
	if os.Geteuid() != 0 {
		t.Skip("only root can ask as another user")
	}
	const nobody = 65534
	if reply := askAs(t, nobody, socketOf(t, vm)); reply != "" {
		t.Errorf("another user got %q", reply)
	}
}

// askAs returns all that a control socket says to one question of a user's.
func askAs(t *testing.T, user int, socket string) string {
	t.Helper()
	const unchanged = ^uintptr(0)
	become := func(user int) { // for this thread only
		if _, _, errno := unix.RawSyscall(unix.SYS_SETRESUID, unchanged, uintptr(user), unchanged); errno != 0 {
			t.Fatal(errno)
		}
	}
	runtime.LockOSThread()
	self := os.Geteuid()
	become(user)
	connection, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	become(self)
	runtime.UnlockOSThread()
	must(t, err)
	// Each of these fails if the VM has hung up.
	_, _ = connection.Write([]byte("?"))
	_ = connection.CloseWrite()
	reply, _ := io.ReadAll(connection)
	must(t, connection.Close())
	return string(reply)
}
