package stubs

import (
	"dewar/internal/intrinsic"
	"dewar/internal/options"
)

// isWanted applies the -XX:±Use... flags.
func isWanted(op intrinsic.Op, use *options.Intrinsics) bool {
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
	case intrinsic.AESEncrypt, intrinsic.AESDecrypt:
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
	}
	return true
}
