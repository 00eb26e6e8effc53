// Package stubtest runs stubs and other generated code without a JDK, on a heap of its own making.
package stubtest

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"testing"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/stubs"
	"dewar/internal/stubs/stub"
)

// Machine is a thread and its heap.
type Machine struct {
	*testing.T
	*rand.Rand
	Thread  *abi.Thread
	Stack   host.Stack
	arrays  map[int]*meta.Class
	Options *options.Options
	Fields  map[string]uint32 // offsets other than AnyField
}

const (
	heapBytes = 256 << 20
	// FellBack is the result of a stub that went to its fallback.
	FellBack = 0x0fa11bac
	// AnyField is the offset of every field that a stub asks for.
	AnyField = 12
)

var setUp = sync.OnceValue(func() error {
	if err := mem.MapAreas(); err != nil {
		return err
	}
	macro.InstallStubs(host.RequestExit())
	return mem.Commit(mem.HeapStart, heapBytes)
})

// OnMachine runs a test on a fresh machine.
func OnMachine(t *testing.T, run func(*Machine)) {
	t.Helper()
	if err := setUp(); err != nil {
		t.Fatal(err)
	}
	mem.Discard(mem.HeapStart, heapBytes)
	m := &Machine{T: t, Rand: rand.New(rand.NewPCG(1, 2)), Thread: Allocate[abi.Thread](), arrays: map[int]*meta.Class{}}
	m.Thread.TLAB.Top, m.Thread.TLAB.End = mem.HeapStart, mem.HeapStart+heapBytes-mem.PageBytes
	m.Thread.HashSeed, m.Options = 1, options.Default()
	done := make(chan any)
	err := host.StartThread(1<<20, func(stack host.Stack) {
		defer func() { done <- recover() }()
		m.Stack = stack
		run(m)
	})
	if err != nil {
		t.Fatal(err)
	}
	if failure := <-done; failure != nil {
		t.Fatal(failure)
	}
}

// AtEachWidth runs without AVX-512, and with it if the processor has it.
func AtEachWidth(t *testing.T, run func(*Machine)) {
	t.Helper()
	for _, level := range [...]int{2, 3} {
		OnMachine(t, func(m *Machine) {
			m.Options.Loops.UseAVX = level
			run(m)
		})
	}
}

// Fatalf panics, since a goroutine on a thread that C made must not exit.
func (m *Machine) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// Allocate makes a zeroed record in the meta area.
func Allocate[T any]() *T {
	return mem.At[T](mem.Meta.Allocate(int(unsafe.Sizeof(*new(T)))).Addr())
}

// Class makes a primary subclass.
func (m *Machine) Class(super *meta.Class) *meta.Class {
	c := Allocate[meta.Class]()
	c.InstanceBytes, c.DisplayOffset, c.Secondaries = 24, uint32(macro.ClassDisplay), mem.Meta.Allocate(8)
	if super != nil {
		c.Display, c.DisplayOffset = super.Display, super.DisplayOffset+4
	}
	c.Display[(c.DisplayOffset-uint32(macro.ClassDisplay))/4] = c.ID()
	return c
}

// ArrayClass makes a class of arrays of references.
func (m *Machine) ArrayClass(super, element *meta.Class) *meta.Class {
	c := m.Class(super)
	c.Flags, c.Shape, c.ElementShift, c.InstanceBytes, c.Element = meta.Array, meta.ObjectArray, 2, object.ElementsOffset(2), element.ID()
	return c
}

// Object makes an instance or an array.
func (m *Machine) Object(class *meta.Class, length int) object.Ref {
	r := object.RefAt(m.Thread.TLAB.Top)
	*object.Field[meta.ClassID](r, object.ClassOffset) = class.ID()
	*object.Field[int32](r, object.LengthOffset) = int32(length)
	m.Thread.TLAB.Top += mem.Addr(r.Bytes())
	return r
}

// Array makes an array of primitives.
func Array[T any](m *Machine, elements []T) object.Ref {
	size := int(unsafe.Sizeof(*new(T)))
	if m.arrays[size] == nil {
		c := m.Class(nil)
		for c.Flags, c.Shape = meta.Array, meta.PrimitiveArray; 1<<c.ElementShift < size; {
			c.ElementShift++
		}
		c.InstanceBytes = object.ElementsOffset(c.ElementShift)
		m.arrays[size] = c
	}
	r := m.Object(m.arrays[size], len(elements))
	copy(object.Elements[T](r), elements)
	return r
}

