// Package intrinsic names the JDK methods whose meaning the VM knows. It says what each one does, and nothing of how.
//
// Expanding an intrinsic is always optional: a compiler that does not know an operation, or that meets one of its rare
// cases, makes an ordinary call. The method's entry is then a stub, its bytecode or a native method.
package intrinsic

import "dewar/internal/classfile"

// Intrinsic is an operation with its parameters. The zero value is an ordinary method.
type Intrinsic struct {
	Op Op
	// Kind is the type that is accessed or computed with, for the operations that have one.
	Kind classfile.Kind
	// Order is the memory order of an Unsafe operation or a fence.
	Order Order
}

// Order is the strength of a memory access.
type Order uint8

// The orders, as java.lang.invoke.VarHandle defines them.
const (
	Plain Order = iota
	Opaque
	Acquire
	Release
	Volatile
)

// Op is an operation. Its operands are the method's arguments, the receiver first.
type Op uint8

// The operations.
const (
	None Op = iota

	// Unsafe operations take (unsafe, base, long offset, values...). The address is base*8 + offset, also for a null
	// base. The Unsafe itself is unused. A Boolean is stored as 0 or 1, and any other byte loads as 1.

	UnsafeGet             // -> value
	UnsafePut             // value
	UnsafeCompareAndSet   // expected, value -> boolean; the weak forms too
	UnsafeCompareExchange // expected, value -> witness
	UnsafeGetAndAdd       // delta -> old value
	UnsafeGetAndSet       // value -> old value
	Fence                 // (unsafe); only Volatile orders stores before loads

	// Arithmetic on Kind, the type of the first operand. None of it can throw.

	Sqrt
	Abs
	Min
	Max
	Floor
	Ceil
	Rint
	Fma // x*y + z
	MultiplyHigh
	UnsignedMultiplyHigh
	ToRawBits     // Float -> int, Double -> long
	FromBits      // int -> Float, long -> Double: here Kind is the result's
	ToHalf        // Float -> short
	FromHalf      // short -> Float, which is the Kind
	BitCount      // -> int
	LeadingZeros  // -> int
	TrailingZeros // -> int
	ReverseBytes  // Char, Short, Int or Long
	CompressBits  // value, mask
	ExpandBits    // value, mask
	CompareUnsigned

	// Arithmetic on Kind that throws on overflow or a zero divisor. The bytecode covers that case.

	AddExact
	SubtractExact
	MultiplyExact
	DivideUnsigned
	RemainderUnsigned
	CheckIndex // index, length, exception factory -> index, if 0 <= index < length

	// Arithmetic whose bytecode branches. It has no stub, but C2 builds it without branches, so that loops can be vectorised.

	Round  // Float -> int, Double -> long
	Signum // Float or Double

	// Objects and classes.

	ObjectInit       // Object.<init>: nothing, unless the receiver's class is Finalizable
	GetClass         // object -> mirror
	HashCode         // Object.hashCode once dispatch has chosen it: the mark's hash, if it is not zero
	IdentityHash     // System.identityHashCode: HashCode, or 0 for null
	Clone            // Object.clone
	IsInstance       // mirror, object
	IsAssignableFrom // mirror of the supertype, mirror of the subtype
	Cast             // mirror, object -> object
	GetSuperclass    // mirror -> mirror
	IsHidden         // mirror
	IsInterface      // mirror
	IsPrimitive      // mirror
	IsArray          // mirror
	ClassModifiers   // mirror -> int
	ClassAccessFlags // mirror -> int
	AllocateInstance // unsafe, mirror -> object
	NewArray         // mirror of the element type, length -> array
	GetLength        // any object -> its length as an array
	GetElement       // any object, index -> its element as an array, boxed
	SetElement       // any object, index, boxed value
	GetPrimitive     // any object, index -> its element as an array, widened to Kind
	SetPrimitive     // any object, index, value of Kind
	ReferenceGet     // reference -> referent; never to be merged with another load of it
	RefersTo         // reference, object -> boolean
	ReferenceClear   // reference
	GetUTF16         // byte[], index -> char; no bounds check
	PutUTF16         // byte[], index, int; no bounds check

	// Threads and locks.

	CurrentThread
	CurrentCarrier
	ScopedCache
	SetScopedCache // array
	SetCurrent     // carrier, thread
	Announce       // a notice for JVM TI agents, which does nothing
	Pin
	Unpin
	SpinWait
	KeepAlive // object: does nothing, but the object must exist and be reachable here
	HoldsLock // object
	Notify    // object; notifyAll too
	NanoTime
	CurrentTimeMillis
	NanosecondsSince // long second of the epoch

	// Method handles. These are signature polymorphic: they match any descriptor.

	InvokeBasic     // handle, arguments...: calls handle.form.vmentry with the same arguments
	LinkToStatic    // arguments..., MemberName
	LinkToSpecial   // receiver, arguments..., MemberName; the receiver is checked for null
	LinkToVirtual   // likewise
	LinkToInterface // likewise
	LinkToNative    // arguments..., NativeEntryPoint

	// Questions about the compilation itself. The bytecode gives the answer that is always safe.

	IsCompileConstant // object -> boolean
	ProfileBoolean    // boolean, int[] counts (false, true) -> the same boolean
	CallerClass       // Reflection.getCallerClass

	// Bulk operations, whose stubs beat anything compiled from their bytecode.

	ArrayCopy   // System.arraycopy
	CopyMemory  // unsafe, base, long offset, base, long offset, long bytes
	CopySwapped // CopyMemory, long element size: the bytes of each element are reversed
	SetMemory   // unsafe, base, long offset, long bytes, byte

	AllocateMemory // unsafe, long bytes -> address
	FreeMemory     // unsafe, long address

	// Loops over arrays, with the arguments of the JDK's method. Kind is the type of an element;
	// for strings it is Byte for Latin-1 and Char for UTF-16.

	FillArray
	ArraysEqual
	Mismatch
	HashArray
	CompareStrings
	CompareMixed // a Latin-1 string with a UTF-16 one
	IndexOfChar
	IndexOfString  // in a range
	ContainsString // from the start of whole arrays
	CountPositives
	HasNegatives
	Inflate     // Kind is the type of the target array
	Compress    // Kind is the type of the source array
	EncodeASCII // Compress, up to the first char above 127
	CRC32       // Kind is Reference for an array, Long for an address and Int for one byte
	CRC32C      // likewise
	Adler32     // likewise
	MD5
	SHA1
	SHA256
	SHA512
	EncodeBase64
	DecodeBase64
	CounterMode
	AESEncrypt
	AESDecrypt
	ChainEncrypt
	ChainDecrypt
	ChaCha20
	Poly1305
	GHASH
	BigMultiply
	BigSquare
	MontgomeryMultiply
	MontgomerySquare
	SortFew
	PartitionInThree // by two pivots
	PartitionAround  // one pivot

	// Elementary is a function of Math, such as sin or pow, that may be off by an ulp. It has no effects,
	// but every tier must call it, so that all give the same result.
	Elementary

	OpCount
)

// IsUnsafeAccess reports whether the operands start with an Unsafe, a base and an offset.
func (op Op) IsUnsafeAccess() bool { return op >= UnsafeGet && op <= UnsafeGetAndSet }

// IsPure reports whether the result depends on primitive operands alone, and nothing is thrown.
func (op Op) IsPure() bool { return op >= Sqrt && op <= CompareUnsigned }

// IsLinkTo reports whether the last argument is a MemberName that names the real callee.
func (op Op) IsLinkTo() bool { return op >= LinkToStatic && op <= LinkToInterface }
