package live

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"dewar/internal/observe/sampler"
)

// second is what a VM does in one second: processor time in a slow tier, in C2's code and in C, and C2's queue after it.
type second struct {
	slow, fast, native float64
	queued             int
}

func TestJudge(t *testing.T) {
	cold, hot, light := second{slow: 0.8, fast: 0.2}, second{slow: 0.05, fast: 0.9}, second{fast: 0.03}
	for name, c := range map[string]struct {
		run  []second
		want Warmth
	}{
		"cold":                          {[]second{cold, cold, cold}, Warming},
		"hot, but not for long enough":  {[]second{cold, hot}, Warming},
		"hot":                           {[]second{cold, hot, hot}, Warm},
		"deoptimised again":             {[]second{hot, hot, cold}, Warming},
		"with more to compile":          {[]second{hot, hot, {fast: 1, queued: 3}}, Warming},
		"mostly in C":                   {[]second{{fast: 0.1, native: 0.9}, {fast: 0.1, native: 0.9}}, Warm},
		"idle":                          {[]second{{}, {}, {}}, Idle},
		"idle, but not for long enough": {[]second{{}}, Warming},
		"idle after cold work":          {[]second{cold, {}, {}}, Warming},
		"light traffic":                 {[]second{light, light}, Idle},
		"enough light traffic":          {[]second{light, light, light}, Warm},
	} {
		judge, all := Judge{Seconds: 2, Share: 0.9}, second{}
		got, _ := judge.Add(new(Figures))
		for i, s := range c.run {
			all = second{all.slow + s.slow, all.fast + s.fast, all.native + s.native, s.queued}
			f := &Figures{UptimeSeconds: float64(i + 1), CPUSeconds: map[string]float64{
				sampler.Profiling.String(): all.slow, sampler.Optimised.String(): all.fast, sampler.Native.String(): all.native,
			}}
			f.Queued.C2 = all.queued
			got, _ = judge.Add(f)
		}
		if got != c.want {
			t.Errorf("%s: verdict %d, want %d", name, got, c.want)
		}
	}
}

func TestAddressesAreLoopbackUnlessWrittenOut(t *testing.T) {
	const bad = ""
	for text, want := range map[string]string{
		"9404": "127.0.0.1:9404", ":9404": "127.0.0.1:9404", "localhost:0": "127.0.0.1:0", "[::1]:80": "[::1]:80", "0.0.0.0:1": "0.0.0.0:1",
		"65536": bad, "-1": bad, "example.test:80": bad, "::1": bad, "yes": bad,
	} {
		if got, err := parseAddress(text); (err != nil) != (want == bad) || err == nil && got.String() != want {
			t.Errorf("%q is %v (%v), want %q", text, got, err, want)
		}
	}
}

func TestHTTP(t *testing.T) {
	for request, want := range map[string]struct {
		status int
		body   string
	}{
		"GET /metrics HTTP/1.1\r\nHost: a\r\n\r\n": {200, "up 1\n"},
		"GET /metrics?a=b HTTP/1.0\n\n":            {200, "up 1\n"},
		"HEAD /metrics HTTP/1.1\r\n\r\n":           {200, ""},
		"GET / HTTP/1.1\r\n\r\n":                   {404, "The metrics are at /metrics.\n"},
		"POST /metrics HTTP/1.1\r\n\r\n":           {405, ""},
		"":                                         {400, ""},
		"GET /metrics HTTP/1.1\r\n" + strings.Repeat("A: b\r\n", 4000) + "\r\n": {400, ""},
	} {
		var reply strings.Builder
		answerHTTP(struct {
			io.Reader
			io.Writer
		}{strings.NewReader(request), &reply}, func() string { return "up 1\n" })
		response, err := http.ReadResponse(bufio.NewReader(strings.NewReader(reply.String())), nil)
		if _, body, _ := strings.Cut(reply.String(), "\r\n\r\n"); err != nil || response.StatusCode != want.status || body != want.body {
			t.Errorf("%.40q got %q (%v)", request, &reply, err)
		}
	}
}
