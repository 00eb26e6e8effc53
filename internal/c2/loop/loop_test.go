package loop_test

import (
	"flag"
	"fmt"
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

func accelerate(s loop.Settings) func(*fold.Builder) bool {
	s.StripTrips = 1000
	return func(b *fold.Builder) bool { return loop.Accelerate(b, s) }
}

var passes = map[string]func(*fold.Builder) bool{
	"peel": loop.Peel, "unswitch": loop.Unswitch, "closedforms": loop.ClosedForms,
	"fullunroll":   func(b *fold.Builder) bool { return loop.UnrollFully(b, 16) },
	"unrollarrays": func(b *fold.Builder) bool { return loop.UnrollOverNewArrays(b, 16) },
	"stripmine":    accelerate(loop.Settings{MaxUnroll: 1}),
	"unroll":       accelerate(loop.Settings{MaxUnroll: 2}),
	"idioms":       accelerate(loop.Settings{Fills: true, Copies: true}),
	"avx2":         accelerate(loop.Settings{Vectors: vector.Target{Bytes: 32}}),
	"avx512":       accelerate(loop.Settings{Vectors: vector.Target{Bytes: 64}}),
	// With no unrolling or strips, a loop that has no bulk form stays as it is.
	"bulk": func(b *fold.Builder) bool {
		return loop.Accelerate(b, loop.Settings{Vectors: vector.Target{Bytes: 64}, Fills: true, Copies: true})
	},
	"sinkcounters": func(b *fold.Builder) bool { return loop.SinkCounters(b.F) },
}

// A file in testdata has a comment, a line that names a pass, a graph, and the simplified result.
func TestPasses(t *testing.T) { irtext.CheckFiles(t, *update, runPass) }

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
