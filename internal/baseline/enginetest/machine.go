// Package enginetest runs small bytecode programs on the interpreter or on C1, under a toy runtime
// that has one class, T, which implements one interface.
package enginetest

import (
	"strings"
	"sync"
	"testing"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Source is a method of T, in the notation of classtest.
type Source struct {
	Flags                  classfile.Flags
	Name, Descriptor, Code string
}

// Method is a loaded Source.
type Method struct {
	*meta.Method
	File *classfile.Method
}

// Machine holds one program.
type Machine struct {
	Methods []Method
	// Requests lists what the program has asked for.
	Requests []abi.Request
	// NoBuffer sends every allocation to the runtime.
	NoBuffer bool

	thread  *abi.Thread
	class   *meta.Class
	iface   *meta.Class
	statics mem.Low
}

const (
	frameSlots    = 310
	operandLimit  = 70
	stackBytes    = 1 << 20
	heapBytes     = 64 << 20
	instanceBytes = 8 * ('Z' + 1) // a field's letter gives its offset
)

var (
	arrayClasses ['Z' + 1]meta.ClassID
	heapTop      mem.Addr = mem.HeapStart
	stackTop     mem.Addr
)

func allocate[T any](extra int) *T {
	var zero T
	return mem.At[T](mem.Meta.Allocate(int(unsafe.Sizeof(zero)) + extra).Addr())
}

func newClass(virtuals int) *meta.Class {
	c := allocate[meta.Class](4 * virtuals)
	c.Display[0], c.DisplayOffset, c.State = c.ID(), uint32(unsafe.Offsetof(c.Display)), meta.Initialised
	c.Secondaries, c.VirtualCount = mem.Meta.Allocate(2*int(unsafe.Sizeof(meta.Secondary{}))), uint32(virtuals)
	return c
}

// ArrayClass returns the class of a primitive array.
func ArrayClass(element classfile.Kind) meta.ClassID { return arrayClasses[element] }

func newArrayClass(element classfile.Kind) *meta.Class {
	c := newClass(0)
	c.ElementKind, c.ElementShift = uint8(element), classfile.SizeShift(element)
	c.InstanceBytes = object.ElementsOffset(c.ElementShift)
	return c
}

var boot = sync.OnceValue(func() error {
	if err := mem.MapAreas(); err != nil {
		return err
	}
	macro.InstallStubs(host.RequestExit())
	for _, k := range []classfile.Kind("ZBCSIJFD") {
		arrayClasses[k] = newArrayClass(k).ID()
	}
	interp.Generate(interp.Config{Count: true, ArrayClass: ArrayClass})
	stackTop = mem.Meta.Allocate(stackBytes).Addr() + stackBytes - mem.PageBytes
	return mem.Commit(mem.HeapStart, heapBytes)
})

// Load makes the methods ready for the interpreter.
func Load(t testing.TB, sources ...Source) *Machine {
	t.Helper()
	if err := boot(); err != nil {
		t.Fatal(err)
	}
	b := classtest.New(classfile.Java5)
	for _, s := range sources {
		b.Method(s.Flags, s.Name, s.Descriptor, b.Code(operandSlots(s), frameSlots, s.Code))
	}
	m := &Machine{thread: allocate[abi.Thread](0), class: newClass(len(sources)), iface: newClass(0), statics: mem.Meta.Allocate(instanceBytes)}
	m.class.InstanceBytes, m.iface.DisplayOffset = instanceBytes, 0
	*mem.At[meta.Secondary](m.class.Secondaries.Addr()) = meta.Secondary{Type: m.iface.ID(), Methods: mem.Low(m.class.ID()) + mem.Low(meta.VirtualTableOffset)}
	arrays := newArrayClass(classfile.Reference)
	arrays.Element, m.class.ArrayClass = m.class.ID(), arrays.ID()
	mirror := object.NewRoots(1)
	*mirror.Ptr(), m.class.Mirror = newObject(m.class, instanceBytes), mem.Low(mirror)
	m.class.InitThread = mem.Of(m.thread)
	m.thread.LockTop = mem.Meta.Allocate(mem.PageBytes).Addr() + abi.SlotBytes
	m.thread.LockEnd = m.thread.LockTop + mem.PageBytes/2
	m.thread.StackLimit = stackTop - stackBytes/2

	class := b.Parse()
	for i := range class.Methods {
		file, id := &class.Methods[i], allocate[meta.Method](0)
		*id = meta.Method{Class: m.class.ID(), Index: uint32(i), ArgSlots: uint16(file.ArgSlots()),
			Result: uint8(classfile.ReturnKind(file.Descriptor)), MaxLocals: frameSlots, MaxStack: operandLimit,
			FrameBytes: abi.FrameBytes(frameSlots, operandLimit), InvocationLimit: ^uint32(0), BackEdgeLimit: ^uint32(0)}
		if file.Flags.IsStatic() {
			id.Flags |= meta.Static
		}
		if file.Flags&classfile.AccSynchronized != 0 {
			id.Flags |= meta.Synchronized
		}
		interp.Prepare(id, file.Code().Bytes, nil)
		id.Entry, m.class.Virtuals()[i] = interp.Entry(id), id.ID()
		m.Methods = append(m.Methods, Method{id, file})
	}
	return m
}

// operandSlots is small enough, in a method with a receiver and in a conversion, for C1 to inline it.
func operandSlots(s Source) int {
	if s.Flags.IsStatic() && !strings.HasPrefix(s.Name, "to") {
		return operandLimit
	}
	return 4
}

func newObject(c *meta.Class, bytes int) object.Ref {
	at := heapTop
	heapTop += mem.Addr(bytes)
	*mem.At[meta.ClassID](at + object.ClassOffset) = c.ID()
	return object.RefAt(at)
}

// LinkAll resolves every link of the program.
func (m *Machine) LinkAll() {
	for _, method := range m.Methods {
		for in := range bytecode.All(method.File.Code().Bytes) {
			if in.Op.Has(bytecode.Links) {
				m.link(method, in.BCI)
			}
		}
	}
}

func (m *Machine) link(method Method, bci int) {
	code, pool := method.File.Code().Bytes, &method.File.Class().Pool
	in := bytecode.Decode(code, bci)
	l := meta.Link{State: meta.Ready}
	switch op := in.Op; {
	case op == bytecode.Ldc && pool.ConstantKind(in.Index) == classfile.Reference:
		l.Kind, l.Target = 'L', uint32(m.class.Mirror)
	case op == bytecode.Ldc, op == bytecode.Ldc2W:
		bits := pool.Bits(in.Index)
		l.Kind, l.Target, l.Extra = uint8(pool.ConstantKind(in.Index)), uint32(bits), uint32(bits>>32)
	case op >= bytecode.Getstatic && op <= bytecode.Putfield:
		l.Kind = uint8(classfile.KindOf(pool.Descriptor(in.Index)))
		l.Target = 8 * uint32(l.Kind)
		if op <= bytecode.Putstatic {
			l.Target += uint32(m.statics)
		}
		if pool.MemberRef(in.Index).Name == "volatile" {
			l.Mode = meta.Volatile
		}
	case op.Has(bytecode.Invokes):
		l = m.callLink(op, pool.MemberRef(in.Index))
	case op == bytecode.Anewarray, op == bytecode.Multianewarray:
		l.Target = uint32(m.class.ArrayClass)
	case pool.ClassName(in.Index) == "T":
		l.Target = uint32(m.class.ID())
	default:
		l.Target = uint32(m.iface.ID())
	}
	switch in.Op {
	case bytecode.Putstatic:
		l.State, l.Guard = meta.Guarded, m.class.ID()
	case bytecode.Getstatic: // as a thread sees a link that another one is making Ready: the old state, and no guard
		l.State = meta.Guarded
	}
	method.LinkAt(bci).Publish(l)
}

// callLink gives T's mirror as an appendix to a callee that takes more than the call passes.
func (m *Machine) callLink(op bytecode.Op, ref classfile.MemberRef) meta.Link {
	var callee Method
	for _, callee = range m.Methods {
		if callee.File.Name == ref.Name {
			break
		}
	}
	l := meta.Link{State: meta.Ready, Kind: callee.Result, Mode: meta.CallDirect, Target: uint32(callee.ID()),
		ArgSlots: uint8(classfile.ArgSlots(ref.Descriptor) + 1)}
	switch op {
	case bytecode.Invokestatic:
		l.Mode = meta.CallStatic
		l.ArgSlots--
	case bytecode.Invokevirtual:
		l.Mode, l.Target, l.Extra = meta.CallVirtual, meta.VirtualTableOffset+4*callee.Index, l.Target
	case bytecode.Invokeinterface:
		l.Mode, l.Target, l.Extra = meta.CallInterface, 4*callee.Index, uint32(m.iface.ID())
	}
	if uint16(l.ArgSlots) < callee.ArgSlots {
		l.Extra = uint32(m.class.Mirror)
	}
	return l
}

// Call runs the first method. It returns the result, or the request that would have thrown.
func (m *Machine) Call(args ...int64) (result int64, end abi.Request) {
	const bufferBytes = 4 << 10
	t := m.thread
	if t.TLAB.End-t.TLAB.Top < instanceBytes && !m.NoBuffer {
		t.TLAB = abi.TLAB{Top: heapTop, End: heapTop + bufferBytes}
		heapTop += bufferBytes
	}
	*mem.At[mem.Addr](stackTop) = mem.Addr(macro.RequestStub(abi.Returned))
	ctx := abi.ContextAt(stackTop)
	*ctx = abi.Context{PC: m.Methods[0].Entry}
	ctx.Regs[abi.ThreadReg], ctx.Regs[abi.MethodReg] = uint64(mem.Of(t)), uint64(m.Methods[0].ID())
	for slot, arg := range args {
		*ctx.Arg(t, slot) = uint64(arg)
	}
	for {
		ctx = host.Resume(t, ctx)
		if !abi.Requests[ctx.Request].Returns {
			return int64(ctx.Regs[abi.ResultReg]), ctx.Request
		}
		m.Requests = append(m.Requests, ctx.Request)
		m.serve(ctx)
	}
}

// Stop asks the program to make one Safepoint request.
func (m *Machine) Stop() { m.thread.Poll = 1 }

// LocksHeld is the depth of the lock stack.
func (m *Machine) LocksHeld() int {
	return int(m.thread.LockTop+mem.PageBytes/2-m.thread.LockEnd) / abi.SlotBytes
}
