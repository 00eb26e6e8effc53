package options

import "dewar/internal/intrinsic"

// Intrinsics says which of the library's methods the VM may replace.
type Intrinsics struct {
	CRC32, CRC32C, Adler32                                 bool
	MD5, SHA, SHA1, SHA256, SHA512                         bool
	AES, AESBlock, AESCounter, GHASH                       bool
	Multiply, Square, MontgomeryMultiply, MontgomerySquare bool
	Base64, Mismatch, HashCode                             bool
	ChaCha20, Poly1305, Sort                               bool
	Copy, Fill, Equals, Compare, Search, Coding            bool
	Math, BitCount, LeadingZeros, TrailingZeros            bool
}

var allIntrinsics = Intrinsics{
	CRC32: true, CRC32C: true, Adler32: true,
	MD5: true, SHA: true, SHA1: true, SHA256: true, SHA512: true,
	AES: true, AESBlock: true, AESCounter: true, GHASH: true,
	Multiply: true, Square: true, MontgomeryMultiply: true, MontgomerySquare: true,
	Base64: true, Mismatch: true, HashCode: true,
	ChaCha20: true, Poly1305: true, Sort: true,
	Copy: true, Fill: true, Equals: true, Compare: true, Search: true, Coding: true,
	Math: true, BitCount: true, LeadingZeros: true, TrailingZeros: true,
}

// Allow applies the -XX:±Use... flags.
func (use *Intrinsics) Allow(op intrinsic.Op) bool {
	switch op {
	case intrinsic.CRC32:
		return use.CRC32
	case intrinsic.CRC32C:
		return use.CRC32C
	case intrinsic.Adler32:
		return use.Adler32
	case intrinsic.MD5:
		return use.MD5
	case intrinsic.SHA1:
		return use.SHA && use.SHA1
	case intrinsic.SHA256:
		return use.SHA && use.SHA256
	case intrinsic.SHA512:
		return use.SHA && use.SHA512
	case intrinsic.AESEncrypt, intrinsic.AESDecrypt, intrinsic.ChainEncrypt, intrinsic.ChainDecrypt:
		return use.AES && use.AESBlock
	case intrinsic.CounterMode:
		return use.AES && use.AESCounter
	case intrinsic.GHASH:
		return use.GHASH
	case intrinsic.EncodeBase64, intrinsic.DecodeBase64:
		return use.Base64
	case intrinsic.BigMultiply:
		return use.Multiply
	case intrinsic.BigSquare:
		return use.Square
	case intrinsic.MontgomeryMultiply:
		return use.MontgomeryMultiply
	case intrinsic.MontgomerySquare:
		return use.MontgomerySquare
	case intrinsic.Mismatch:
		return use.Mismatch
	case intrinsic.HashArray:
		return use.HashCode
	case intrinsic.ChaCha20:
		return use.ChaCha20
	case intrinsic.Poly1305:
		return use.Poly1305
	case intrinsic.SortFew, intrinsic.PartitionInThree, intrinsic.PartitionAround:
		return use.Sort
	case intrinsic.ArrayCopy:
		return use.Copy
	case intrinsic.FillArray:
		return use.Fill
	case intrinsic.ArraysEqual:
		return use.Equals
	case intrinsic.CompareStrings, intrinsic.CompareMixed:
		return use.Compare
	case intrinsic.IndexOfChar, intrinsic.IndexOfString, intrinsic.ContainsString:
		return use.Search
	case intrinsic.CountPositives, intrinsic.Inflate, intrinsic.Compress, intrinsic.EncodeASCII:
		return use.Coding
	case intrinsic.BitCount:
		return use.BitCount
	case intrinsic.LeadingZeros:
		return use.LeadingZeros
	case intrinsic.TrailingZeros:
		return use.TrailingZeros
	}
	isMath := op >= intrinsic.Abs && op <= intrinsic.UnsignedMultiplyHigh || op >= intrinsic.AddExact && op <= intrinsic.MultiplyExact
	isMath = isMath || op == intrinsic.ToHalf || op == intrinsic.FromHalf || op == intrinsic.Round || op == intrinsic.Signum
	return use.Math || !isMath && op != intrinsic.Elementary
}
