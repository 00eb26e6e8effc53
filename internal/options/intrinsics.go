package options

// Intrinsics says which of the library's loops a stub may replace.
type Intrinsics struct {
	CRC32, CRC32C, Adler32                                 bool
	MD5, SHA, SHA1, SHA256, SHA512                         bool
	AES, AESBlock, AESCounter, GHASH                       bool
	Multiply, Square, MontgomeryMultiply, MontgomerySquare bool
	Base64, Mismatch, HashCode                             bool
}

var allIntrinsics = Intrinsics{
	CRC32: true, CRC32C: true, Adler32: true,
	MD5: true, SHA: true, SHA1: true, SHA256: true, SHA512: true,
	AES: true, AESBlock: true, AESCounter: true, GHASH: true,
	Multiply: true, Square: true, MontgomeryMultiply: true, MontgomerySquare: true,
	Base64: true, Mismatch: true, HashCode: true,
}
