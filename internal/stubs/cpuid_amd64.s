#include "textflag.h"

// func CPUFeatures() uint32
TEXT ·CPUFeatures(SB), NOSPLIT, $0-4
	MOVL $7, AX
	XORL CX, CX
	CPUID
	MOVL BX, ret+0(FP)
	RET
