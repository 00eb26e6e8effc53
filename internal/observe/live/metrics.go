package live

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// parseAddress reads "port" or "address:port". Only an address that is written out can be other than loopback.
func parseAddress(text string) (netip.AddrPort, error) {
	host, port := "", text
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		host, port = text[:colon], text[colon+1:]
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	address, err := netip.ParseAddrPort(host + ":" + port)
	if err != nil || address.Addr().Zone() != "" {
		return address, errors.New("it must be a port, or an IP address and a port, such as 9404 or 0.0.0.0:9404")
	}
	return address, nil
}

// openMetrics returns the function that serves the endpoint, or nil if there is to be none.
func (s *source) openMetrics(text string) (serve func(), err error) {
	if text == "" {
		return nil, nil
	}
	var l listener
	address, err := parseAddress(text)
	if err == nil {
		l, address, err = listenTCP(address)
	}
	if err != nil {
		return nil, fmt.Errorf("could not serve metrics at %q: %w", text, err)
	}
	s.metricsURL = "http://" + address.String() + "/metrics"
	t, err := startTally()
	return func() {
		l.serve(func(int) bool { return true }, func(connection *os.File) {
			const patience = 5 * time.Second
			_ = connection.SetDeadline(time.Now().Add(patience)) // a socket always can have one
			answerHTTP(connection, func() string { return exposition(s.figures(t)) })
		})
	}, err
}

func listenTCP(address netip.AddrPort) (listener, netip.AddrPort, error) {
	ip, port := address.Addr(), int(address.Port())
	family, wanted := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Port: port, Addr: ip.As16()})
	if ip.Is4() {
		family, wanted = unix.AF_INET, &unix.SockaddrInet4{Port: port, Addr: ip.As4()}
	}
	l, bound, err := listen(family, wanted)
	switch bound := bound.(type) {
	case *unix.SockaddrInet4:
		port = bound.Port
	case *unix.SockaddrInet6:
		port = bound.Port
	}
	return l, netip.AddrPortFrom(ip, uint16(port)), err
}

// answerHTTP answers one request, which has no body.
func answerHTTP(connection io.ReadWriter, metrics func() string) {
	const mostRequestBytes = 16 << 10
	lines := bufio.NewScanner(io.LimitReader(connection, mostRequestBytes))
	lines.Scan()
	request, complete := append(strings.Fields(lines.Text()), "", ""), false
	for !complete && lines.Scan() {
		complete = lines.Text() == ""
	}
	method, status, body := request[0], "200 OK", ""
	switch path, _, _ := strings.Cut(request[1], "?"); {
	case !complete:
		status = "400 Bad Request"
	case method != "GET" && method != "HEAD":
		status = "405 Method Not Allowed"
	case path != "/metrics":
		status, body = "404 Not Found", "The metrics are at /metrics.\n"
	default:
		body = metrics()
	}
	reply := fmt.Sprintf("HTTP/1.1 %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: %d\r\n"+
		"Allow: GET, HEAD\r\nConnection: close\r\n\r\n", status, len(body))
	if method != "HEAD" {
		reply += body
	}
	_, _ = io.WriteString(connection, reply) // the client may have gone
}

// exposition is Prometheus's text format. No name or label holds any text of the program's.
func exposition(f *Figures) string {
	var b strings.Builder
	family := func(name, help, label string, values map[string]float64) {
		kind := "gauge"
		if strings.HasSuffix(name, "_total") {
			kind = "counter"
		}
		fmt.Fprintf(&b, "# HELP dewar_%s %s\n# TYPE dewar_%[1]s %[3]s\n", name, help, kind)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			labels := ""
			if label != "" {
				labels = fmt.Sprintf("{%s=%q}", label, key)
			}
			fmt.Fprintf(&b, "dewar_%s%s %s\n", name, labels, strconv.FormatFloat(values[key], 'f', -1, 64))
		}
	}
	seconds := func(name, help string, value float64) { family(name, help, "", map[string]float64{"": value}) }
	count := func(name, help string, value int) { seconds(name, help, float64(value)) }
	byTier := func(name, help string, counts map[int]int) {
		values := map[string]float64{}
		for tier, n := range counts {
			values[strconv.Itoa(tier)] = float64(n)
		}
		family(name, help, "tier", values)
	}
	seconds("uptime_seconds", "Time since the VM started.", f.UptimeSeconds)
	family("cpu_seconds_total", "Sampled processor time of Java threads, by the kind of code.", "code", f.CPUSeconds)
	byTier("methods", "Methods whose calls enter compiled code.", f.Methods)
	byTier("compilations_total", "Compilations that gave code.", f.Compilations)
	count("failed_compilations_total", "Compilations that gave no code.", f.Failures)
	seconds("compile_seconds_total", "Time that compilations took.", f.CompileSeconds)
	count("deoptimisations_total", "Optimised code that was given up.", f.Deoptimisations)
	family("queued_compilations", "Methods that wait for a compiler.", "compiler", map[string]float64{"c1": float64(f.Queued.C1), "c2": float64(f.Queued.C2)})
	count("code_cache_used_bytes", "Size of all generated code.", f.CodeCache.UsedBytes)
	count("code_cache_limit_bytes", "Most that the code cache may hold.", f.CodeCache.LimitBytes)
	count("code_cache_sweeps_total", "Sweeps of the code cache.", f.CodeCache.Sweeps)
	count("code_cache_refusals_total", "Compilations that the code cache had no room for.", f.CodeCache.Refusals)
	count("warm_cache_hits_total", "Optimised code that came from the warm cache.", f.WarmCache.Hits)
	count("warm_cache_misses_total", "Optimised code that had to be compiled.", f.WarmCache.Misses)
	count("warm_cache_rejected_total", "Stored code that was out of date.", f.WarmCache.Rejected)
	count("heap_used_bytes", "Size of all objects, dead ones included.", f.Heap.UsedBytes)
	count("heap_committed_bytes", "Present size of the heap.", f.Heap.CommittedBytes)
	count("heap_limit_bytes", "Most that the heap may hold.", f.Heap.LimitBytes)
	family("collections_total", "Garbage collections.", "kind", map[string]float64{"young": float64(f.Heap.YoungCollections), "full": float64(f.Heap.FullCollections)})
	seconds("collection_pause_seconds_total", "Time for which collections stopped the program.", f.Heap.PauseSeconds)
	count("classes", "Classes that are loaded.", f.Classes)
	return b.String()
}
