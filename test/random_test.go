package test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"dewar/test/randomjava"
)

var (
	firstSeed = flag.Uint64("seed", 1, "seed of the first random program")
	seedCount = flag.Uint64("seeds", 4, "number of random programs")
)

// TestRandom compares every mode with the interpreter, and the interpreter with HotSpot.
func TestRandom(t *testing.T) { checkRandom(t, randomjava.ClassName, randomjava.Program, modes[1:]) }

// TestArrayLoops does the same for loops over arrays, in each form that C2 can give them.
func TestArrayLoops(t *testing.T) {
	const batch = "-Xbatch -XX:+VerifyIR"
	checkRandom(t, randomjava.LoopClassName, randomjava.LoopProgram, []mode{
		{"widest", batch},
		{"avx2", batch + " -XX:UseAVX=2"},
		{"scalar", batch + " -XX:UseAVX=1"},
		{"short-strips", batch + " -XX:LoopStripMiningIter=2 -XX:-RangeCheckElimination"},
		{warmMode, "-Xbatch"},
	})
}

func checkRandom(t *testing.T, className, program func(seed uint64) string, compiled []mode) {
	testName := t.Name()
	dir := filepath.Join(workDir, "random")
	must(t, os.MkdirAll(dir, 0o755))
	var sources []string
	for i := range *seedCount {
		sources = append(sources, filepath.Join(dir, className(*firstSeed+i)+".java"))
		must(t, os.WriteFile(sources[i], []byte(program(*firstSeed+i)), 0o644))
	}
	compileJava(t, dir, sources)
	for i := range *seedCount {
		seed := *firstSeed + i
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("to repeat: go test ./test -run %s -seed %d -seeds 1 -keep /tmp/random", testName, seed)
				}
			})
			args := []string{"-cp", dir, className(seed)}
			interpreted := run(t, dewar(t), modes[0].flags, args...)
			interpreted.expect(t, run(t, installed.Tool("java"), "-Xint", args...).stdout, 0)
			for _, m := range compiled {
				t.Run(m.name, func(t *testing.T) { m.check(t, args, interpreted.stdout, 0) })
			}
		})
	}
}
