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
func TestRandom(t *testing.T) {
	dir := filepath.Join(workDir, "random")
	must(t, os.MkdirAll(dir, 0o755))
	var sources []string
	for i := range *seedCount {
		sources = append(sources, filepath.Join(dir, randomjava.ClassName(*firstSeed+i)+".java"))
		must(t, os.WriteFile(sources[i], []byte(randomjava.Program(*firstSeed+i)), 0o644))
	}
	compileJava(t, dir, sources)
	for i := range *seedCount {
		seed := *firstSeed + i
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("to repeat: go test ./test -run TestRandom -seed %d -seeds 1 -keep /tmp/random", seed)
				}
			})
			args := []string{"-cp", dir, randomjava.ClassName(seed)}
			interpreted := run(t, dewar(t), modes[0].flags, args...)
			interpreted.expect(t, run(t, installed.Tool("java"), "-Xint", args...).stdout, 0)
			for _, m := range modes[1:] {
				t.Run(m.name, func(t *testing.T) { m.check(t, args, interpreted.stdout, 0) })
			}
		})
	}
}
