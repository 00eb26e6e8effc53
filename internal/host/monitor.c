// Slows down Go's monitor thread.
//
// The monitor takes a thread that stays in Java code for a goroutine that hogs its P. It preempts it every 10 ms and
// then polls every 20 µs for a while, which costs 4% of a processor and thousands of context switches a second.
// dewar does not depend on its being prompt (see goruntime.go). Go has no setting for this, but the monitor is the first
// thread that it starts, and a thread inherits the slack that the kernel may add to its sleeps.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "host.h"

#define MONITOR_SLACK_NS 40000000
#define RETRY_MICROSECONDS 10000
#define MOST_RETRIES 1000

static pthread_t monitor;

static int is_ours(void *function) {
	extern char __executable_start[], etext[];
	return (char *)function >= __executable_start && (char *)function < etext;
}

// This stands in for the C library's function in the whole process.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
	static __typeof__(pthread_create) *create;
	static void *(*run_go)(void *);
	static long usual_slack;
	long own = prctl(PR_GET_TIMERSLACK), inherited = own == MONITOR_SLACK_NS ? usual_slack : own;
	if (create == NULL) create = dlsym(RTLD_NEXT, "pthread_create");
	int first = run_go == NULL && is_ours(run); // a preloaded library may start threads before Go does
	if (first) {
		run_go = run;
		usual_slack = own;
		inherited = MONITOR_SLACK_NS;
	}
	if (inherited != own) prctl(PR_SET_TIMERSLACK, inherited);
	int error = create(thread, attributes, run, argument);
	for (int retries = 0; error != 0 && run == run_go; retries++) { // see spare.c
		if (dewar_use_spare(run, argument)) {
			error = 0;
		} else if (retries == MOST_RETRIES) {
			fprintf(stderr, "Error: the system has refused a thread that the VM needs for %d seconds (%s). Raise the limit on threads: ulimit -u, or the container's pids.max.\n",
				MOST_RETRIES * RETRY_MICROSECONDS / 1000000, strerror(error));
			_exit(1);
		} else {
			usleep(RETRY_MICROSECONDS);
			error = create(thread, attributes, run, argument);
		}
	}
	if (first) monitor = *thread;
	if (inherited != own) prctl(PR_SET_TIMERSLACK, own);
	return error;
}

// Go takes this signal for a request to preempt, and otherwise ignores it. It cuts a sleep short.
void dewar_wake_monitor(void) { pthread_kill(monitor, SIGURG); }
