package opt_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/ir/irtext"
	"dewar/internal/c2/opt"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

var update = flag.Bool("update", false, "rewrite the expected graphs")

// A file in testdata has a comment, a line that names passes, a graph, and the graph that they give.
// In them, CLASS stands for a class, and alias 2 for the elements of int arrays.
func TestPasses(t *testing.T) {
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	class := meta.ClassID(mem.Meta.Allocate(int(unsafe.Sizeof(meta.Class{}))))
	class.Get().Display[1], class.Get().DisplayOffset = class, uint32(unsafe.Offsetof(meta.Class{}.Display))+4
	address := fmt.Sprintf("%#x", class)

	irtext.CheckFiles(t, *update, func(t *testing.T, input string) string {
		return strings.ReplaceAll(runPasses(t, strings.ReplaceAll(input, "CLASS", address)), address, "CLASS")
	})
}

// boxCaches answers the one question that these graphs ask: how long a cache of boxes is.
type boxCaches struct{ query.VM }

func (boxCaches) Read(query.Object, uint32, classfile.Kind) int64 { return 256 }

func runPasses(t *testing.T, input string) string {
	_, input, _ = strings.Cut(input, "passes ")
	names, graph, _ := strings.Cut(input, "\n")
	f, b := ir.NewFunc(), new(fold.Builder)
	b.Start(f, boxCaches{})
	b.ElementAccess('I')
	if err := irtext.Read(f, graph); err != nil {
		t.Fatal(err)
	}
	f.Analyse()
	escapes := opt.Escapes{Locks: true, Merges: true, BeforeForks: true}
	passes := map[string]func(*ir.Func) bool{
		"simplify":    func(*ir.Func) bool { return opt.Simplify(b, opt.Loops{}) },
		"loops":       func(*ir.Func) bool { return opt.Simplify(b, opt.Loops{Hoist: true, RangeChecks: true}) },
		"boxes":       func(*ir.Func) bool { return opt.RemoveBoxes(b) },
		"expandboxes": func(*ir.Func) bool { return opt.ExpandBoxes(b) },
		"constants":   func(*ir.Func) bool { return opt.PropagateConstants(b) },
		"carry":       func(*ir.Func) bool { return opt.CarryFields(b) },
		"straighten":  opt.Straighten, "selects": opt.Selects, "deadcode": opt.DeadCode,
		"postpone":    func(f *ir.Func) bool { return opt.PostponeAllocations(f, escapes) },
		"checkpoints": opt.DropCheckpoints, "coarsen": opt.CoarsenLocks,
		"zeroes":      opt.RedundantZeroes,
		"escape":      func(f *ir.Func) bool { return opt.ReplaceScalars(f, escapes) },
		"reassociate": opt.Reassociate, "mergestores": opt.MergeStores,
		"nestedlocks": opt.ElideNestedLocks,
		"deadstores":  opt.DeadStores, "mergechecks": opt.MergeRangeChecks, "sink": opt.Sink, "fresh": opt.FreshStores,
	}
	for _, name := range strings.Fields(names) {
		passes[name](f)
		if err := f.Verify(); err != nil {
			t.Fatalf("after %s: %v\n%v", name, err, f)
		}
	}
	return f.String()
}
