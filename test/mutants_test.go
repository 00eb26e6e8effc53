package test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dewar/internal/classfile"
	"dewar/test/mutants"
)

var (
	mutantCount = flag.Int("mutants", 1000, "number of damaged classes")
	mutantSeed  = flag.Uint64("mutant-seed", 1, "seed of the first damaged class")
)

// mutantModes reach each tier within the judge's sixty calls. Collections check the heap.
var mutantModes = []mode{
	{"interpreter", "-Xint -XX:StressGC=2000 -XX:+VerifyHeap"},
	{"compiled", "-Xbatch -XX:Tier3InvocationThreshold=3 -XX:Tier4InvocationThreshold=25 -XX:+VerifyIR -XX:StressGC=2000 -XX:+VerifyHeap"},
}

type mutant struct {
	seed uint64
	name string
	data []byte
}

// TestMutants damages classes. dewar must refuse those that HotSpot refuses, and run the others as HotSpot does.
func TestMutants(t *testing.T) {
	dir := filepath.Join(workDir, "mutants")
	subjects := compileSubjects(t, dir)
	compareVerdicts(t, dir, func(random *rand.Rand) (string, []byte) {
		class := subjects[random.IntN(len(subjects))]
		return class.Name, mutants.Of(class, random)
	})
}

// TestTangledSubroutines asks the same of random methods that are full of jsr and ret.
func TestTangledSubroutines(t *testing.T) {
	dir := filepath.Join(workDir, "subroutines")
	compileJudge(t, dir)
	must(t, os.MkdirAll(filepath.Join(dir, "subjects"), 0o755))
	compareVerdicts(t, dir, func(random *rand.Rand) (string, []byte) { return "T", mutants.Subroutines(random) })
}

func compareVerdicts(t *testing.T, dir string, makeClass func(*rand.Rand) (name string, data []byte)) {
	const batchSize = 2000
	verdicts := map[string]int{}
	for first := 0; first < *mutantCount; first += batchSize {
		var batch []mutant
		for i := first; i < min(first+batchSize, *mutantCount); i++ {
			seed := *mutantSeed + uint64(i)
			name, data := makeClass(rand.New(rand.NewPCG(seed, 0)))
			batch = append(batch, mutant{seed, name, data})
		}
		want := judge(t, dir, installed.Tool("java"), "-Xint", batch, 1)
		var finite []mutant
		for i, verdict := range want {
			if verdicts[strings.Fields(verdict)[0]]++; verdict != "endless" {
				finite = append(finite, batch[i])
			}
		}
		want = slices.DeleteFunc(want, func(verdict string) bool { return verdict == "endless" })
		for _, m := range mutantModes {
			for i, got := range judge(t, dir, dewar(t), m.flags, finite, 30) {
				if !sameVerdict(got, want[i]) {
					t.Errorf("%s, -mutants 1 -mutant-seed %d (%s):\n got %s\nwant %s", m.name, finite[i].seed, finite[i].name, got, want[i])
				}
			}
		}
	}
	t.Log(verdicts)
	if *mutantCount >= 100 && (verdicts["refused"] == 0 || verdicts["ran"] == 0) {
		t.Error("the damage was all of one kind")
	}
}

// sameVerdict allows for a class with two faults, of which each VM may name either, and for limits that differ.
func sameVerdict(got, want string) bool {
	if want == "refused although legal" {
		return strings.HasPrefix(got, "ran")
	}
	if strings.HasPrefix(want, "refused") {
		return strings.HasPrefix(got, "refused")
	}
	return got == want || strings.HasPrefix(got, "ran") && (strings.Contains(want, "StackOverflowError") || strings.Contains(want, "OutOfMemoryError"))
}

func compileJudge(t *testing.T, dir string) {
	compileJava(t, filepath.Join(dir, "judge"), []string{"testdata/mutants/Judge.java"})
}

// compileSubjects keeps the subjects off the judge's class path.
func compileSubjects(t *testing.T, dir string) (subjects []*classfile.Class) {
	sources, err := filepath.Glob("testdata/mutants/subjects/*.java")
	must(t, err)
	compileJudge(t, dir)
	compileJava(t, filepath.Join(dir, "subjects"), append([]string{"-cp", filepath.Join(dir, "judge")}, sources...))
	files, err := filepath.Glob(filepath.Join(dir, "subjects", "*.class"))
	must(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		class, err := classfile.Parse(data, classfile.Options{})
		must(t, err)
		for range min(len(class.Methods), len(data)/300+1) { // larger classes get more of the damage
			subjects = append(subjects, class)
		}
	}
	return subjects
}

// judge returns a verdict for each mutant. It starts the VM again after one that does not end.
func judge(t *testing.T, dir, vm, flags string, batch []mutant, patience int) (verdicts []string) {
	var content []byte
	for _, m := range batch {
		content = append(binary.BigEndian.AppendUint16(content, uint16(len(m.name))), m.name...)
		content = append(binary.BigEndian.AppendUint32(content, uint32(len(m.data))), m.data...)
	}
	file := filepath.Join(dir, "batch")
	must(t, os.WriteFile(file, content, 0o644))
	for len(verdicts) < len(batch) {
		o := run(t, vm, flags, "-Xmx64m", "-cp", filepath.Join(dir, "judge"), "Judge",
			filepath.Join(dir, "subjects"), file, strconv.Itoa(len(verdicts)), strconv.Itoa(patience))
		for line := range strings.Lines(o.stdout) {
			if line = strings.TrimSpace(line); line == "endless" || strings.HasPrefix(line, "ran ") || strings.HasPrefix(line, "refused ") {
				verdicts = append(verdicts, line)
			}
		}
		if o.exitCode != 0 {
			verdicts = append(verdicts, fmt.Sprintf("crashed with exit code %d\n%.1500s", o.exitCode, o.stderr))
		}
	}
	return verdicts
}
