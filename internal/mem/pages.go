package mem

import (
	"fmt"

	"golang.org/x/sys/unix"
)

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

// PreferHugePages spares a large program many page faults and TLB misses.
func PreferHugePages(start, end Addr) { advise(start, end, unix.MADV_HUGEPAGE) }

// Populate takes the faults of pages that are about to be written to, at half the cost. It changes no data.
func Populate(start, end Addr) { advise(start, end, unix.MADV_POPULATE_WRITE) }

// advise asks for what only saves time, and which the kernel may therefore refuse.
func advise(start, end Addr, advice int) {
	if start < end {
		_ = unix.Madvise(Slice[byte](start, int(end-start)), advice)
	}
}
