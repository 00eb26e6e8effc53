// What the sampling signal's handler shares with Go. sample.go explains it.

#include <stdint.h>

#define SAMPLE_SLOTS 1024
#define SAMPLE_STACK_BYTES (128 * 1024)

enum { SLOT_FREE, SLOT_WRITING, SLOT_FULL };

struct sampled_thread {
	int32_t tid, timer;
	uintptr_t low, top;
	// The addresses of the runtime's own notes of where the thread has left Java code.
	uintptr_t in_code, context, native_sp;
	int64_t cpu;
};

struct sample {
	uint32_t state, in_go;
	int64_t time, cpu;
	uintptr_t pc, rbx, sp, top, native_sp, native_pc, copied;
};

struct samples {
	uint32_t with_stacks;
	struct sample slots[SAMPLE_SLOTS];
	char stacks[SAMPLE_SLOTS][SAMPLE_STACK_BYTES];
};

void dewar_catch_samples(uintptr_t samples);
int dewar_start_timer(uintptr_t thread, long nanoseconds);
void dewar_stop_timer(uintptr_t thread);
int64_t dewar_monotonic(void);
