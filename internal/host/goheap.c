// Gives Go's heap huge pages.
//
// Loading classes and compiling fill it steadily, and a fault for each small page costs a tenth of a short run.
// Go has no setting for this, but in a program with cgo it commits its heap through the C library's mmap.

#define _GNU_SOURCE
#include <sys/mman.h>

#include "host.h"

#define HUGE_PAGE_BYTES (2 << 20)

// Past this many threads the heap grows mostly by their stacks for Go and for signals, which they hardly touch.
#define MANY_THREADS 100

// Being hidden, this stands in for mmap only in the executable, and not in the libraries that it loads.
__attribute__((visibility("hidden"))) void *dewar_mmap(void *, size_t, int, int, int, off_t) __asm__("mmap");

void *dewar_mmap(void *address, size_t bytes, int protection, int flags, int fd, off_t offset) {
	void *mapped = mmap64(address, bytes, protection, flags, fd, offset);
	if (mapped != MAP_FAILED && bytes >= HUGE_PAGE_BYTES && protection == (PROT_READ | PROT_WRITE) &&
			flags == (MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED) && __atomic_load_n(&dewar_threads, __ATOMIC_RELAXED) < MANY_THREADS) {
		madvise(mapped, bytes, MADV_HUGEPAGE); // only advice
	}
	return mapped;
}
