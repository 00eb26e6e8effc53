package vm

import (
	"slices"
	"sync/atomic"
	"syscall"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/bytecode/flow"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/contention"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/freezer"
	"dewar/internal/vm/ids"
	"dewar/internal/vm/lockstack"
	"dewar/internal/vm/safepoint"
	"dewar/internal/vm/threadstate"
)

// Thread is a platform thread. Its methods are for the thread itself unless they say otherwise.
// The value is used again for a later thread, so a stale pointer to it is harmless.
type Thread struct {
	ABI *abi.Thread
	// OSThread is the kernel's id of the thread.
	OSThread int
	// Foreign is the native interface's own record of the thread.
	Foreign any

	stalls threadstate.Stalls

	transforming bool // an agent is looking at a class

	index  uint32 // in threadTable; java.lang.Thread.eetop holds it
	roots  *threadRoots
	stack  host.Stack
	locks  lockstack.Stack
	daemon bool

	exits  []frames.Exit // where each run of Java frames on the stack has called the runtime, outermost first
	inCode bool          // the innermost code is not Go: if the thread is Safe, it is in C
	freeSP mem.Addr      // the Java stack is free below this
	values []Value       // a stack of the arguments of Go methods

	defining     []definingClass // classes whose supertypes are being loaded
	awaitedClass *Class          // one that another thread is initialising
	quiet        bool            // see Quietly
	outOfMemory  bool            // making an OutOfMemoryError
	faulted      bool            // see deferFault
	inReserve    bool            // see callPastLimit
	traceBuffer  []PackedPosition
	slotBuffer   []flow.Slot
	crossings    [abi.RequestCount]uint64

	// See idle.go. The world lock guards these.
	idleRoots    []idleRoot
	requestsSeen uint64

	permit, wakeUp host.Event // for LockSupport.park; for sleep and monitors
	contender      contention.Contender
	orders         orders

	yielding        bool                    // the present request has frozen the top mount
	spareContenders []*contention.Contender // for virtual threads
	freezer         *freezer.Freezer
}

// threadRoots are the references that only Go code uses.
type threadRoots struct {
	exception object.Ref // in flight
	monitor   object.Ref // that the thread is queued on
}

// The block of a thread, which costs memory only as it is touched: abi.Thread, threadRoots, handles, the lock stack.
const (
	rootsOffset   = mem.Addr(unsafe.Sizeof(abi.Thread{}))
	handlesOffset = rootsOffset + mem.Addr(unsafe.Sizeof(threadRoots{}))
	locksOffset   = 16 << 20
	blockBytes    = 24 << 20

	// handleSlack is kept back for making the error that reports running out of handles.
	handleSlack = 16 << 10
	// stackReserve is the room below the stack limit, for C code, requests, deoptimisation and critical methods.
	stackReserve = 128 << 10
)

var (
	threadTable ids.Table[Thread]
	threadSeeds atomic.Uint32
)

// newThread needs the world lock.
func newThread() (*Thread, error) {
	var t *Thread
	if last := len(world.spare) - 1; last >= 0 {
		t, world.spare = world.spare[last], world.spare[:last]
	} else {
		block, err := mem.Map(blockBytes)
		if err != nil {
			return nil, err
		}
		t = &Thread{ABI: mem.At[abi.Thread](block), roots: mem.At[threadRoots](block + rootsOffset)}
		t.index = threadTable.Add(t)
		t.contender = contention.Contender{ID: t.index, Monitor: object.Handle(slotOf(&t.roots.monitor))}
	}
	*t.ABI = abi.Thread{
		JNIFunctions: jniFunctions,
		State:        abi.Safe,
		HandleTop:    t.HandleBase(), HandleEnd: mem.Of(t.ABI) + locksOffset - handleSlack,
		HashSeed: seedFor(threadSeeds.Add(1)),
	}
	t.locks = lockstack.New(t.ABI, mem.Of(t.ABI)+locksOffset, mem.Of(t.ABI)+blockBytes)
	t.Foreign, t.stack, t.daemon = nil, host.Stack{}, true
	t.OSThread, t.stalls = 0, threadstate.Stalls{}
	t.faulted, t.idleRoots = false, nil
	t.permit.Clear()
	world.threads = append(world.threads, t)
	return t, nil
}

var jniFunctions mem.Addr

// SetJNIFunctions gives this thread, and all that are created later, their function table.
func (t *Thread) SetJNIFunctions(functions mem.Addr) {
	jniFunctions, t.ABI.JNIFunctions = functions, functions
}

// begin makes the thread Running on the stack of the OS thread that calls it.
func (t *Thread) begin(stack host.Stack) {
	t.OSThread = syscall.Gettid()
	world.Lock()
	t.stack, t.freeSP = stack, stack.Top
	t.ABI.StackLimit = t.stackLimit()
	t.rouse()
	ThreadStarts.Emit(t)
	world.Unlock()
}

// retire needs the world lock.
func (t *Thread) retire() {
	ThreadEnds.Emit(t)
	allocatedByEnded += t.AllocatedBytes()
	i := slices.Index(world.threads, t)
	world.threads = slices.Delete(world.threads, i, i+1)
	world.spare = append(world.spare, t)
	t.forgetOrders()
	safepoint.SetState(t.ABI, abi.Safe)
	if !t.daemon {
		t.daemon = true
		world.users--
		world.userEnded.Signal()
	}
}

// HandleBase is the bottom of the handle stack.
func (t *Thread) HandleBase() mem.Addr { return mem.Of(t.ABI) + handlesOffset }

// NewHandle returns a handle that lasts until the present request ends, or until Release. Null gives zero.
func (t *Thread) NewHandle(r object.Ref) object.Handle {
	if r == 0 {
		return 0
	}
	slot := t.ABI.HandleTop
	*mem.At[object.Ref](slot) = r
	if t.ABI.HandleTop += object.RefBytes; slot == t.ABI.HandleEnd {
		t.ThrowOutOfMemory("too many local references")
	}
	return object.Handle(slot)
}

// Scope marks the handles that exist now.
func (t *Thread) Scope() mem.Addr { return t.ABI.HandleTop }

// Release frees the handles made since Scope.
func (t *Thread) Release(scope mem.Addr) { t.ABI.HandleTop = scope }

// Object returns the java.lang.Thread of any thread, as a handle that lasts as long as the thread.
func (t *Thread) Object() object.Handle { return object.Handle(mem.Of(&t.ABI.Carrier)) }

// Name returns the thread's name.
func (t *Thread) Name() string {
	if t.ABI.Carrier == 0 {
		return ""
	}
	return GoString(object.Handle(threadName.Slot(t.ABI.Carrier)))
}

// ThreadOf returns the live thread of a java.lang.Thread, or nil.
func ThreadOf(h object.Handle) *Thread {
	return threadTable.At(uint32(atomic.LoadUint64(object.Field[uint64](h.Ref(), threadIndex.Field().Offset))))
}
