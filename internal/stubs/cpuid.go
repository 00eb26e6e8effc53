package stubs

import "dewar/internal/intrinsic"

// The libraries that ask the processor do so at start-up, and a hypervisor makes that slow.
func cpuid(leaf uint32) (ebx, ecx uint32)

// CPUFeatures is ebx of CPUID leaf 7, which lists most recent extensions.
// It leaves out AVX-512 if the operating system does not save those registers.
func CPUFeatures() uint32 {
	const avx512State = 0xe0
	features, _ := cpuid(7)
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
func HasAVX512() bool { return CPUFeatures()&avx512 == avx512 }

// processorCanRun checks for the extensions beyond x86-64-v3 that an operation's stub uses.
func processorCanRun(op intrinsic.Op) bool {
	const carrylessMultiply, aes, sha = 1 << 1, 1 << 25, 1 << 29
	switch op {
	case intrinsic.SHA1, intrinsic.SHA256:
		return CPUFeatures()&sha != 0
	case intrinsic.AESEncrypt, intrinsic.AESDecrypt:
		_, features := cpuid(1)
		return features&aes != 0
	case intrinsic.CRC32, intrinsic.GHASH:
		_, features := cpuid(1)
		return features&carrylessMultiply != 0
	}
	return true
}
