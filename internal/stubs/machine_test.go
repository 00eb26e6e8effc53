package stubs

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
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
)

// machine runs stubs on a heap of its own making.
type machine struct {
	*testing.T
	*rand.Rand
	thread  *abi.Thread
	stack   host.Stack
	arrays  map[int]*meta.Class
	options *options.Options
	fields  map[string]uint32 // offsets other than anyField
}

const (
	heapBytes = 256 << 20
	// fellBack is the result of a stub that went to its fallback.
	fellBack = 0x0fa11bac
	// anyField is the offset of every field that a stub asks for.
	anyField = 12
)

func onMachine(t *testing.T, run func(*machine)) {
	t.Helper()
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	if err := mem.Commit(mem.HeapStart, heapBytes); err != nil {
		t.Fatal(err)
	}
	mem.Discard(mem.HeapStart, heapBytes)
	m := &machine{T: t, Rand: rand.New(rand.NewPCG(1, 2)), thread: allocate[abi.Thread](), arrays: map[int]*meta.Class{}}
	m.thread.TLAB.Top, m.thread.TLAB.End = mem.HeapStart, mem.HeapStart+heapBytes-mem.PageBytes
	m.thread.HashSeed, m.options = 1, options.Default()
	done := make(chan any)
	err := host.StartThread(1<<20, func(stack host.Stack) {
		defer func() { done <- recover() }()
		m.stack = stack
		run(m)
	})
	if err != nil {
		t.Fatal(err)
	}
	if failure := <-done; failure != nil {
		t.Fatal(failure)
	}
}

// atEachWidth runs without AVX-512, and with it if the processor has it.
func atEachWidth(t *testing.T, run func(*machine)) {
	t.Helper()
	for _, level := range [...]int{2, 3} {
		onMachine(t, func(m *machine) {
			m.options.Loops.UseAVX = level
			run(m)
		})
	}
}

// Fatalf panics, since a goroutine on a thread that C made must not exit.
func (m *machine) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func allocate[T any]() *T {
	return mem.At[T](mem.Meta.Allocate(int(unsafe.Sizeof(*new(T)))).Addr())
}

// class makes a primary subclass.
func (m *machine) class(super *meta.Class) *meta.Class {
	c := allocate[meta.Class]()
	c.InstanceBytes, c.DisplayOffset, c.Secondaries = 24, uint32(macro.ClassDisplay), mem.Meta.Allocate(8)
	if super != nil {
		c.Display, c.DisplayOffset = super.Display, super.DisplayOffset+4
	}
	c.Display[(c.DisplayOffset-uint32(macro.ClassDisplay))/4] = c.ID()
	return c
}

func (m *machine) arrayClass(super, element *meta.Class) *meta.Class {
	c := m.class(super)
	c.Shape, c.ElementShift, c.InstanceBytes, c.Element = meta.ObjectArray, 2, object.ElementsOffset(2), element.ID()
	return c
}

func (m *machine) object(class *meta.Class, length int) object.Ref {
	r := object.RefAt(m.thread.TLAB.Top)
	*object.Field[meta.ClassID](r, object.ClassOffset) = class.ID()
	*object.Field[int32](r, object.LengthOffset) = int32(length)
	m.thread.TLAB.Top += mem.Addr(r.Bytes())
	return r
}

func array[T any](m *machine, elements []T) object.Ref {
	size := int(unsafe.Sizeof(*new(T)))
	if m.arrays[size] == nil {
		c := m.class(nil)
		for c.Shape = meta.PrimitiveArray; 1<<c.ElementShift < size; {
			c.ElementShift++
		}
		c.InstanceBytes = object.ElementsOffset(c.ElementShift)
		m.arrays[size] = c
	}
	r := m.object(m.arrays[size], len(elements))
	copy(object.Elements[T](r), elements)
	return r
}

// random returns values below a bound.
func random[T ~uint8 | ~uint16 | ~uint32 | ~uint64](m *machine, n int, bound uint64) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(m.Uint64N(bound))
	}
	return values
}

func bytesOf(values any) []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, values)
	return b
}

// static returns a function that calls a stub. An int argument gets rubbish in its upper half, and an int64 takes two slots.
func (m *machine) static(class, name, descriptor string) func(...any) uint64 {
	return m.method(class, name, descriptor, meta.Static)
}

func (m *machine) method(class, name, descriptor string, flags meta.MethodFlags) func(...any) uint64 {
	method := allocate[meta.Method]()
	method.Flags, method.Result = flags, uint8(classfile.ReturnKind(descriptor))
	method.ArgSlots = uint16(classfile.ArgSlots(descriptor))
	entry := Entry(Request{
		Class: class, Name: name, Descriptor: descriptor, Method: method,
		Options: m.options, IsLoaded: func(string) bool { return true },
		FieldOffset: func(_, field string) uint32 { return cmp.Or(m.fields[field], anyField) },
		Fallback: func() *mem.Addr {
			entry := allocate[mem.Addr]()
			*entry = returning(fellBack)
			return entry
		},
		IntArray: array(m, []int32{}).ClassID(),
	})
	if entry == 0 {
		m.Fatalf("no stub for %s.%s%s", class, name, descriptor)
	}
	return func(args ...any) uint64 {
		ctx := host.CallC(m.stack.Top, entry)
		ctx.Regs[abi.ThreadReg] = uint64(mem.Of(m.thread))
		slot := 0
		for _, arg := range args {
			switch v := arg.(type) {
			case object.Ref:
				*ctx.Arg(m.thread, slot) = uint64(v)
			case int:
				*ctx.Arg(m.thread, slot) = uint64(uint32(v)) | 0xdead<<40
			case int64:
				*ctx.Arg(m.thread, slot) = uint64(v)
				slot++
			}
			slot++
		}
		if ctx = host.Resume(m.thread, ctx); ctx.Request != abi.Returned {
			m.Fatalf("%s%v ended in %v at %#x", name, args, ctx.Request, ctx.PC-entry)
		}
		if result := ctx.Regs[abi.ResultReg]; classfile.Kind(method.Result).Slots() == 2 {
			return result
		}
		return uint64(uint32(ctx.Regs[abi.ResultReg]))
	}
}

func returning(value int32) mem.Addr {
	var a assembler
	a.Jmp(a.returning(value))
	return a.Install(code.Stub, "test").Start
}

// expect compares an int result.
func (m *machine) expect(got uint64, want int, what ...any) {
	m.Helper()
	if int32(got) != int32(want) {
		m.Fatalf("%v: got %d, want %d", what, int32(got), int32(want))
	}
}

func isDirty(slot object.Slot) bool {
	return *mem.At[byte](mem.CardsStart + mem.Addr(slot)>>mem.CardShift) == mem.CardDirty
}

func cleanCards() {
	clear(mem.Slice[byte](mem.CardsStart+mem.HeapStart>>mem.CardShift, heapBytes>>mem.CardShift))
}

const (
	objectType = "Ljava/lang/Object;"
	null       = object.Ref(0)
)
