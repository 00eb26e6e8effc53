package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dewar/internal/jdk"
)

// A claim is a comment before a method of Shapes.java: "has" or "lacks", a pattern for the method's last graph,
// and perhaps "unless" and the flag that makes it false.
var (
	claimLine  = regexp.MustCompile(`^ *// (has|lacks) (.+?)(?: unless (-\S+))?\n`)
	graphLines = regexp.MustCompile(`(?m)^b0:.*\n((b\d|#|  [a-z]).*\n)*`)
	methodLine = regexp.MustCompile(`^ *static int (\w+)\(int n\)`)
)

// TestOptimisations checks, from bytecode to the last pass, that each optimisation happens and that its flag stops it.
func TestOptimisations(t *testing.T) {
	needNewest(t)
	const source = "testdata/optimisations/Shapes.java"
	text, err := os.ReadFile(source)
	must(t, err)
	classes := filepath.Join(workDir, "optimisations")
	compileJava(t, classes, []string{source})
	var claims [][]string
	for line := range strings.Lines(string(text)) {
		if claim := claimLine.FindStringSubmatch(line); claim != nil {
			claims = append(claims, claim)
		} else if method := methodLine.FindStringSubmatch(line); method != nil && claims != nil {
			checkClaims(t, classes, method[1], claims)
			claims = nil
		}
	}
}

func checkClaims(t *testing.T, classes, method string, claims [][]string) {
	t.Run(method, func(t *testing.T) {
		t.Parallel()
		graphWith := func(flag string) string {
			result := run(t, dewar(t), "-Xbatch -XX:AOTMode=off -XX:+VerifyIR "+flag, "-XX:CompileCommand=dontinline,Shapes::"+method, "-XX:DumpIR=Shapes::"+method, "-cp", classes, "Shapes", method)
			start := strings.LastIndex(result.stdout, "--- Shapes::"+method+" after")
			if start < 0 || result.exitCode != 0 {
				t.Fatalf("%s compiled nothing:\n%s", result.command, result.stderr)
			}
			return graphLines.FindString(result.stdout[start:])
		}
		usual := graphWith("")
		for _, claim := range claims {
			holds := func(graph string) bool { return regexp.MustCompile(claim[2]).MatchString(graph) == (claim[1] == "has") }
			if !holds(usual) {
				t.Errorf("this is false: %s%s", claim[0], usual)
			} else if claim[3] != "" && holds(graphWith(claim[3])) {
				t.Errorf("the flag changes nothing: %s", claim[0])
			}
		}
	})
}

// TestWithoutExtensions runs the programs that lean on stubs and vectors as older processors would, and with no stubs.
func TestWithoutExtensions(t *testing.T) {
	needNewest(t)
	const noIntrinsics = "-XX:-UseCRC32Intrinsics -XX:-UseCRC32CIntrinsics -XX:-UseAdler32Intrinsics -XX:-UseMD5Intrinsics -XX:-UseSHA " +
		"-XX:-UseAES -XX:-UseGHASHIntrinsics -XX:-UseChaCha20Intrinsics -XX:-UsePoly1305Intrinsics -XX:-UseBASE64Intrinsics " +
		"-XX:-UseMultiplyToLenIntrinsic -XX:-UseSquareToLenIntrinsic -XX:-UseMontgomeryMultiplyIntrinsic -XX:-UseMontgomerySquareIntrinsic " +
		"-XX:-UseVectorizedHashCodeIntrinsic -XX:-UseVectorizedMismatchIntrinsic -XX:-UseSortIntrinsics -XX:-UseArrayFillIntrinsics " +
		"-XX:-SpecialArraysEquals -XX:-SpecialStringCompareTo -XX:-SpecialStringIndexOf -XX:-SpecialEncodeISOArray " +
		"-XX:-InlineMathNatives -XX:-InlineArrayCopy"
	classes, stems := filepath.Join(workDir, "extensions"), []string{"testdata/programs/LibraryLoops", "testdata/programs/NumericLoops"}
	compileJava(t, classes, []string{stems[0] + ".java", stems[1] + ".java"})
	for _, stem := range stems {
		want, err := os.ReadFile(stem + ".out")
		must(t, err)
		for _, m := range []mode{
			{"avx2", "-Xbatch -XX:UseAVX=2"},
			{"scalar", "-Xbatch -XX:UseAVX=0 -XX:-BlockLayoutByFrequency -XX:-ImplicitNullChecks"},
			{"bytecode", noIntrinsics},
		} {
			t.Run(filepath.Base(stem)+"/"+m.name, func(t *testing.T) {
				t.Parallel()
				m.check(t, []string{"-cp", classes, filepath.Base(stem)}, string(want), 0)
			})
		}
	}
}

func needNewest(t *testing.T) {
	if installed.Feature != jdk.Newest {
		t.Skip("its programs are for the newest release")
	}
}
