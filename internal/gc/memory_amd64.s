#include "textflag.h"

// func prefetchLines(at mem.Addr, lines int)
TEXT ·prefetchLines(SB), NOSPLIT, $0-16
	MOVQ at+0(FP), AX
	MOVQ lines+8(FP), CX
next:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	DECQ CX
	JG   next
	RET

// Y0 is the first reference and Y1 the last one's distance from it. Each use adds eight bits to AX, from the top.
#define MATCH(offset) \
	VMOVDQU   offset(SI), Y2 \
	VPSUBD    Y0, Y2, Y2     \
	VPMINUD   Y1, Y2, Y3     \
	VPCMPEQD  Y2, Y3, Y2     \
	VMOVMSKPS Y2, DX         \
	SHLQ      $8, AX         \
	ORQ       DX, AX

#define MATCH_HALF(base) \
	MATCH(base+224) \
	MATCH(base+192) \
	MATCH(base+160) \
	MATCH(base+128) \
	MATCH(base+96)  \
	MATCH(base+64)  \
	MATCH(base+32)  \
	MATCH(base)

// func matchCard(card mem.Addr, first, lastOffset object.Ref) (low, high uint64)
TEXT ·matchCard(SB), NOSPLIT, $0-32
	MOVQ         card+0(FP), SI
	MOVL         first+8(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	MOVL         lastOffset+12(FP), AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	MATCH_HALF(0)
	MOVQ         AX, low+16(FP)
	MATCH_HALF(256)
	MOVQ         AX, high+24(FP)
	VZEROUPPER
	RET
