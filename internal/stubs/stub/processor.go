package stub

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/cpu"
	"dewar/internal/intrinsic"
)

// ProcessorCanRun checks for the extensions beyond x86-64-v3 that an operation's stub needs.
func ProcessorCanRun(op intrinsic.Op) bool {
	switch op {
	case intrinsic.SHA1, intrinsic.SHA256:
		return cpu.HasSHA()
	case intrinsic.AESEncrypt, intrinsic.AESDecrypt, intrinsic.CounterMode, intrinsic.ChainEncrypt, intrinsic.ChainDecrypt:
		return cpu.HasAES()
	case intrinsic.CRC32, intrinsic.CRC32C, intrinsic.GHASH:
		return cpu.HasCarrylessMultiply()
	}
	return true
}

// Widest is the width for long loops over integers. The first processors with AVX-512 slow their clock for it,
// and they are the ones without wide ciphers.
func (s *Stub) Widest() x.Width {
	if s.Options.Loops.UseAVX > 2 && cpu.HasAVX512() && cpu.HasWideCiphers() {
		return x.W512
	}
	return x.W256
}

// WidestCipher is the width for AES and carry-less products.
func (s *Stub) WidestCipher() x.Width {
	if s.Widest() == x.W512 {
		return x.W512
	}
	return x.W128
}
