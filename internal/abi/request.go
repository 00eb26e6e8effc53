package abi

// Request is a reason for generated code to cross to Go. The code stores the operands in Thread.Operands and
// calls the request's stub, which keeps every register; a result arrives in Thread.Result.
// References and 32-bit operands are read from the low half of an operand.
type Request uint32

// The requests, with their operands.
const (
	// Returned is where a call from Go returns to.
	Returned Request = iota

	// A method's entry jumps to these with the caller's return address on top of the stack,
	// the callee in MethodReg and the arguments in place.

	FirstCall   // the initial Method.Entry: prepare the method, then call it again
	EntryCheck  // the frame would cross StackLimit: overflow, or stop at a safepoint and call again
	GoMethod    // run a native method that is written in Go, and return its result to the caller
	LongCall    // run in slices an intrinsic that has too much to do for its stub, and return likewise
	NativeThrow // a native method's wrapper has removed its frame and found Thread.Pending set; arguments are gone

	// A frame calls these. An interpreter or C1 frame is then in the state before the instruction at its bci:
	// all of that instruction's operands are still in their slots, and must be loaded again afterwards.

	Safepoint         //
	Link              // resolve the instruction's Link, and initialise its class; it comes back Ready or Guarded
	NewInstance       // ClassID -> reference
	NewArray          // ClassID, length -> reference; throws on a negative length
	NewMultiArray     // ClassID, dimensions; the lengths are in Thread.Args from 0 -> reference
	CountFailure      // the Method and Place of a Check that has failed
	NewFailure        // the operands of a request from ThrowNull on, which is in Thread.Args[0] -> what that would throw
	RegisterFinalizer // object
	MonitorEnter      // object: the fast path failed and changed nothing
	MonitorExit       // object: it is not on top of the lock stack; nothing was changed
	MonitorWake       // object: it has been unlocked, and was Contended
	Throw             // exception, not null
	ThrowNull         //
	ThrowIndex        // index, length
	ThrowDivide       //
	ThrowCast         // object, ClassID
	ThrowArrayStore   // object
	ThrowIncompatible // receiver, ClassID of the interface that it lacks
	InvocationLimit   // at bci 0, with the frame complete and any lock taken
	BackEdgeLimit     // with the bci of the branch's target; the runtime may move the frame to other code
	Trap              // optimised code gives up: its code.Site says why
	Invalidated       // the runtime has patched a call to this stub over the return point of a code.Site
	Fault             // signal, address: the signal handler made up this call, with the faulting pc + 1 as return address

	// Resume comes from a Mount frame whose stub cannot thaw its continuation.
	Resume

	// ForeignCall comes from C, through a JNI or JVM_* function. The thread is Safe, and the Context holds
	// the C arguments, with those on the stack from Context.SP on.
	ForeignCall

	RequestCount
)

// RequestInfo describes a request.
type RequestInfo struct {
	Name     string
	Operands int
	// Leaf requests neither collect, block nor throw, so they need no code.Site and may come from any stub.
	Leaf bool
	// Returns is false if execution never continues after the call.
	Returns bool
}

// Requests is indexed by Request.
var Requests = [RequestCount]RequestInfo{
	Returned:          {Name: "returned"},
	FirstCall:         {Name: "first call"},
	EntryCheck:        {Name: "entry check"},
	GoMethod:          {Name: "Go method", Returns: true},
	LongCall:          {Name: "long call", Returns: true},
	NativeThrow:       {Name: "native throw"},
	Safepoint:         {Name: "safepoint", Returns: true},
	Link:              {Name: "link", Returns: true},
	NewInstance:       {Name: "new instance", Operands: 1, Returns: true},
	NewArray:          {Name: "new array", Operands: 2, Returns: true},
	NewMultiArray:     {Name: "new multi-array", Operands: 2, Returns: true},
	CountFailure:      {Name: "count failure", Operands: 2, Returns: true},
	NewFailure:        {Name: "new failure", Operands: 2, Returns: true},
	RegisterFinalizer: {Name: "register finalizer", Operands: 1, Returns: true},
	MonitorEnter:      {Name: "monitor enter", Operands: 1, Returns: true},
	MonitorExit:       {Name: "monitor exit", Operands: 1, Returns: true},
	MonitorWake:       {Name: "monitor wake", Operands: 1, Leaf: true, Returns: true},
	Throw:             {Name: "throw", Operands: 1},
	ThrowNull:         {Name: "throw null"},
	ThrowIndex:        {Name: "throw index", Operands: 2},
	ThrowDivide:       {Name: "throw divide"},
	ThrowCast:         {Name: "throw cast", Operands: 2},
	ThrowArrayStore:   {Name: "throw array store", Operands: 1},
	ThrowIncompatible: {Name: "throw incompatible", Operands: 2},
	InvocationLimit:   {Name: "invocation limit", Returns: true},
	BackEdgeLimit:     {Name: "back edge limit", Returns: true},
	Trap:              {Name: "trap"},
	Invalidated:       {Name: "invalidated"},
	Fault:             {Name: "fault", Operands: 2},
	Resume:            {Name: "resume"},
	ForeignCall:       {Name: "foreign call", Returns: true},
}

func (r Request) String() string { return Requests[r].Name }
