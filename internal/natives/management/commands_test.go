package management

import (
	"slices"
	"testing"
)

func TestArgumentsOfACommand(t *testing.T) {
	for text, want := range map[string][]string{
		"  ":                      nil,
		"-l -all=false":           nil,
		"-gz=1  heap.hprof -all":  {"heap.hprof"},
		`"a heap" '-it"s' second`: {"a heap", `-it"s`, "second"},
		`users' "unclosed quote`:  {"users'", "unclosed quote"},
	} {
		if got := argumentsIn(text); !slices.Equal(got, want) {
			t.Errorf("%q has the arguments %q, want %q", text, got, want)
		}
	}
}
