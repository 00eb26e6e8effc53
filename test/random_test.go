package test

import (
	"cmp"
	"flag"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"dewar/test/randomjava"
	"dewar/test/randomjava/grammar"
)

var (
	firstSeed  = flag.Int("seed", 0, "seed of the first random program")
	seedCount  = flag.Int("seeds", 0, "number of random programs; each test has a quick default")
	routeCount = flag.Int("routes", len(routes), "number of routes for each batch of random programs; they take turns")
	shrinks    = flag.Int("shrink", 1, "shrink so many failing random programs of each batch")
)

const batchSize, quickSeeds = 500, 120

// families take turns, by seed.
var families = []*randomjava.Family{randomjava.Java, randomjava.Bytecode, randomjava.Java, randomjava.Bytecode, randomjava.Java, randomjava.ArrayLoops}

// randomBatches yields the programs that the flags ask for. A seed has the same batch number whatever the flags.
func randomBatches(t *testing.T, families []*randomjava.Family, count int) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		for from, end := *firstSeed, *firstSeed+count; from < end; from += batchSize - from%batchSize {
			programs := map[string]randomjava.Program{}
			for seed := from; seed < end && seed/batchSize == from/batchSize; seed++ {
				programs[fmt.Sprint("Random", seed)] = families[seed%len(families)].Generate(uint64(seed))
			}
			b := newBatch(t, filepath.Join(workDir, fmt.Sprint("random", from)), programs)
			if b.number = from / batchSize; b.refusal != nil {
				t.Errorf("a grammar is wrong: %.4000v", b.refusal)
			}
			if !yield(b) {
				return
			}
			if *keep == "" {
				must(t, os.RemoveAll(b.dir))
			}
		}
	}
}

func TestRandom(t *testing.T) { compareRandom(t, families, routes, cmp.Or(*seedCount, quickSeeds)) }

func TestRandomReferences(t *testing.T) {
	compareRandom(t, []*randomjava.Family{randomjava.References}, referenceRoutes, cmp.Or(*seedCount, quickSeeds/3))
}

// compareRandom compares each route with HotSpot, and counts the programs that have really taken it.
func compareRandom(t *testing.T, families []*randomjava.Family, routes []route, count int) {
	ran, reached := map[string]int{}, map[string]int{}
	for b := range randomBatches(t, families, count) {
		want := b.onHotSpot(t)
		for _, name := range b.names {
			if !want[name].isValid() {
				t.Errorf("%s on HotSpot: %s", name, want[name].checksum)
			}
		}
		var failed []string
		for _, r := range b.routes(routes) {
			got := b.onDewar(t, dewar(t), r)
			for name, result := range got {
				if ran[r.name]++; want[name].isValid() && r.sign.MatchString(result.log) {
					reached[r.name]++
				}
			}
			for _, name := range b.differing(got, want) {
				if slices.Contains(failed, name) {
					continue
				}
				t.Errorf("%s, %s (%s): got %s, want %s", name, r.name, r.flags, got[name].checksum, want[name].checksum)
				if failed = append(failed, name); len(failed) <= *shrinks {
					t.Logf("shrunk:\n%s", shrink(t, dewar(t), b.programs[name], r).Listing(name))
				}
			}
		}
	}
	for _, r := range routes {
		t.Logf("%-11s ran %d, reached by %d", r.name, ran[r.name], reached[r.name])
		if ran[r.name] >= 100 && reached[r.name] < ran[r.name]/10 {
			t.Errorf("hardly any program takes the route %s", r.name)
		}
	}
}

// shrink returns a smaller program on which a route differs from HotSpot.
func shrink(t *testing.T, vm string, p randomjava.Program, r route) randomjava.Program {
	p.Text = grammar.Shrink(p.Text, func(texts []grammar.Text) (fails []bool) {
		nameOf := func(i int) string { return fmt.Sprintf("Random%04d", i) }
		programs := map[string]randomjava.Program{}
		for i, text := range texts {
			programs[nameOf(i)] = randomjava.Program{Family: p.Family, Text: text}
		}
		b := newBatch(t, t.TempDir(), programs)
		differing := b.differing(b.onDewar(t, vm, r), b.onHotSpot(t))
		for i := range texts {
			fails = append(fails, slices.Contains(differing, nameOf(i)))
		}
		return fails
	})
	return p
}
