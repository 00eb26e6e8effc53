package vm

import (
	"sync"

	"dewar/internal/abi"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/stubs"
	"dewar/internal/vm/frames"
)

var (
	firstCallStub, goMethodStub, invalidatedStub mem.Addr

	preparing sync.Mutex
)

func installStubs() {
	macro.InstallStubs(host.RequestExit())
	stub := func(r abi.Request) mem.Addr { return mem.Addr(macro.RequestStub(r)) }
	firstCallStub, goMethodStub = stub(abi.FirstCall), stub(abi.GoMethod)
	frames.GoReturn, invalidatedStub = stub(abi.Returned), stub(abi.Invalidated)
}

func generateInterpreter() {
	interp.Generate(interp.Config{
		Count:      extensions.Compiler != nil,
		ArrayClass: func(kind classfile.Kind) meta.ClassID { return PrimitiveArrayClass(kind).ID() },
	})
}

// prepareSimply is prepare for the usual method, which needs nothing that could move the call's arguments.
func (m *Method) prepareSimply() (done bool) {
	if !m.HasCode() || m.Class.State() == meta.Loaded || m.IsMounting() {
		return false
	}
	if m.Prepare(); m.isDueAtFirstCall() {
		return false
	}
	m.announceFirstCall()
	return true
}

func (m *Method) announceFirstCall() {
	if extensions.Compiler != nil && m.HasCode() && m.Meta.InvocationLimit != NoLimit {
		extensions.Compiler.FirstCall(m)
	}
}

// isDueAtFirstCall reports whether the Compiler may have code for the very first call.
func (m *Method) isDueAtFirstCall() bool {
	return m.HasCode() && !m.IsBuiltIn() && m.Meta.Invocations == 0 && m.Meta.InvocationLimit <= 1
}

// prepare gives a method its entry, at its first call.
func (t *Thread) prepare(m *Method, args []Value) {
	if m.Flags.IsAbstract() {
		t.SelectOrThrow(ClassOf(args[0].Handle()), m)
		t.Throwf(AbstractMethodError, "'%s'", m)
	}
	t.Link(m.Class)
	if m.Prepare(); m.isDueAtFirstCall() {
		extensions.Compiler.InvocationLimit(t, m)
	} else {
		m.announceFirstCall()
	}
	if m.IsMounting() {
		code.SetEntry(m.Meta, t.bindMounting(m))
	} else if m.Meta.Entry == firstCallStub {
		t.lastExit().Native = m.ID() // for the trace of an UnsatisfiedLinkError
		entry := extensions.Foreign.Bind(t, m)
		m.Class.cohort.Own(code.At(entry))
		code.SetEntry(m.Meta, entry)
	}
}

// Prepare readies a method of a linked class for the interpreter.
// It runs no Java code, and any goroutine may call it.
func (m *Method) Prepare() {
	if !m.IsPrepared() {
		m.prepareOnce()
	}
}

func (m *Method) prepareOnce() {
	preparing.Lock()
	defer preparing.Unlock()
	if m.IsPrepared() {
		return
	}
	entry := firstCallStub // stays for a native method that the native interface must bind
	if m.HasCode() {
		entry = m.prepareBytecode()
	}
	if m.Class.Loader == BootLoader && !m.Class.IsHidden() {
		entry = m.bindBuiltIn(entry)
	}
	if m.HasCode() && !m.IsBuiltIn() && extensions.Compiler != nil {
		extensions.Compiler.Prepared(m)
	}
	code.SetEntry(m.Meta, entry)
	m.baseEntry.Store(uintptr(entry))
}

