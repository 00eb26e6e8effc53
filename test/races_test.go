package test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var raceRounds = flag.Int("race-rounds", 0, "make the programs that race threads this many times as long")

// TestLongRaces is the long form of two programs, which TestPrograms runs for one round with the first seed.
func TestLongRaces(t *testing.T) {
	if *raceRounds == 0 {
		t.Skip("needs -race-rounds")
	}
	for _, name := range []string{"Litmus", "Races"} {
		p, classes := readProgram(t, "testdata/programs/"+name+".java"), t.TempDir()
		compileJava(t, classes, []string{p.stem + ".java"})
		want, err := os.ReadFile(p.outputPath())
		must(t, err)
		for seed, m := range modes {
			args := strings.Fields(fmt.Sprintf("%s -Drounds=%d -Dseed=%d -cp %s %s", p.flags, *raceRounds, 2+seed, classes, name))
			t.Run(name+"/"+m.name, func(t *testing.T) { m.check(t, args, string(want), 0) })
		}
	}
}
