package interp_test

import (
	"testing"

	"dewar/internal/baseline/enginetest"
	"dewar/internal/classfile"
	"dewar/internal/interp"
	"dewar/internal/meta"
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

func TestGuardedLinkBecomesReadyOnceItsClassIsInitialised(t *testing.T) {
	m := enginetest.Load(t, enginetest.Source{Flags: classfile.AccStatic, Name: "f", Descriptor: "()V", Code: "iconst_1 | putstatic T i I | return"})
	m.LinkAll()
	link := m.Methods[0].LinkAt(1)
	for _, step := range []struct {
		class meta.InitState
		link  meta.LinkState
	}{{meta.Initialising, meta.Guarded}, {meta.Initialised, meta.Ready}} {
		link.Guard.Get().State = step.class
		if m.Call(); link.State != step.link || len(m.Requests) != 0 {
			t.Errorf("class state %d: link state %d, after requests %v", step.class, link.State, m.Requests)
		}
	}
}
