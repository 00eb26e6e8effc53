package abi

import "dewar/internal/mem"

// Callback is the frame of a JNI function that calls a Java method without going through Go. It links the Java frames
// below it to those above the C code.
type Callback struct {
	// NativeSP and NativePC are the thread's, from before the call.
	NativeSP, NativePC mem.Addr
	Result             uint64 // the descriptor letter that C expects, or else the handle of a new object

	// The argument registers of a variadic call, laid out as in a va_list.
	Integers [RegisterArgs]uint64
	Floats   [8][2]uint64
}