func (m *Method) prepareBytecode() mem.Addr {
	body := m.Code()
	m.Meta.MaxLocals, m.Meta.MaxStack = uint16(body.MaxLocals), uint16(body.MaxStack)
	m.Meta.FrameBytes = abi.FrameBytes(body.MaxLocals, body.MaxStack)
	m.Meta.InvocationLimit, m.Meta.BackEdgeLimit = NoLimit, NoLimit
	m.largestFrame.Store(m.Meta.FrameBytes)
	m.hasHandlers = body.HandlerCount() != 0
	if m.isUnbalanced() {
		m.Meta.Flags |= meta.Synchronized
		interp.Prepare(m.Meta, body.Bytes, m.Class.Metadata())
		return goMethodStub
	}
	if m.registersFinalizers() {
		interp.PrepareObjectInit(m.Meta, body.Bytes)
	} else {
		interp.Prepare(m.Meta, body.Bytes, m.Class.Metadata())
	}
	return interp.Entry(m.Meta)
}

// NoLimit is the limit of a count that the Compiler does not watch.
const NoLimit = 1<<32 - 1

// bindBuiltIn prefers an intrinsic's stub, and then a Go method, to the plain entry.
func (m *Method) bindBuiltIn(plain mem.Addr) mem.Addr {
	if m.prelude = extensions.Prelude(m); m.prelude != nil {
		return goMethodStub
	}
	if m.IsSuccessor() {
		return plain
	}
	if m.Flags.IsNative() {
		if m.native = extensions.Natives(m); m.native == nil {
			m.native = extensions.Foreign.Native(m)
		}
		if m.native != nil {
			plain = goMethodStub
		}
	}
	stub := stubs.Entry(stubs.Request{
		Class: m.Class.Name, Name: m.Name, Descriptor: m.Descriptor, Method: m.Meta, FieldOffset: BootFieldOffset,
		Options: Options, IsLoaded: func(class string) bool { return BootLoader.Find(class) != nil },
		IntArray: PrimitiveArrayClass(classfile.Int).ID(),
		Fallback: func() *mem.Addr {
			if m.native == nil {
				m.native = extensions.Natives(m)
			}
			entry := &allocateMeta[mem.Addr](m.Class, 1)[0]
			if *entry = goMethodStub; m.native == nil && !m.Flags.IsNative() {
				*entry, m.behindStub = plain, entry
			}
			return entry
		},
	})
	if m.hasStub = stub != 0; m.hasStub {
		return stub
	}
	return plain
}

// BootFieldOffset returns the offset of a field of a boot class that is loaded.
func BootFieldOffset(class, field string) uint32 { return bootField(class, field).Offset }

// IsPrepared reports whether the method has been called, or Prepare has.
func (m *Method) IsPrepared() bool { return m.baseEntry.Load() != 0 }

// IsBuiltIn reports whether a prepared method runs only as an intrinsic's stub, as Go code or in the interpreter.
// Its entry never changes.
func (m *Method) IsBuiltIn() bool {
	return m.hasStub && m.behindStub == nil || m.native != nil || m.prelude != nil || m.isUnbalanced() || m.registersFinalizers()
}

// registersFinalizers is true of Object's constructor, which does more than its bytecode says. Compiled callers
// expand it as an intrinsic, and may call it for an object that has a finalizer.
func (m *Method) registersFinalizers() bool { return m.Class == ObjectClass && m.IsConstructor() }

// SetCode makes compiled code, or for nil the interpreter, the entry of a prepared method.
// For a native method, nil makes the next call bind it again.
func (m *Method) SetCode(c *code.Installed) {
	switch {
	case m.IsBuiltIn() || m.IsSuperseded():
	case c != nil:
		m.largestFrame.Store(max(m.largestFrame.Load(), c.FrameBytes))
		if m.behindStub != nil {
			*m.behindStub = c.Start
		} else {
			code.SetEntry(m.Meta, c.Start)
		}
	case m.behindStub != nil:
		*m.behindStub = interp.Entry(m.Meta)
	case m.IsPrepared():
		code.SetEntry(m.Meta, mem.Addr(m.baseEntry.Load()))
	}
}

// Invalidate makes the frames of optimised code deoptimise as they resume. The world must be stopped,
// and the code must no longer be its method's entry.
func Invalidate(c *code.Installed) { c.Invalidate(invalidatedStub) }
