package c1_test

import (
	"fmt"
	"testing"

	"dewar/internal/baseline/enginetest"
	"dewar/internal/c1"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/profile"
)

type toyVM struct{ *enginetest.Machine }

func (vm toyVM) Method(id meta.MethodID) (*classfile.Method, intrinsic.Intrinsic) {
	return vm.Methods[id.Get().Index].File, intrinsic.Intrinsic{}
}

func (vm toyVM) Link(id meta.MethodID, bci int) meta.Link { return linkOf(vm, id, bci) }

func linkOf(vm c1.VM, id meta.MethodID, bci int) meta.Link {
	return id.Get().LinkAt(bci).Snapshot()
}

func (toyVM) ArrayClass(k classfile.Kind) meta.ClassID { return enginetest.ArrayClass(k) }

func (toyVM) FieldOffset(_, _ string) uint32 { panic("the toy has no intrinsics") }

func engine(t *testing.T, tier int, linked bool) enginetest.Engine {
	var compiler c1.Compiler
	return func(m *enginetest.Machine) {
		if linked {
			m.LinkAll()
		}
		for _, method := range m.Methods {
			if tier == c1.Profiling && method.Profile == 0 {
				method.Profile = mem.Low(profile.New(method.File.Code().Bytes, nil))
			}
			compiled, err := compiler.Compile(toyVM{m}, method.ID(), tier)
			if err != nil {
				t.Errorf("%v in\n%x", err, method.File.Code().Bytes)
				continue
			}
			method.Entry = code.Install(compiled).Start
		}
	}
}

func TestPrograms(t *testing.T) {
	for tier := c1.Plain; tier <= c1.Profiling; tier++ {
		for _, linked := range []bool{false, true} {
			t.Run(fmt.Sprint("tier ", tier, " linked ", linked), func(t *testing.T) { enginetest.Check(t, engine(t, tier, linked)) })
		}
	}
}

func TestProfiling(t *testing.T) {
	enginetest.CheckProfiling(t, engine(t, c1.Profiling, false))
	enginetest.CheckProfiling(t, engine(t, c1.Profiling, true))
}
