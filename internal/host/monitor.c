// Slows down Go's monitor thread.
//
// The monitor takes a thread that stays in Java code for a goroutine that hogs its P. It preempts it every 10 ms and
// then polls every 20 µs for a while, which costs 4% of a processor and thousands of context switches a second.
// dewar does not depend on its being prompt (see goruntime.go). Go has no setting for this, but the monitor is the first
// thread that it starts, and a thread inherits the slack that the kernel may add to its sleeps.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sys/prctl.h>

#define MONITOR_SLACK_NS 40000000

// This stands in for the C library's function in the whole process.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
	static __typeof__(pthread_create) *create;
	static long usual_slack;
	long own = prctl(PR_GET_TIMERSLACK), inherited = own == MONITOR_SLACK_NS ? usual_slack : own;
	if (create == NULL) {
		create = dlsym(RTLD_NEXT, "pthread_create");
		usual_slack = own;
		inherited = MONITOR_SLACK_NS;
	}
	if (inherited != own) prctl(PR_SET_TIMERSLACK, inherited);
	int error = create(thread, attributes, run, argument);
	if (inherited != own) prctl(PR_SET_TIMERSLACK, own);
	return error;
}
