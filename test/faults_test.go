package test

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var plant = flag.String("plant", "", "build dewar with each fault that matches this `pattern`, and look for it with the random programs")

// A fault is a change to one source file that makes a compiler wrong.
type fault struct{ name, file, old, planted string }

func readFaults(t *testing.T) (faults []fault) {
	archive, err := txtar.ParseFile("testdata/faults.txtar")
	must(t, err)
	for _, f := range archive.Files {
		lines, unescape := strings.Split(string(f.Data), "\n"), strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace
		file, err := filepath.Abs(filepath.Join("../internal", lines[0]))
		must(t, err)
		faults = append(faults, fault{f.Name, file, unescape(lines[1]), unescape(lines[2])})
	}
	return faults
}

// apply returns the source with the fault in it.
func (f fault) apply(t *testing.T) []byte {
	source, err := os.ReadFile(f.file)
	must(t, err)
	if count := strings.Count(string(source), f.old); count != 1 {
		t.Fatalf("%s has %q %d times; update testdata/faults.txtar", f.file, f.old, count)
	}
	return []byte(strings.Replace(string(source), f.old, f.planted, 1))
}

// build makes an executable with the fault, and leaves the source as it is.
func (f fault) build(t *testing.T) string {
	dir := filepath.Join(workDir, f.name)
	must(t, os.MkdirAll(dir, 0o755))
	changed, overlay, executable := filepath.Join(dir, "changed.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "dewar")
	must(t, os.WriteFile(changed, f.apply(t), 0o644))
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{f.file: changed}})
	must(t, err)
	must(t, os.WriteFile(overlay, replacements, 0o644))
	must(t, runTool("go", "build", "-overlay", overlay, "-o", executable, "../cmd/dewar"))
	return executable
}

// TestPlantedFaults shows that TestRandom can fail. A program counts only if it passes without the fault.
func TestPlantedFaults(t *testing.T) {
	if *plant == "" {
		t.Skip("needs -plant")
	}
	var hidden []fault
	faulty := map[string]string{}
	for _, f := range readFaults(t) {
		if matches, _ := filepath.Match(*plant, f.name); matches {
			hidden, faulty[f.name] = append(hidden, f), f.build(t)
		}
	}
	count := cmp.Or(*seedCount, quickSeeds)
	for b := range randomBatches(t, families, count) {
		b.restarts = 0
		want := b.onHotSpot(t)
		for _, r := range slices.Backward(b.routes(routes)) { // most faults are in C2
			var sound map[string]result
			hidden = slices.DeleteFunc(hidden, func(f fault) bool {
				got := b.onDewar(t, faulty[f.name], r)
				differing := b.differing(got, want)
				if len(differing) > 0 && sound == nil {
					sound = b.onDewar(t, dewar(t), r)
				}
				differing = slices.DeleteFunc(differing, func(name string) bool { return sound[name].checksum != want[name].checksum })
				if len(differing) > 0 {
					t.Logf("%s: caught on the route %s by %d programs; %s gave %.60q", f.name, r.name, len(differing), differing[0], got[differing[0]].checksum)
				}
				return len(differing) > 0
			})
		}
		if len(hidden) == 0 {
			return
		}
	}
	for _, f := range hidden {
		t.Errorf("%s: not caught by %d programs", f.name, count)
	}
}

func TestFaultsStillApply(t *testing.T) {
	for _, f := range readFaults(t) {
		f.apply(t)
	}
}
