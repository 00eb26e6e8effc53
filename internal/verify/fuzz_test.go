package verify

import (
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
)

// FuzzClass checks that no class file causes a Go panic, and that what is accepted is safe for the analyses that trust it.
func FuzzClass(f *testing.F) {
	find, names := library(f)
	for i, name := range names {
		if data := find(name).Bytes; len(data) < 2500 && i%8 == 0 {
			f.Add(data, i%16 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, inferring bool) {
		class, err := classfile.Parse(data, classfile.Options{})
		if err != nil {
			return
		}
		v := newVerifier(class, credulous{})
		if v.inferring = inferring; v.verifyMethods() != nil {
			return
		}
		for i := range class.Methods {
			if m := &class.Methods[i]; m.HasCode() {
				checkAnalyses(t, m)
			}
		}
	})
}

func checkAnalyses(t *testing.T, m *classfile.Method) {
	frames, graph := flow.NewFrames(m), flow.NewGraph(m)
	for in := range bytecode.All(m.Code().Bytes) {
		if b := graph.BlockAt(in.BCI); b.Reachable && !graph.HasSubroutines && frames.Depth(in.BCI) > m.Code().MaxStack {
			t.Errorf("%v has %d operands at %d", m, frames.Depth(in.BCI), in.BCI)
		}
	}
	graph.LiveIn(&graph.Blocks[0])
	bytecode.Disassemble(m)
}

type credulous struct{}

func (credulous) IsInterface(string) bool               { return false }
func (credulous) IsSubclass(_, _ string) bool           { return true }
func (credulous) IsProtectedAccess(_, _, _ string) bool { return false }
