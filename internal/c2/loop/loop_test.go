package loop_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/ir/irtext"
	"dewar/internal/c2/loop"
	"dewar/internal/c2/loop/vector"
	"dewar/internal/c2/opt"
)

var update = flag.Bool("update", false, "rewrite the expected graphs")

// A file in testdata has a comment, a line that names a pass, a graph, and after this line the simplified result.
const separator = "=>\n"

func accelerate(s loop.Settings) func(*fold.Builder) bool {
	s.StripTrips = 1000
	return func(b *fold.Builder) bool { return loop.Accelerate(b, s) }
}

var passes = map[string]func(*fold.Builder) bool{
	"peel": loop.Peel, "unswitch": loop.Unswitch, "closedforms": loop.ClosedForms,
	"fullunroll":   func(b *fold.Builder) bool { return loop.UnrollFully(b, 16) },
	"stripmine":    accelerate(loop.Settings{MaxUnroll: 1}),
	"unroll":       accelerate(loop.Settings{MaxUnroll: 2}),
	"idioms":       accelerate(loop.Settings{Fills: true, Copies: true}),
	"avx2":         accelerate(loop.Settings{Vectors: vector.Target{Bytes: 32}}),
	"avx512":       accelerate(loop.Settings{Vectors: vector.Target{Bytes: 64}}),
	"sinkcounters": func(b *fold.Builder) bool { return loop.SinkCounters(b.F) },
}

func TestPasses(t *testing.T) {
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
			if got := runPass(t, input); *update {
				if err := os.WriteFile(file, []byte(input+separator+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func runPass(t *testing.T, input string) string {
	_, input, _ = strings.Cut(input, "\npass ")
	name, graph, _ := strings.Cut(input, "\n")
	f, b := ir.NewFunc(), new(fold.Builder)
	b.Start(f, nil)
	if err := irtext.Read(f, graph); err != nil {
		t.Fatal(err)
	}
	f.Analyse()
	verify := func() {
		if err := f.Verify(); err != nil {
			t.Fatalf("%v\n%v", err, f)
		}
	}
	opt.Simplify(b, opt.Loops{})
	if !passes[name](b) {
		return "unchanged\n"
	}
	if verify(); name != "sinkcounters" {
		opt.Simplify(b, opt.Loops{})
		opt.Straighten(f)
	}
	opt.DeadCode(f)
	verify()
	return strings.ReplaceAll(f.String(), fmt.Sprintf(",%d,", ir.KernelResult(0, ir.Int).Offset), ",RESULT,")
}
