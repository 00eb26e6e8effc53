// Package jni is the Java Native Interface: it binds native methods to C functions, and serves what C calls back,
// which is JNI's own functions and those that the JDK's libraries expect of libjvm.so.
//
// Each such function is a numbered host.ForeignStub. Package glue has machine code for the frequent ones.
package jni

import (
	"sync"
	"sync/atomic"

	"dewar/internal/abi"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Interface implements vm.Foreign. A process has one.
type Interface struct {
	functions    []mem.Addr // what a JNIEnv points to
	javaVM       mem.Addr
	callbackCall mem.Addr      // see glue.Fast.Callbacks
	marker       atomic.Uint64 // see frameMarker
	onQuit       func()
	libjava      func() (host.Library, error)

	registered                        sync.Map // *vm.Method to mem.Addr
	shapes                            sync.Map // of downcalls and upcalls, to their mem.Addr
	upcalls                           upcalls
	signatures                        signatures
	fastCalls, fastBuffers, listening sync.Once
}

// New returns the native interface. It owns the signals, and passes SIGQUIT to a function.
func New(onQuit func()) *Interface { return &Interface{onQuit: onQuit} }

// JNI's status codes.
const (
	statusOK       vm.Value = 0
	statusError    vm.Value = 1<<32 - 1
	statusNoMemory vm.Value = 1<<32 - 4
	statusExists   vm.Value = 1<<32 - 5
)

// Start builds the function tables, and loads libjava while the first classes are initialised.
func (j *Interface) Start(t *vm.Thread) {
	j.libjava = sync.OnceValues(loadLibjava)
	go func() { _, _ = j.libjava() }()
	j.buildTables()
	t.SetJNIFunctions(mem.Of(&j.functions[0]))
	host.Adopt = j.adopt
}

// call is one call from C.
type call struct {
	*Interface
	t   *vm.Thread
	ctx *abi.Context
}

// Serve runs a function, and frees every handle that it made but its result.
func (j *Interface) Serve(t *vm.Thread, ctx *abi.Context) {
	c, f := call{j, t, ctx}, function(ctx.Detail)
	if f == serveUpcall {
		c.serveUpcall()
		return
	}
	result, handled := c.bookkeeping(f)
	if !handled {
		var ref object.Ref
		if result, ref = c.scoped(f); ref != 0 {
			result = c.local(ref)
		}
	}
	c.setResult(result)
}

func (c call) setResult(result vm.Value) {
	c.ctx.Regs[abi.ResultReg], c.ctx.Floats[0] = uint64(result), uint64(result)
}

// scoped runs a function that may run Java code, which must not see an exception that is pending.
func (c call) scoped(f function) (vm.Value, object.Ref) {
	defer c.t.Release(c.t.Scope())
	pending := c.t.TakePending()
	value, handle := c.dispatch(f)
	if c.t.ABI.Pending == 0 {
		c.t.ABI.Pending = pending.Ref()
	}
	return value, handle.Ref()
}

// status runs the body of a function that reports an exception by its result too.
func (c call) status(body func()) vm.Value {
	if exception := c.t.Try(body); exception != 0 {
		c.t.ABI.Pending = exception.Ref()
		return statusError
	}
	return statusOK
}

// addr returns an integer argument. The JNIEnv, if there is one, is the first.
func (c call) addr(i int) mem.Addr { return mem.Addr(c.ctx.Regs[abi.ArgRegs[i]]) }

func (c call) int(i int) int { return int(int32(c.addr(i))) }

func (c call) handle(i int) object.Handle { return object.Handle(c.addr(i)) }

// object returns an argument that must not be null.
func (c call) object(i int) object.Handle {
	c.t.CheckNotNull(c.handle(i))
	return c.handle(i)
}

func (c call) class(i int) *vm.Class { return vm.ClassFromMirror(c.object(i)) }

func (c call) text(i int) string { return textAt(c.addr(i)) }

func textAt(at mem.Addr) string {
	if at == 0 {
		return ""
	}
	return string(host.CString(at))
}

// answer stores a value through a pointer argument, unless that is null.
func answer[T any](pointer mem.Addr, value T) {
	if pointer != 0 {
		*mem.At[T](pointer) = value
	}
}

// allocate returns memory that C gives back to a Release function.
func (c call) allocate(bytes int) mem.Addr {
	block := host.Malloc(bytes)
	if block == 0 {
		c.t.ThrowOutOfMemory("C heap space")
	}
	return block
}
