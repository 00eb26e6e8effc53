package stubs

import (
	"sync"

	x "dewar/internal/asm/amd64"
	"dewar/internal/intrinsic"
)

// The libraries that ask the processor do so at start-up, and a hypervisor makes that slow.
func cpuid(leaf uint32) (ebx, ecx uint32)

// CPUFeatures is ebx and, above it, ecx of CPUID leaf 7, which list most recent extensions.
// It leaves out AVX-512 if the operating system does not save those registers.
func CPUFeatures() uint64 {
	const avx512State = 0xe0
	low, high := cpuid(7)
	features := uint64(high)<<32 | uint64(low)
	if savedState()&avx512State != avx512State {
		features &^= avx512
	}
	return features
}

// savedState is the low half of XCR0.
func savedState() uint32

// avx512 is the subsets F, DQ, BW and VL.
const avx512 = 1<<16 | 1<<17 | 1<<30 | 1<<31

// HasAVX512 reports whether generated code may use the common subsets of AVX-512.
func HasAVX512() bool { return laterFeatures()&avx512 == avx512 }

// HasVectorBitCount reports whether the processor has AVX-512's VPOPCNTDQ.
func HasVectorBitCount() bool { return laterFeatures()&(1<<(32+14)) != 0 }

// The extensions of leaf 1 and leaf 7, asked for once.
var (
	basicFeatures = sync.OnceValue(func() uint32 { _, features := cpuid(1); return features })
	laterFeatures = sync.OnceValue(CPUFeatures)
	wideCiphers   = sync.OnceValue(func() bool {
		const vectorAES, vectorCarrylessMultiply = 1 << 9, 1 << 10
		_, features := cpuid(7)
		return features&vectorAES != 0 && features&vectorCarrylessMultiply != 0
	})
)

// processorCanRun checks for the extensions beyond x86-64-v3 that an operation's stub needs.
func processorCanRun(op intrinsic.Op) bool {
	const carrylessMultiply, aes, sha = 1 << 1, 1 << 25, 1 << 29
	switch op {
	case intrinsic.SHA1, intrinsic.SHA256:
		return laterFeatures()&sha != 0
	case intrinsic.AESEncrypt, intrinsic.AESDecrypt, intrinsic.CounterMode, intrinsic.ChainEncrypt, intrinsic.ChainDecrypt:
		return basicFeatures()&aes != 0
	case intrinsic.CRC32, intrinsic.CRC32C, intrinsic.GHASH:
		return basicFeatures()&carrylessMultiply != 0
	}
	return true
}

// widest is the width for long loops over integers. The first processors with AVX-512 slow their clock for it,
// and they are the ones without wide ciphers.
func (s *stub) widest() x.Width {
	if s.Options.Loops.UseAVX > 2 && HasAVX512() && wideCiphers() {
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
