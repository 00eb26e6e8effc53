package irtext

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// separator comes between the input of a test and its result.
const separator = "=>\n"

// CheckFiles compares what run makes of the input in each testdata/*.ir with the result there, or else rewrites that.
func CheckFiles(t *testing.T, update bool, run func(t *testing.T, input string) string) {
	files, _ := filepath.Glob("testdata/*.ir")
	if len(files) == 0 {
		t.Fatal("no test files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			input, want, _ := strings.Cut(string(text), separator)
			if got := run(t, input); update {
				err = os.WriteFile(file, []byte(input+separator+got), 0o644)
			} else if got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}
