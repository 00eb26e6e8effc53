package cohort

import "dewar/internal/mem"

// Classes take little of the Java heap, so they need a reason of their own for a collection. It is due when their
// weight has trebled. The heaviest cohort is not counted: a program that has all its classes in one loader never pays.
type pressure struct {
	weight, heaviest int
	// What the last marking left.
	liveWeight, liveMetadata int
}

const (
	// The weight of a class estimates its bytes, in Go's heap and in mem.Meta.
	classWeight, classFileByteWeight = 2 << 10, 4
	leastWeightGrowth                = 24 << 20
	heapBytesPerWeight               = 4
)

// Urgency says how badly classes need a collection.
type Urgency int

// The degrees.
const (
	NotDue Urgency = iota
	Due
	// ShortOfMetadata means that half the room that the last marking left in mem.Meta is gone.
	ShortOfMetadata
)

// Weigh accounts for a class file that is about to be defined in a cohort. The caller collects if that is due.
func (s *Set) Weigh(k *Cohort, fileBytes, oldHeapBytes int) (urgency Urgency) {
	metadata, weight := mem.Meta.Used(), classWeight+classFileByteWeight*fileBytes
	s.mu.Lock()
	defer s.mu.Unlock()
	k.weight += weight
	s.weight, s.heaviest = s.weight+weight, max(s.heaviest, k.weight)
	// A collection takes time in proportion to the heap, so a large heap waits for more.
	switch growth := max(2*s.liveWeight, oldHeapBytes/heapBytesPerWeight, leastWeightGrowth); {
	case metadata > (s.liveMetadata+mem.Meta.Capacity())/2:
		urgency = ShortOfMetadata
	case s.weight-s.heaviest > s.liveWeight+growth:
		urgency = Due
	default:
		return NotDue
	}
	s.liveWeight, s.liveMetadata = s.weight, metadata // so that other threads do not collect too
	return urgency
}

// Reweigh follows each marking, and the freeing that a ShortOfMetadata has waited for.
func (s *Set) Reweigh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.weight, s.heaviest = 0, 0
	for _, k := range s.all {
		s.weight, s.heaviest = s.weight+k.weight, max(s.heaviest, k.weight)
	}
	s.liveWeight, s.liveMetadata = s.weight-s.heaviest, mem.Meta.Used()
}
