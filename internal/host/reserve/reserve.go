// Package reserve claims dewar's fixed address range before Go's runtime starts,
// because Go places its own heap at random and could land inside it.
package reserve

/*
#define _GNU_SOURCE
#include <sys/mman.h>

#define DEWAR_START 0x50000000UL
#define DEWAR_END 0x800000000UL

static int reserved;

__attribute__((constructor)) static void reserve_addresses(void) {
	void *at = mmap((void *)DEWAR_START, DEWAR_END - DEWAR_START, PROT_NONE,
		MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
	reserved = at == (void *)DEWAR_START;
}

static int dewar_reserved(void) { return reserved; }
*/
import "C"

// Start and End bound the range.
const (
	Start = C.DEWAR_START
	End   = C.DEWAR_END
)

// Succeeded reports whether the range is ours.
func Succeeded() bool { return C.dewar_reserved() != 0 }
