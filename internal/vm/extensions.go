package vm

import (
	"time"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Extensions are the parts of the VM that are built on this package.
type Extensions struct {
	// Natives returns the Go implementation of a native or intrinsic method of the JDK, or nil.
	Natives func(m *Method) Native
	// Prelude returns the Go code that runs before a method of the boot loader's, or nil.
	Prelude func(m *Method) Prelude
	// StartLibrary runs on the main thread, once that can make strings, threads and exceptions.
	StartLibrary func(t *Thread)
	// LongCall answers that request.
	LongCall func(t *Thread, m *Method, args []Value) Value
	Dynamic  DynamicLinker
	Foreign  Foreign
	// DumpHeap serves -XX:+HeapDumpOnOutOfMemoryError, without allocating in the heap.
	DumpHeap func(t *Thread)
	// Compiler is nil if everything is interpreted.
	Compiler Compiler
}

// Native is a method written in Go. It gets one Value for each argument, the receiver first.
type Native func(t *Thread, args []Value) Value

// DynamicLinker links what java.lang.invoke implements. Its methods throw if they fail.
// An adapter is a static method that takes the call's arguments and then the appendix, unless that is null.
type DynamicLinker interface {
	// CallSite links one invokedynamic instruction.
	CallSite(t *Thread, site CallSite, poolIndex int) (adapter *Method, appendix object.Handle)
	// PolymorphicCall links calls of a method such as MethodHandle.invoke or VarHandle.get with a descriptor.
	PolymorphicCall(t *Thread, caller *Class, declaration *Method, descriptor string) (adapter *Method, appendix object.Handle)
	// Constant resolves a MethodHandle, MethodType or Dynamic entry. A primitive comes boxed.
	Constant(t *Thread, caller *Class, poolIndex int) object.Handle
}

// Foreign is the native interface.
type Foreign interface {
	// Start runs on the main thread before any Java code.
	Start(t *Thread)
	// Native is as Extensions.Natives, for the native methods of java.lang.foreign.
	Native(m *Method) Native
	// Bind returns the entry of a native method that is not written in Go, or throws.
	Bind(t *Thread, m *Method) mem.Addr
	// Serve answers a ForeignCall request, and leaves the result in the context. The thread is Running meanwhile.
	// If Serve throws, the exception becomes the thread's Pending one and the result is zero.
	// Handles that it makes are not released.
	Serve(t *Thread, ctx *abi.Context)
	// ClassesUnloaded runs with the world stopped, and must drop what it holds of each class that IsUnloaded.
	ClassesUnloaded()
}

// Compiler is the tier policy. The runtime calls it on Java threads, where it may block or stop the world.
type Compiler interface {
	// Start runs once the interpreter has been generated, and before any other code is.
	Start()
	// Prepared sets the first limits of a method with bytecode. It may be called on any goroutine, and must not wait.
	Prepared(m *Method)
	// FirstCall announces a call that has come to the runtime because the method was not prepared or selected. It must not wait.
	FirstCall(m *Method)
	// InvocationLimit answers that request. The frame goes on in the code it has.
	// For a limit of 1 or less it may come before the first call, which then takes the entry that it leaves.
	InvocationLimit(t *Thread, m *Method)
	// BackEdgeLimit answers that request for a frame of a tier. It may return code to move the frame to:
	// baseline code with an Entry for bci, or optimised code whose OSRBCI is bci.
	BackEdgeLimit(t *Thread, m *Method, bci, tier int) *code.Installed
	// Trapped announces that a frame is about to leave optimised code at a TrapSite or NullFault.
	Trapped(t *Thread, c *code.Installed, site *code.Site)
	// CheckFailed announces that an instruction throws the exception of one of its own checks, outside optimised code.
	CheckFailed(m *Method, bci int, reason code.TrapReason)
	// ClassLinked announces a class that has joined Class.Subtypes and has no instances yet.
	ClassLinked(t *Thread, c *Class)
	// CallSiteChanged announces that the target of a java.lang.invoke.CallSite has been set.
	CallSiteChanged(t *Thread, callSite object.Handle)
	// Redefining gives up the code that may hold the work of these methods, and returns that of C1. The world is stopped.
	Redefining(replaced map[meta.MethodID]bool) (abandoned []*code.Installed)

	// CompileTime is how long all compilations have taken.
	CompileTime() time.Duration

	// VisitCode runs in each pause that marks. It reports the classes that running code needs,
	// and the root slots of all other code, which are cleared if nothing else keeps their objects.
	VisitCode(running map[*code.Installed]bool, needed func(*Class), weak func(object.Slot))
	// ClassesUnloaded runs before the world restarts. It must drop what it holds of each class that IsUnloaded,
	// and the code that needs such a class or a cleared slot.
	ClassesUnloaded()
}

// CompileTime is the Compiler's, if there is one.
func CompileTime() time.Duration {
	if extensions.Compiler == nil {
		return 0
	}
	return extensions.Compiler.CompileTime()
}

// CallSiteChanged must follow each change of a CallSite's target.
func (t *Thread) CallSiteChanged(callSite object.Handle) {
	if extensions.Compiler != nil {
		extensions.Compiler.CallSiteChanged(t, callSite)
	}
}
