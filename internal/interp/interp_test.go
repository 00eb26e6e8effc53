package interp_test

import (
	"testing"

	"dewar/internal/baseline/enginetest"
	"dewar/internal/interp"
)

func interpret(*enginetest.Machine) {}

func TestPrograms(t *testing.T) { enginetest.Check(t, interpret) }

func TestProfiling(t *testing.T) { enginetest.CheckProfiling(t, interpret) }

func BenchmarkGenerate(b *testing.B) {
	enginetest.Load(b)
	for b.Loop() {
		interp.Generate(interp.Config{Count: true, ArrayClass: enginetest.ArrayClass})
	}
}
