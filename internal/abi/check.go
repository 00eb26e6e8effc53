package abi

import "dewar/internal/meta"

// Check names one of the checks that an instruction makes.
type Check struct {
	Method meta.MethodID
	Place  CheckPlace
}

// CheckPlace packs a check's bci, the request that throws its exception, and its index in Thread.HotChecks.
type CheckPlace uint32

// CheckBuckets is the size of Thread.HotChecks.
const CheckBuckets = 64

// PlaceOfCheck picks the bucket by the method's name, which unlike its id is the same in every run.
func PlaceOfCheck(methodName string, bci int, request Request) CheckPlace {
	var hash uint32
	for i := range len(methodName) {
		hash = 31*hash + uint32(methodName[i])
	}
	const spread = 16 // keeps apart the checks of one instruction
	bucket := (hash + uint32(bci) + spread*uint32(request)) % CheckBuckets
	return CheckPlace(uint32(bci)<<16 | uint32(request)<<8 | bucket)
}

// Request returns the request that throws the check's exception.
func (p CheckPlace) Request() Request { return Request(p >> 8 & 0xff) }

// Bucket returns the check's index in Thread.HotChecks.
func (p CheckPlace) Bucket() int32 { return int32(p % CheckBuckets) }
