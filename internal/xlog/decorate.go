package xlog

import (
	"math/bits"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// decorators are in the order in which they are printed, whatever the order in the option.
var decorators = [...]struct{ name, short string }{
	{"time", "t"}, {"utctime", "utc"}, {"uptime", "u"}, {"timemillis", "tm"}, {"uptimemillis", "um"}, {"timenanos", "tn"},
	{"uptimenanos", "un"}, {"hostname", "hn"}, {"pid", "p"}, {"tid", "ti"}, {"level", "l"}, {"tags", "tg"},
}

func decoratorNamed(word string) string {
	for _, d := range decorators {
		if word == d.name || word == d.short {
			return d.name
		}
	}
	return ""
}

func decorate(chosen []string, topic Topics, now time.Time, uptime time.Duration) (prefix string) {
	if chosen == nil {
		chosen = []string{"uptime", "level", "tags"}
	}
	for _, d := range decorators {
		if slices.Contains(chosen, d.name) {
			prefix += "[" + decoration(d.name, topic, now, uptime) + "]"
		}
	}
	if prefix != "" {
		prefix += " "
	}
	return prefix
}

func decoration(name string, topic Topics, now time.Time, uptime time.Duration) string {
	const iso8601 = "2006-01-02T15:04:05.000-0700"
	switch name {
	case "time":
		return now.Format(iso8601)
	case "utctime":
		return now.UTC().Format(iso8601)
	case "uptime":
		return strconv.FormatFloat(uptime.Seconds(), 'f', 3, 64) + "s"
	case "timemillis":
		return strconv.FormatInt(now.UnixMilli(), 10) + "ms"
	case "uptimemillis":
		return strconv.FormatInt(uptime.Milliseconds(), 10) + "ms"
	case "timenanos":
		return strconv.FormatInt(now.UnixNano(), 10) + "ns"
	case "uptimenanos":
		return strconv.FormatInt(uptime.Nanoseconds(), 10) + "ns"
	case "hostname":
		host, _ := os.Hostname() // empty if there is none
		return host
	case "pid":
		return strconv.Itoa(os.Getpid())
	case "tid":
		return strconv.Itoa(syscall.Gettid())
	case "level":
		return "info"
	}
	return topicTags[bits.TrailingZeros32(uint32(topic))]
}
