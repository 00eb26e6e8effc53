package stubs

import "dewar/internal/intrinsic"

// The libraries that ask the processor do so at start-up, and a hypervisor makes that slow.
func cpuid(leaf uint32) (ebx, ecx uint32)

// CPUFeatures is ebx of CPUID leaf 7, which lists most recent extensions.
func CPUFeatures() uint32 {
	features, _ := cpuid(7)
	return features
}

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
