package intrinsic

import "dewar/internal/classfile"

// SliceBytes is the most that a bulk operation covers between two safepoints. The slowest of them, or one that faults
// in every page, then takes a fraction of a millisecond.
const SliceBytes = 1 << 20

// IsBulk reports whether the operation works through an array, and so may take long.
func (op Op) IsBulk() bool { return op >= ArrayCopy && op < Elementary }

// SliceLength is SliceBytes in the unit of the operation's own length argument. That of ArrayCopy depends on the arrays.
func (in Intrinsic) SliceLength() int32 {
	switch in.Op {
	case FillArray, ArraysEqual, IndexOfChar, IndexOfString, ContainsString:
		return SliceBytes >> classfile.SizeShift(in.Kind)
	case Inflate, Compress, EncodeASCII:
		return SliceBytes / 2
	case HashArray, ChainEncrypt, Poly1305:
		return SliceBytes / 4
	case Mismatch:
		return SliceBytes / 8
	case GHASH:
		return SliceBytes / 16
	case EncodeBase64, DecodeBase64: // whole groups, of three or of four
		return SliceBytes / 16 * 12
	}
	return SliceBytes
}
