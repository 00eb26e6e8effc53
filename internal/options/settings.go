package options

import (
	"fmt"
	"slices"
	"strings"
)

// Setting is a flag as a running VM reports it.
type Setting struct {
	Name   string
	Value  any // a bool, an int, a uint64, a float64 or a string
	Origin Origin
}

// Origin says who chose a value, in the words of -XX:+PrintFlagsFinal.
type Origin string

// The origins.
const (
	ByDefault     Origin = "default"
	ByCommandLine Origin = "command line"
	ByErgonomics  Origin = "ergonomic"
)

// fixedSettings answer, under HotSpot's names, what scripts ask about the collector and libraries about the size of objects.
var fixedSettings = [...]Setting{
	{"UseCompressedOops", true, ByDefault},
	{"UseCompressedClassPointers", true, ByDefault},
	{"UseCompactObjectHeaders", true, ByDefault},
	{"ObjectAlignmentInBytes", 8, ByDefault},
	{"UseG1GC", false, ByDefault},
	{"UseSerialGC", false, ByDefault},
	{"UseParallelGC", false, ByDefault},
	{"UseZGC", false, ByDefault},
	{"G1HeapRegionSize", uint64(0), ByDefault},
	{"G1ReservePercent", 0, ByDefault},
	{"InitiatingHeapOccupancyPercent", 0, ByDefault},
}

// Settings lists every flag by name, given the limit that the heap has ended up with.
func (o *Options) Settings(maxHeapBytes int) []Setting {
	settings, defaults := slices.Clone(fixedSettings[:]), Default()
	for _, name := range flagNames() {
		s := Setting{Name: name, Origin: ByDefault}
		s.Value, _ = o.Flag(name)
		if usual, _ := defaults.Flag(name); s.Value != usual {
			s.Origin = ByCommandLine
		} else if name == "MaxHeapSize" {
			s.Value, s.Origin = uint64(maxHeapBytes), ByErgonomics
		}
		settings = append(settings, s)
	}
	slices.SortFunc(settings, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	return settings
}

// Chosen spells the settings that differ from their defaults as a command line.
func Chosen(settings []Setting) string {
	var chosen []string
	for _, s := range settings {
		if s.Origin != ByDefault {
			chosen = append(chosen, s.Option())
		}
	}
	return strings.Join(chosen, " ")
}

// Row is the line of -XX:+PrintFlagsFinal, in the columns that scripts expect.
func (s Setting) Row() string {
	kind, text := "ccstr", fmt.Sprint(s.Value)
	switch s.Value.(type) {
	case bool:
		kind = "bool"
	case int:
		kind = "intx"
	case uint64:
		kind = "size_t"
	case float64:
		kind, text = "double", fmt.Sprintf("%f", s.Value)
	}
	return fmt.Sprintf("%9s %-40s = %-30s %20s {%s}", kind, s.Name, text, "{product}", s.Origin)
}

// Option is the argument that gives the flag its value.
func (s Setting) Option() string {
	switch s.Value {
	case true:
		return "-XX:+" + s.Name
	case false:
		return "-XX:-" + s.Name
	}
	return fmt.Sprintf("-XX:%s=%v", s.Name, s.Value)
}
