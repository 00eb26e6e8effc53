package ir

// Op is an operation.
type Op uint8

// The operations, with their operands. Arithmetic works on the value's Kind with Java's meaning, shift counts included.
const (
	Invalid Op = iota

	Const       // Aux: a sign-extended Int, a Long, the raw bits of a Float (zero-extended) or Double, or 0 for null
	ConstObject // Aux: a query.Object, and in the end its root slot
	ConstClass  // Aux: a meta.ClassID
	ConstMethod // Aux: a meta.MethodID
	ConstStatic // Aux: the address of a static field; only the base of an access
	Thread      // the abi.Thread; only the base of an access

	Param // Aux: the argument slot, or for on-stack replacement the index in Thread.Args
	Phi

	Add
	Sub
	Mul
	Div // x, y: the least value divided by -1 must not fault
	Rem
	Neg
	And
	Or
	Xor
	Shl // x, Int count
	Shr
	Ushr
	RotateLeft
	MulHigh // Long only
	UnsignedMulHigh
	UnsignedDiv
	UnsignedRem
	Abs // floating point only, as are the next seven; integers use Select
	Min
	Max
	Sqrt
	Floor
	Ceil
	Rint
	Fma           // x*y + z
	BitCount      // Int or Long -> Int
	LeadingZeros  // likewise
	TrailingZeros // likewise
	ReverseBytes  // Int or Long
	CompressBits  // value, mask
	ExpandBits    // value, mask

	Convert     // i2l, l2i, f2d, d2i and so on: from the operand's Kind to the value's
	Narrow      // Int -> Int. Aux: 'B', 'C' or 'S' as for i2b, i2c and i2s
	Reinterpret // the same bits: Int <-> Float, Long <-> Double, Int <-> Meta
	ToHalf      // Float -> Int: the bits of a 16-bit floating-point number, as a short
	FromHalf    // the inverse
	Compare     // x, y -> -1, 0 or 1. Aux: for floating point, the result if either is NaN
	Select      // x, y, a, b -> a if Cond holds and else b. The Cond is a comparison, and a and b are not floating point

	// An access is to base + index<<Access.Shift + Access.Offset. A Ref base counts 8 times, and may be null
	// only if the index is a Long. Other bases are a Meta, a ConstStatic or Thread. The index, last, is optional.
	// Storing a Ref needs the collector's barrier unless Access.NoBarrier is set. Narrow results are extended by Access.Kind.

	Load            // base, [index]
	Store           // base, value, [index]
	CompareAndSet   // base, expected, value, [index] -> 0 or 1
	CompareExchange // base, expected, value, [index] -> the old value
	GetAndAdd       // base, delta, [index] -> the old value
	GetAndSet       // base, value, [index] -> the old value
	// CopyElements is from, Int index, to, Int index, Int count: arrays whose elements Access describes. The ranges
	// have been checked, and may overlap. References need the barrier unless Access.NoBarrier is set.
	CopyElements
	FillElements // array, Int index, Int count, value: likewise
	VectorLoop   // see Kernel. Aux: the index in Func.Kernels
	Fence        // orders earlier stores before later loads
	Barrier      // no code: memory operations do not move across it
	KeepAlive    // object; no code, but a use
	SpinWait

	New           // class -> a zeroed instance. Aux: its bytes, or 0 if the class is not constant
	NewArray      // class, length. Aux: log2 of the element size, or -1 if the class is not constant
	NewMultiArray // class, lengths...
	CountFailure  // notes that a check has failed. Aux: its abi.CheckPlace
	NewFailure    // x, y -> the exception of a failed check, given the operands of its request. Aux: its abi.CheckPlace
	// Box is value, cache: valueOf for the class in Type. Aux is the first value in the cache, and Access the box's field.
	// The back end never sees one.
	Box
	Checkpoint        // holds the state for allocations that move here; the back end never sees one
	RegisterFinalizer // object
	MonitorEnter      // object
	MonitorExit       // object
	Safepoint         // polls
	Guard             // x, y: traps with Reason unless Cond holds
	LoopEntry         // holds the state for guards that move out of the loop after it; the back end never sees one

	// The arguments of a call are values, not slots: a Long or Double takes two slots. The Kind is the result's.

	Call // method, arguments...: the method is a ConstMethod, or a Meta such as one loaded from a virtual table
	// CallInterface is class, arguments...: Aux holds the interface's meta.ClassID above the byte offset of the method.
	// If the class lacks the interface it traps with Reason, and with State.Redo as the state.
	CallInterface

	// One of these is the Control of each block.

	Jump   //
	If     // x, y: to Succs[0] if Cond holds, and else to Succs[1]
	Switch // Int: see Block.Cases
	Return // [value], which is narrowed already
	Throw  // exception, not null: an abi.Throw request. Aux: 1 if the frame has no handler here and no method lock
	Trap   // an abi.Trap request with Reason

	OpCount
)

// Flags declare what an operation does.
type Flags uint16

// The flags. An operation that has none of the first five is a function of its operands.
const (
	Reads  Flags = 1 << iota // the memory that Access names
	Writes                   // the memory that Access names
	// Clobbers means that it may read and write any memory, or orders accesses as if it did.
	Clobbers
	Leaves // may go on in the interpreter, so earlier effects must have happened and later ones not
	Stops  // may stop at a safepoint, where objects move, or throw
	// Pinned operations stay where they are and are kept though unused.
	Pinned
	// Checked operations rely on an earlier check, so they cannot be moved up at will.
	Checked
	Commutes
	Conditional // has a Cond
	Constant
	Controls // ends a block
	Calls    // no register survives
)

const variadic = -1

