package ir

import (
	"fmt"
	"strings"
	"unsafe"

	"dewar/internal/abi"
)

// Kernel is the program of a VectorLoop. It has vector registers of its own, numbered from zero, which hold nothing
// before it or after it. So no vector is ever spilled, or live at a safepoint.
//
// The operands of the VectorLoop are the number of trips, which is positive; an array and its first index for each
// stream; and the scalars. A Long for an index counts bytes, and its array may be null.
// A round runs as many trips as there are lanes. Its position is the distance of its first
// trip's elements from the first indices.
type Kernel struct {
	Lanes     int
	Streams   int
	Registers int
	// Masks means that a round can leave lanes out, as with AVX-512. If not, the trips are a multiple of Lanes.
	Masks bool
	// Down means that the indices fall. The first trip of a round is then in its last lane.
	Down                 bool
	Before, Round, After []Step
	// Twins maps the register of a reduction to a second one, which starts alike and which After folds in too.
	// Any round may use it instead, so as not to wait for the round before.
	Twins map[uint8]uint8
}

// KernelRegisters bounds Kernel.Registers.
const KernelRegisters = 16

// Lane is the type of the elements of a vector.
type Lane struct {
	Bytes uint8
	Float bool
}

// Step is one operation on every lane. Its result never shares a register with an operand.
type Step struct {
	Op   LaneOp
	Lane Lane
	From Lane // of the first operand
	Cond Cond
	Dst  uint8
	Args []uint8
	// Stream and Aux are, for an access, where the element of the first trip is: Aux bytes from the stream's index.
	Stream int
	Aux    int64
}

// LaneOp is the operation of a Step.
type LaneOp uint8

// The operations. Those that have no comment mean what the Op of that name does.
const (
	LaneConst    LaneOp = iota // Aux in every lane
	LaneScalar                 // scalar number Aux in every lane
	LaneOffsets                // the distance of each lane's element from the position
	LanePosition               // in every lane
	LaneLoad
	LaneStore
	LaneAdd
	LaneSub
	LaneMul
	LaneMulHalves // the unsigned product of the low halves of 8-byte lanes
	LaneDiv
	LaneAnd
	LaneOr
	LaneXor
	LaneMin // signed. On floating point it gives the second operand if either is NaN or both are zero
	LaneMax
	LaneShl // by the second operand, or else by Aux. A count that is too large shifts every bit out
	LaneShr
	LaneUshr
	LaneBitCount
	LaneReverseBytes
	LaneSqrt
	LaneFloor
	LaneCeil
	LaneRint
	LaneFma
	LaneConvert    // signed. Floating-point numbers that have no integer give the least one
	LaneZeroExtend // the unsigned LaneConvert
	LaneToHalf     // to lanes of 2 bytes
	LaneFromHalf
	LaneSelect // Cond is Eq, Lt or, on floating point, Le. All four operands have lanes of one size
	LaneCarry  // writes the register of an earlier step, in the lanes that are in use
	LaneSum    // adds the lanes that are in use, in the order of their trips, to the first lane of an earlier step
	LaneUpper  // the Aux bytes after the first Aux
	LaneResult // leaves the first lane at KernelResult(Aux)
)

func (op LaneOp) String() string {
	return strings.Fields(`const scalar offsets position load store add sub mul mulhalves div and or xor min max shl shr ushr
		bitcount reversebytes sqrt floor ceil rint fma convert zeroextend tohalf fromhalf select carry sum upper result`)[op]
}

// KernelResults bounds the results of a kernel. The slots after them are the back end's.
const KernelResults = 4

// KernelResult is where a kernel leaves a result, with Thread as the base.
func KernelResult(n int, kind Kind) Access {
	return Access{Offset: int32(unsafe.Offsetof(abi.Thread{}.Args)) + int32(n)*abi.SlotBytes, Kind: kind.Letter(), Alias: AnyAlias}
}

func (l Lane) String() string {
	if l.Float {
		return fmt.Sprint("f", 8*l.Bytes)
	}
	return fmt.Sprint("i", 8*l.Bytes)
}

func (k *Kernel) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "lanes=%d masks=%v down=%v twins=%v\n", k.Lanes, k.Masks, k.Down, k.Twins)
	for i, steps := range [...][]Step{k.Before, k.Round, k.After} {
		for _, s := range steps {
			fmt.Fprintf(&out, "#   %-6s %v\n", [...]string{"before", "round", "after"}[i], s)
		}
	}
	return out.String()
}

func (s Step) String() string {
	text := fmt.Sprintf("%v %v", s.Lane, s.Op)
	if s.Op != LaneStore && s.Op != LaneResult {
		text = fmt.Sprintf("r%d = %s", s.Dst, text)
	}
	if s.Op == LaneSelect {
		text += " " + s.Cond.String()
	}
	for _, arg := range s.Args {
		text += fmt.Sprint(" r", arg)
	}
	if s.Op == LaneLoad || s.Op == LaneStore {
		text += fmt.Sprint(" stream=", s.Stream)
	}
	if s.Aux != 0 {
		text += fmt.Sprint(" aux=", s.Aux)
	}
	return text
}