// Random returns values below a bound.
func Random[T ~uint8 | ~uint16 | ~uint32 | ~uint64](m *Machine, n int, bound uint64) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(m.Uint64N(bound))
	}
	return values
}

// BytesOf lays values out as memory does.
func BytesOf(values any) []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, values)
	return b
}

// Static returns a function that calls a stub. An int argument gets rubbish in its upper half, and an int64 takes two slots.
func (m *Machine) Static(class, name, descriptor string) func(...any) uint64 {
	return m.Method(class, name, descriptor, meta.Static)
}

// Method is Static for a method with any flags.
func (m *Machine) Method(class, name, descriptor string, flags meta.MethodFlags) func(...any) uint64 {
	method := Allocate[meta.Method]()
	method.Flags, method.Result = flags, uint8(classfile.ReturnKind(descriptor))
	method.ArgSlots = uint16(classfile.ArgSlots(descriptor))
	entry := stubs.Entry(stubs.Request{
		Class: class, Name: name, Descriptor: descriptor, Method: method,
		Options: m.Options, IsLoaded: func(string) bool { return true },
		FieldOffset: func(_, field string) uint32 { return cmp.Or(m.Fields[field], AnyField) },
		Fallback: func() *mem.Addr {
			entry := Allocate[mem.Addr]()
			*entry = returning(FellBack)
			return entry
		},
		IntArray: Array(m, []int32{}).ClassID(),
	})
	if entry == 0 {
		m.Fatalf("no stub for %s.%s%s", class, name, descriptor)
	}
	return func(args ...any) uint64 {
		ctx := host.CallC(m.Stack.Top, entry)
		ctx.Regs[abi.ThreadReg] = uint64(mem.Of(m.Thread))
		slot := 0
		for _, arg := range args {
			switch v := arg.(type) {
			case object.Ref:
				*ctx.Arg(m.Thread, slot) = uint64(v)
			case int:
				*ctx.Arg(m.Thread, slot) = uint64(uint32(v)) | 0xdead<<40
			case int64:
				*ctx.Arg(m.Thread, slot) = uint64(v)
				slot++
			}
			slot++
		}
		if ctx = host.Resume(m.Thread, ctx); ctx.Request != abi.Returned {
			m.Fatalf("%s%v ended in %v at %#x", name, args, ctx.Request, ctx.PC-entry)
		}
		if result := ctx.Regs[abi.ResultReg]; classfile.Kind(method.Result).Slots() == 2 {
			return result
		}
		return uint64(uint32(ctx.Regs[abi.ResultReg]))
	}
}

func returning(value int32) mem.Addr {
	var a stub.Assembler
	a.Jmp(a.Returning(value))
	return a.Install(code.Stub, "test").Start
}

// Expect compares an int result.
func (m *Machine) Expect(got uint64, want int, what ...any) {
	m.Helper()
	if int32(got) != int32(want) {
		m.Fatalf("%v: got %d, want %d", what, int32(got), int32(want))
	}
}

// IsDirty reports whether a slot's card is marked.
func IsDirty(slot object.Slot) bool {
	return *mem.At[byte](mem.CardsStart + mem.Addr(slot)>>mem.CardShift) == mem.CardDirty
}

// CleanCards unmarks the whole heap.
func CleanCards() {
	clear(mem.Slice[byte](mem.CardsStart+mem.HeapStart>>mem.CardShift, heapBytes>>mem.CardShift))
}

// Short forms for descriptors and arguments.
const (
	ObjectType = "Ljava/lang/Object;"
	Null       = object.Ref(0)
)

// ExpectWritten checks an array that had zeros, and got bytes from index 2 on.
func (m *Machine) ExpectWritten(target object.Ref, want []byte, what ...any) {
	m.Helper()
	got := object.Elements[byte](target)
	if !bytes.Equal(got, slices.Concat([]byte{0, 0}, want, make([]byte, len(got)-2-len(want)))) {
		m.Fatalf("%v: got %x, want %x", what, got, want)
	}
}

// Fenced returns a page outside the heap, between two that fault.
func (m *Machine) Fenced() []byte {
	pages, err := syscall.Mmap(-1, 0, 3*mem.PageBytes, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANONYMOUS)
	if err == nil {
		m.Cleanup(func() { _ = syscall.Munmap(pages) })
		err = syscall.Mprotect(pages[mem.PageBytes:2*mem.PageBytes], syscall.PROT_READ|syscall.PROT_WRITE)
	}
	if err != nil {
		m.Fatalf("%v", err)
	}
	return pages[mem.PageBytes : 2*mem.PageBytes]
}