// OpInfo is an operation's row in the table.
type OpInfo struct {
	Name  string
	Args  int // without the index of an access; negative if it varies
	Flags Flags
}

const atomicAccess = Reads | Writes | Clobbers | Pinned

var ops = [OpCount]OpInfo{
	Invalid:     {"invalid", 0, 0},
	Const:       {"const", 0, Constant},
	ConstObject: {"object", 0, Constant},
	ConstClass:  {"class", 0, Constant},
	ConstMethod: {"method", 0, Constant},
	ConstStatic: {"static", 0, Constant},
	Thread:      {"thread", 0, Constant},
	Param:       {"param", 0, Pinned},
	Phi:         {"phi", variadic, 0},

	Add:             {"add", 2, Commutes},
	Sub:             {"sub", 2, 0},
	Mul:             {"mul", 2, Commutes},
	Div:             {"div", 2, Checked},
	Rem:             {"rem", 2, Checked},
	Neg:             {"neg", 1, 0},
	And:             {"and", 2, Commutes},
	Or:              {"or", 2, Commutes},
	Xor:             {"xor", 2, Commutes},
	Shl:             {"shl", 2, 0},
	Shr:             {"shr", 2, 0},
	Ushr:            {"ushr", 2, 0},
	RotateLeft:      {"rotateleft", 2, 0},
	MulHigh:         {"mulhigh", 2, Commutes},
	UnsignedMulHigh: {"umulhigh", 2, Commutes},
	UnsignedDiv:     {"udiv", 2, Checked},
	UnsignedRem:     {"urem", 2, Checked},
	Abs:             {"abs", 1, 0},
	Min:             {"min", 2, 0},
	Max:             {"max", 2, 0},
	Sqrt:            {"sqrt", 1, 0},
	Floor:           {"floor", 1, 0},
	Ceil:            {"ceil", 1, 0},
	Rint:            {"rint", 1, 0},
	Fma:             {"fma", 3, 0},
	BitCount:        {"bitcount", 1, 0},
	LeadingZeros:    {"leadingzeros", 1, 0},
	TrailingZeros:   {"trailingzeros", 1, 0},
	ReverseBytes:    {"reversebytes", 1, 0},
	CompressBits:    {"compressbits", 2, 0},
	ExpandBits:      {"expandbits", 2, 0},

	Convert:     {"convert", 1, 0},
	Narrow:      {"narrow", 1, 0},
	Reinterpret: {"reinterpret", 1, 0},
	ToHalf:      {"tohalf", 1, 0},
	FromHalf:    {"fromhalf", 1, 0},
	Compare:     {"compare", 2, 0},
	Select:      {"select", 4, Conditional},

	Load:            {"load", 1, Reads | Checked},
	Store:           {"store", 2, Writes | Pinned},
	CompareAndSet:   {"compareandset", 3, atomicAccess},
	CompareExchange: {"compareexchange", 3, atomicAccess},
	GetAndAdd:       {"getandadd", 2, atomicAccess},
	GetAndSet:       {"getandset", 2, atomicAccess},
	CopyElements:    {"copyelements", 5, Reads | Writes | Pinned},
	FillElements:    {"fillelements", 4, Writes | Pinned},
	VectorLoop:      {"vectorloop", variadic, Clobbers | Pinned},
	Fence:           {"fence", 0, Clobbers | Pinned},
	Barrier:         {"barrier", 0, Clobbers | Pinned},
	KeepAlive:       {"keepalive", 1, Pinned},
	SpinWait:        {"spinwait", 0, Clobbers | Pinned},

	New:               {"new", 1, Stops},
	NewArray:          {"newarray", 2, Stops},
	NewMultiArray:     {"newmultiarray", variadic, Stops | Pinned},
	CountFailure:      {"countfailure", 0, Stops | Pinned},
	NewFailure:        {"newfailure", 2, Stops},
	Box:               {"box", 2, Stops},
	Checkpoint:        {"checkpoint", 0, Stops | Pinned},
	RegisterFinalizer: {"registerfinalizer", 1, Stops | Clobbers | Pinned},
	MonitorEnter:      {"monitorenter", 1, Stops | Clobbers | Pinned},
	MonitorExit:       {"monitorexit", 1, Stops | Pinned},
	Safepoint:         {"safepoint", 0, Stops | Pinned},
	Guard:             {"guard", 2, Leaves | Conditional | Pinned},
	LoopEntry:         {"loopentry", 0, Leaves | Pinned},

	Call:          {"call", variadic, Stops | Clobbers | Calls | Pinned},
	CallInterface: {"callinterface", variadic, Leaves | Stops | Clobbers | Calls | Pinned},

	Jump:   {"jump", 0, Controls | Pinned},
	If:     {"if", 2, Controls | Conditional | Pinned},
	Switch: {"switch", 1, Controls | Pinned},
	Return: {"return", variadic, Controls | Pinned},
	Throw:  {"throw", 1, Controls | Stops | Pinned},
	Trap:   {"trap", 0, Controls | Leaves | Pinned},
}

// Info returns the operation's row, which must not be changed.
func (op Op) Info() *OpInfo { return &ops[op] }

// Has reports whether the operation has any of the flags.
func (op Op) Has(flags Flags) bool { return ops[op].Flags&flags != 0 }

// IsConstant reports whether values of this operation are in no block.
func (op Op) IsConstant() bool { return op.Has(Constant) }

// IsAccess reports whether values of this operation have an Access.
func (op Op) IsAccess() bool { return op.Has(Reads | Writes) }

// IsPure reports whether the result depends on the operands alone, and nothing else happens.
func (op Op) IsPure() bool { return op > Phi && !op.Has(Reads|Writes|Clobbers|Leaves|Stops|Pinned) }

func (op Op) String() string { return ops[op].Name }
