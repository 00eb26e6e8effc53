package completion

import (
	"strings"
	"testing"
)

const sampleHelp = `Usage: dewar [options] <mainclass>
       dewar [options] -jar <jarfile>
       dewar cache [list | clean]
       dewar home [<folder>]       make a folder

dewar is a Java Virtual Machine.
    -Xmx<size>, -Xms<size>      sizes, such as -Xmx1g
    -Xverify:all|none           verify
    --class-path <path>
                                -not an option
    -XX:AOTCache=<file>         use a cache
`

func TestCandidates(t *testing.T) {
	for line, want := range map[string]string{
		"dewar":              "",
		"dewar ":             "cache home",
		"dewar cache ":       "clean list",
		"dewar cache l":      "list",
		"dewar home ":        "",
		"dewar -X":           "-XX: -Xms -Xmx -Xverify:all -Xverify:none",
		"dewar -ea --":       "--class-path",
		"dewar -n":           "",
		"dewar -jar ":        "",
		"dewar -ea c":        "",
		"dewar -ea -XX:+Inl": "-XX:+Inline",
	} {
		if got := strings.Join(candidates(line, sampleHelp, []string{"-XX:+Inline", "-XX:-Inline"}), " "); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}
