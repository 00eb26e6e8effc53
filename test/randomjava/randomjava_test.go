package randomjava

import (
	"slices"
	"testing"
)

func TestEveryProductionIsUsed(t *testing.T) {
	for _, text := range slices.Concat(
		Java.grammar().Unused(2000, Java.size, Java.start, ArrayLoops.start),
		Bytecode.grammar().Unused(600, Bytecode.size, Bytecode.start),
		References.grammar().Unused(10000, References.size, References.start),
	) {
		t.Errorf("no program has %s", text)
	}
}

func TestSeedFixesProgram(t *testing.T) {
	for _, f := range []*Family{Java, ArrayLoops, Bytecode, References} {
		if first := f.Generate(7); first != f.Generate(7) || first == f.Generate(8) {
			t.Errorf("%s: programs do not follow from their seeds", f.Name)
		}
	}
}
