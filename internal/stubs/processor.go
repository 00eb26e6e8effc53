package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/cpu"
	"dewar/internal/intrinsic"
)

// processorCanRun checks for the extensions beyond x86-64-v3 that an operation's stub needs.
func processorCanRun(op intrinsic.Op) bool {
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

// widest is the width for long loops over integers. The first processors with AVX-512 slow their clock for it,
// and they are the ones without wide ciphers.
func (s *stub) widest() x.Width {
	if s.Options.Loops.UseAVX > 2 && cpu.HasAVX512() && cpu.HasWideCiphers() {
		return x.W512
	}
	return x.W256
}

// widestCipher is the width for AES and carry-less products.
func (s *stub) widestCipher() x.Width {
	if s.widest() == x.W512 {
		return x.W512
	}
	return x.W128
}
