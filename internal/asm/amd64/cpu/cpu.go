// Package cpu says whether the processor is x86-64-v3, and which later extensions it has.
package cpu

import (
	"errors"
	"sync"
)

// The libraries that ask the processor do so at start-up, and a hypervisor makes that slow.
func cpuid(leaf uint32) (ebx, ecx uint32)

// Check returns an error if the processor cannot run generated code. Nothing else here may be asked before it.
func Check() error {
	if !isLevel3(basicFeatures(), laterFeatures) {
		return errors.New("dewar needs a processor with AVX2, BMI2 and FMA (x86-64-v3); a virtual machine may be hiding them")
	}
	return nil
}

// isLevel3 asks for the later features only if the system lets it see which registers are saved.
func isLevel3(basic uint32, later func() uint64) bool {
	const fma, movbe, popcnt, osxsave, avx, f16c = 1 << 12, 1 << 22, 1 << 23, 1 << 27, 1 << 28, 1 << 29
	const bmi1, avx2, bmi2 = 1 << 3, 1 << 5, 1 << 8
	const neededBasic, neededLater = fma | movbe | popcnt | osxsave | avx | f16c, bmi1 | avx2 | bmi2
	return basic&neededBasic == neededBasic && later()&neededLater == neededLater
}

// Features is ebx and, above it, ecx of CPUID leaf 7, which list most recent extensions.
// It leaves out AVX-512 if the operating system does not save those registers.
func Features() uint64 { return laterFeatures() }

func askLaterFeatures() uint64 {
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
	laterFeatures = sync.OnceValue(askLaterFeatures)
)

// HasSHA reports whether the processor has the instructions for SHA-1 and SHA-256.
func HasSHA() bool { return laterFeatures()&(1<<29) != 0 }

// HasAES reports whether the processor has the instructions for AES.
func HasAES() bool { return basicFeatures()&(1<<25) != 0 }

// HasCarrylessMultiply reports whether the processor has PCLMULQDQ.
func HasCarrylessMultiply() bool { return basicFeatures()&(1<<1) != 0 }

// HasWideCiphers reports whether AES and carry-less products work on whole vectors.
func HasWideCiphers() bool {
	const vectorAES, vectorCarrylessMultiply = 1 << (32 + 9), 1 << (32 + 10)
	return laterFeatures()&vectorAES != 0 && laterFeatures()&vectorCarrylessMultiply != 0
}
