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
	Populate(MetaStart, MetaStart+640<<10) // every boot fills this much
	PreferHugePages(MetaStart+2*HugePageBytes, CodeStart)
	PreferHugePages(CodeStart+HugePageBytes, optimisedHuge-HugePageBytes)
	PreferHugePages(optimisedHuge, HeapStart)
	return nil
})

// MarkCard records that the reference slot at a was written.
func MarkCard(a Addr) { *At[byte](CardsStart + a>>CardShift) = CardDirty }
