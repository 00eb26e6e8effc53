package mem

import (
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sys/unix"

	"dewar/internal/host/reserve"
)

// The fixed areas, in address order. docs/architecture.md says what each holds.
const (
	CardsStart = reserve.Start
	RootsStart = CardsStart + HeapEnd>>CardShift
	MetaStart  = RootsStart + 64<<20
	CodeStart  = 0x7000_0000
	HeapStart  = 0x8000_0000
	HeapEnd    = reserve.End

	PageBytes     = 4096
	HugePageBytes = 2 << 20

	// Optimised code starts with a few small pages, which are all that a short program needs.
	optimisedHuge    = (CodeStart + HeapStart) / 2
	nonProfiledStart = optimisedHuge - 256<<10
)

// The card of address a is the byte at CardsStart + a>>CardShift. Cards cover roots as well as the heap.
const (
	CardShift = 9
	CardDirty = 1
)

// MapAreas makes every area below the heap usable. The collector commits the heap itself.
var MapAreas = sync.OnceValue(func() error {
	if !reserve.Succeeded() {
		return errors.New("could not reserve 31 GiB of address space (is `ulimit -v` set?)")
	}
	if err := Commit(CardsStart, CodeStart-CardsStart); err != nil {
		return err
	}
	err := unix.Mprotect(Slice[byte](CodeStart, HeapStart-CodeStart), unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC)
	if err != nil {
		return fmt.Errorf("could not map the code cache: %w", err)
	}
	// Every boot fills this much, and one call costs half of what the faults would. It is only advice.
	_ = unix.Madvise(Slice[byte](MetaStart, 640<<10), unix.MADV_POPULATE_WRITE)
	preferHugePages(MetaStart+2*HugePageBytes, CodeStart)
	preferHugePages(CodeStart+HugePageBytes, optimisedHuge-HugePageBytes)
	preferHugePages(optimisedHuge, HeapStart)
	return nil
})

// preferHugePages spares a large program many page faults and TLB misses.
func preferHugePages(start, end Addr) {
	_ = unix.Madvise(Slice[byte](start, int(end-start)), unix.MADV_HUGEPAGE) // only advice
}

// Commit makes reserved pages readable and writable. They read as zero at first.
func Commit(start Addr, bytes int) error {
	if err := unix.Mprotect(Slice[byte](start, bytes), unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return fmt.Errorf("could not commit %d bytes: %w", bytes, err)
	}
	return nil
}

// Discard gives pages back to the system. They stay usable and read as zero.
func Discard(start Addr, bytes int) {
	_ = unix.Madvise(Slice[byte](start, bytes), unix.MADV_DONTNEED) // fails only on a range that is not mapped
}

// Map returns zeroed pages at any address. They cost memory only once touched.
func Map(bytes int) (Addr, error) {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(bytes), unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	return Addr(p), err
}

// MarkCard records that the reference slot at a was written.
func MarkCard(a Addr) { *At[byte](CardsStart + a>>CardShift) = CardDirty }
