package c1_test

import (
	"testing"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/baseline/enginetest"
	"dewar/internal/bytecode"
	"dewar/internal/c1"
	"dewar/internal/classfile"
	"dewar/internal/interp"
	"dewar/internal/intrinsic"
	"dewar/internal/jdk/jdktest"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/profile"
)

// libraryVM has the methods of java.util, with made-up links: its code is compiled but never run.
type libraryVM struct {
	toyVM
	ids   []meta.MethodID
	files []*classfile.Method
}

func loadLibrary(t testing.TB) *libraryVM {
	vm := &libraryVM{toyVM: toyVM{enginetest.Load(t)}}
	find, names := jdktest.BaseModule(t)
	for _, name := range names {
		class := find(name)
		for i := range class.Methods {
			if class.Methods[i].HasCode() {
				vm.add(&class.Methods[i])
			}
		}
	}
	return vm
}

func (vm *libraryVM) add(file *classfile.Method) {
	m, body := mem.At[meta.Method](mem.Meta.Allocate(int(unsafe.Sizeof(meta.Method{}))).Addr()), file.Code()
	*m = meta.Method{Index: uint32(len(vm.ids)), ArgSlots: uint16(file.ArgSlots()), Result: uint8(classfile.ReturnKind(file.Descriptor)),
		FrameBytes: abi.FrameBytes(body.MaxLocals, body.MaxStack), Profile: mem.Low(profile.New(body.Bytes, nil))}
	interp.Prepare(m, body.Bytes, nil)
	for in := range bytecode.All(body.Bytes) {
		if in.Op >= bytecode.Getstatic && in.Op.Has(bytecode.Links) {
			m.LinkAt(in.BCI).Publish(madeUpLink(in, &file.Class().Pool))
		}
	}
	vm.ids, vm.files = append(vm.ids, m.ID()), append(vm.files, file)
}

func madeUpLink(in bytecode.Instruction, pool *classfile.Pool) meta.Link {
	l := meta.Link{State: meta.Ready, Target: uint32(enginetest.ArrayClass(classfile.Int))}
	if pops, result := in.Effect(pool); in.Op.Has(bytecode.Invokes) {
		l.Mode, l.Target, l.Kind, l.ArgSlots = meta.CallStatic, 0, uint8(result), uint8(pops)
		if in.Op == bytecode.Invokevirtual || in.Op == bytecode.Invokeinterface {
			l.Mode = meta.CallVirtual
		}
	} else if in.Op <= bytecode.Putfield {
		l.Kind = uint8(classfile.KindOf(pool.Descriptor(in.Index)))
	}
	return l
}

func (vm *libraryVM) Method(id meta.MethodID) (*classfile.Method, intrinsic.Intrinsic) {
	if id == 0 {
		return nil, intrinsic.Intrinsic{}
	}
	return vm.files[id.Get().Index], intrinsic.Intrinsic{}
}

func (vm *libraryVM) Link(id meta.MethodID, bci int) meta.Link { return linkOf(vm, id, bci) }

func TestEveryMethodOfJavaUtilCompiles(t *testing.T) {
	vm := loadLibrary(t)
	var compiler c1.Compiler
	for i, id := range vm.ids {
		compiled, err := compiler.Compile(vm, id, c1.Profiling)
		if err != nil {
			t.Fatalf("%v: %v", vm.files[i], err)
		}
		entries := map[int]bool{}
		for _, e := range compiled.Entries {
			entries[int(e.BCI)] = true
		}
		for _, handler := range vm.files[i].Code().Handlers() {
			if !entries[handler.Target] {
				t.Errorf("%v: no entry for the handler at %d", vm.files[i], handler.Target)
			}
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	vm := loadLibrary(b)
	var compiler c1.Compiler
	var bytecodes, machineCode int
	for b.Loop() {
		bytecodes, machineCode = 0, 0
		for i, id := range vm.ids {
			compiled, err := compiler.Compile(vm, id, c1.Profiling)
			if err != nil {
				b.Fatal(err)
			}
			bytecodes, machineCode = bytecodes+len(vm.files[i].Code().Bytes), machineCode+len(compiled.Bytes)
		}
	}
	b.SetBytes(int64(bytecodes))
	b.ReportMetric(float64(len(vm.ids)), "methods")
	b.ReportMetric(float64(machineCode)/float64(bytecodes), "code/bytecode")
}
