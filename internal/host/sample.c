// Interrupts threads as they use the processor, and copies their stacks for Go to read later.

#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "host.h"
#include "sample.h"

static struct samples *samples;

static int64_t read_clock(clockid_t clock) {
	struct timespec now = {0};
	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t dewar_monotonic(void) { return read_clock(CLOCK_MONOTONIC); }

static int claim_slot(void) {
	for (int i = 0; i < SAMPLE_SLOTS; i++)
		if (__sync_bool_compare_and_swap(&samples->slots[i].state, SLOT_FREE, SLOT_WRITING)) return i;
	return -1;
}

static void take_sample(struct sampled_thread *thread, const greg_t *registers) {
	int slot = claim_slot();
	if (slot < 0) return; // the thread's next sample gets the time
	struct sample *s = &samples->slots[slot];
	int64_t cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
	s->time = dewar_monotonic(), s->cpu = cpu - thread->cpu, thread->cpu = cpu;
	s->pc = registers[REG_RIP], s->rbx = registers[REG_RBX], s->sp = registers[REG_RSP], s->top = thread->top;
	s->in_go = s->sp < thread->low || s->sp >= thread->top;
	if (s->in_go) s->sp = *(bool *)thread->in_code ? 0 : *(uintptr_t *)thread->context;
	s->native_sp = ((uintptr_t *)thread->native_sp)[0], s->native_pc = ((uintptr_t *)thread->native_sp)[1];
	s->copied = 0;
	if (samples->with_stacks && s->sp >= thread->low && s->sp < thread->top) {
		s->copied = s->top - s->sp < SAMPLE_STACK_BYTES ? s->top - s->sp : SAMPLE_STACK_BYTES;
		memcpy(samples->stacks[slot], (void *)s->sp, s->copied);
	}
	__atomic_store_n(&s->state, SLOT_FULL, __ATOMIC_RELEASE);
}

static void on_timer(int signal, siginfo_t *info, void *context) {
	int saved = errno;
	struct sampled_thread *thread = info->si_value.sival_ptr;
	// A signal can outlive its timer, whose record may by then be another thread's.
	if (info->si_code == SI_TIMER && __atomic_load_n(&thread->tid, __ATOMIC_ACQUIRE) == syscall(SYS_gettid))
		take_sample(thread, ((ucontext_t *)context)->uc_mcontext.gregs);
	errno = saved;
}

void dewar_catch_samples(uintptr_t to) {
	samples = (struct samples *)to;
	struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
	sigfillset(&action.sa_mask);
	sigaction(SIGPROF, &action, NULL);
}

// The system calls are made directly because older C libraries keep their wrappers in librt.
int dewar_start_timer(uintptr_t address, long nanoseconds) {
	struct sampled_thread *thread = (struct sampled_thread *)address;
	const unsigned thread_scheduler_clock = 6;
	clockid_t clock = ~(unsigned)thread->tid << 3 | thread_scheduler_clock;
	struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, .sigev_value.sival_ptr = thread};
	event._sigev_un._tid = thread->tid;
	thread->cpu = read_clock(clock);
	if (syscall(SYS_timer_create, clock, &event, &thread->timer) != 0) return errno;
	struct itimerspec period = {{0, nanoseconds}, {0, nanoseconds}};
	syscall(SYS_timer_settime, thread->timer, 0, &period, NULL);
	return 0;
}

void dewar_stop_timer(uintptr_t address) {
	struct sampled_thread *thread = (struct sampled_thread *)address;
	__atomic_store_n(&thread->tid, 0, __ATOMIC_RELEASE);
	syscall(SYS_timer_delete, thread->timer);
}
