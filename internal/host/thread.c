// Starting threads, and adopting the threads that C starts.

#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "host.h"

#define GUARD_BYTES (64 * 1024)

THREAD_LOCAL uintptr_t dewar_host_sp, dewar_env;

// Where errno is from the thread pointer, which is the same in every thread.
intptr_t dewar_errno_offset;

__attribute__((constructor)) static void find_errno(void) { dewar_errno_offset = (char *)&errno - (char *)__builtin_thread_pointer(); }

static uintptr_t stack_bottom(void) {
	pthread_attr_t attributes;
	void *bottom;
	size_t bytes;
	if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
	pthread_attr_getstack(&attributes, &bottom, &bytes);
	pthread_attr_destroy(&attributes);
	return (uintptr_t)bottom;
}

// A thread counts until Go has let go of it, in a thread-local destructor. The record that Go kept of it then waits
// for another thread, and holds on to its P until the monitor takes that back.
int32_t dewar_threads, dewar_thread_ps;
static _Atomic int outnumbered; // there are more such records than Ps
static pthread_key_t counted;

static void uncount_thread(void *round) {
	if (round == &counted) {
		pthread_setspecific(counted, &dewar_threads); // to come again after the other destructors
		return;
	}
	if (__atomic_fetch_sub(&dewar_threads, 1, __ATOMIC_SEQ_CST) > __atomic_load_n(&dewar_thread_ps, __ATOMIC_RELAXED)) outnumbered = 1;
	if (outnumbered) dewar_wake_monitor();
}

static void *run_thread(void *token) {
	pthread_setspecific(counted, &counted);
	uintptr_t top = ((uintptr_t)__builtin_frame_address(0) - HOST_STACK_BYTES) & -(uintptr_t)64;
	dewarRunThread((uintptr_t)token, stack_bottom(), top);
	dewar_env = 0;
	return NULL;
}

int dewar_start_thread(uintptr_t stack_bytes, uintptr_t token) {
	pthread_attr_t attributes;
	pthread_t thread;
	pthread_attr_init(&attributes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	pthread_attr_setguardsize(&attributes, GUARD_BYTES);
	int error = pthread_attr_setstacksize(&attributes, stack_bytes);
	if (error == 0) error = pthread_create(&thread, &attributes, run_thread, (void *)token);
	pthread_attr_destroy(&attributes);
	return error;
}

void *dewar_map_host_stack(void) {
	void *stack = mmap(NULL, HOST_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
	if (stack == MAP_FAILED) {
		perror("dewar: no memory to serve a native thread");
		_exit(1);
	}
	return stack;
}

void dewar_unmap_host_stack(void *stack) { munmap(stack, HOST_STACK_BYTES); }

// Go has a thread-local destructor that must not run while a callback is open. Ours is made first and so runs
// first: it asks Go to let go of an adopted thread that is ending.
static pthread_key_t adopted;

static void leave_adopted_thread(void *unused) {
	((void (*)(void))((char *)dewar_foreign_stubs + FOREIGN_THREAD_EXIT * FOREIGN_STUB_BYTES))();
}

__attribute__((constructor)) static void create_keys(void) {
	pthread_key_create(&adopted, leave_adopted_thread);
	pthread_key_create(&counted, uncount_thread);
}

uintptr_t dewar_adopt(uintptr_t context) {
	if (pthread_getspecific(counted) == NULL) {
		__atomic_fetch_add(&dewar_threads, 1, __ATOMIC_SEQ_CST);
		pthread_setspecific(counted, &counted);
	}
	pthread_setspecific(adopted, &adopted);
	context = dewarAdoptThread(context, stack_bottom());
	pthread_setspecific(adopted, NULL);
	dewar_env = 0;
	return context;
}
