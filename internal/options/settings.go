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
	ByManagement  Origin = "management"
)

// fixedSettings answer, under HotSpot's names, what scripts ask about the collector and libraries about the size of objects.
var fixedSettings = [...]Setting{
	{"UseCompressedOops", true, ByDefault},
	{"UseCompressedClassPointers", true, ByDefault},
	{"UseCompactObjectHeaders", true, ByDefault},
	{"ObjectAlignmentInBytes", 8, ByDefault},
	{"G1HeapRegionSize", uint64(0), ByDefault},
	{"G1ReservePercent", 0, ByDefault},
	{"InitiatingHeapOccupancyPercent", 0, ByDefault},
}

// Choose records the value that the VM, while it starts, has given a flag that may be left to it.
func (o *Options) Choose(name string, value any) {
	o.chosen = append(o.chosen, Setting{name, value, ByErgonomics})
}

// Settings lists every flag by name.
func (o *Options) Settings() []Setting {
	settings, defaults := slices.Clone(fixedSettings[:]), Default()
	for _, name := range flagNames() {
		s := Setting{Name: name, Origin: ByDefault}
		s.Value, _ = o.Flag(name)
		if usual, _ := defaults.Flag(name); slices.Contains(o.managed, name) {
			s.Origin = ByManagement
		} else if s.Value != usual {
			s.Origin = ByCommandLine
		} else if i := slices.IndexFunc(o.chosen, func(s Setting) bool { return s.Name == name }); i >= 0 {
			s = o.chosen[i]
		}
		settings = append(settings, s)
	}
	slices.SortFunc(settings, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	return settings
}

// IsManageable reports whether a running program may change a flag.
func IsManageable(name string) bool {
	return name == "HeapDumpOnOutOfMemoryError" || name == "HeapDumpPath" || name == "ShowCodeDetailsInExceptionMessages"
}

// Manage gives such a flag a value of its type.
func (o *Options) Manage(s Setting) {
	if o.apply(s.Option()) == nil && !slices.Contains(o.managed, s.Name) {
		o.managed = append(o.managed, s.Name)
	}
}

// Unusual spells the settings that differ from their defaults as a command line.
func (o *Options) Unusual() string {
	var chosen []string
	for _, s := range o.Settings() {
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
