// Keeps room for Go's runtime, which aborts the process if the system refuses it a thread or memory.
//
// A program with many threads may meet a limit on threads, addresses or mappings. So it gets another only while some
// threads lie idle for Go to take, and while some address space is left.

#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host.h"

#define HEADROOM_BYTES (256 << 20)
#define PAGE_BYTES 4096

// Go asks for its next thread only once the last has begun, so a slow start makes it do with those that it has.
#define SLOW_START_MICROSECONDS 20000

struct spare {
	struct spare *next;
	sem_t wanted;
	void *(*run)(void *);
	void *argument;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct spare *spares;
static int spare_count;

static void *lie_idle(void *own) {
	struct spare *spare = own;
	while (sem_wait(&spare->wanted) != 0) {}
	usleep(SLOW_START_MICROSECONDS);
	return spare->run(spare->argument);
}

// A spare is as Go makes its own threads: it has the default stack, and begins with all signals blocked.
static int add_spare(void) {
	struct spare *spare = malloc(sizeof *spare);
	if (spare == NULL) return ENOMEM;
	sem_init(&spare->wanted, 0, 0);
	sigset_t all, usual;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &usual);
	pthread_t thread;
	int error = pthread_create(&thread, NULL, lie_idle, spare);
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	if (error != 0) {
		free(spare);
		return error;
	}
	pthread_detach(thread);
	spare->next = spares;
	spares = spare;
	spare_count++;
	return 0;
}

static int probe_addresses(int mappings) {
	char *room = mmap(NULL, HEADROOM_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (room == MAP_FAILED) return errno;
	int error = 0;
	for (int i = 1; i < mappings && error == 0; i += 2) error = mprotect(room + i * PAGE_BYTES, PAGE_BYTES, PROT_READ) == 0 ? 0 : errno;
	munmap(room, HEADROOM_BYTES);
	return error;
}

int dewar_keep_room(int threads, int mappings) {
	int error = 0;
	pthread_mutex_lock(&lock);
	while (spare_count < threads && error == 0) error = add_spare();
	if (error == 0) error = probe_addresses(mappings);
	pthread_mutex_unlock(&lock);
	return error;
}

int dewar_use_spare(void *(*run)(void *), void *argument) {
	pthread_mutex_lock(&lock);
	struct spare *spare = spares;
	if (spare != NULL) {
		spares = spare->next;
		spare_count--;
		spare->run = run;
		spare->argument = argument;
		sem_post(&spare->wanted);
	}
	pthread_mutex_unlock(&lock);
	return spare != NULL;
}
