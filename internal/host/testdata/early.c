// A library whose thread starts before Go's runtime does, and says whether it sleeps as late as Go's monitor should.
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

static void *read_slack(void *slack) {
	*(int *)slack = prctl(PR_GET_TIMERSLACK);
	return NULL;
}

__attribute__((constructor)) static void start_early(void) {
	pthread_t thread;
	int slack;
	pthread_create(&thread, NULL, read_slack, &slack);
	pthread_join(thread, NULL);
	fprintf(stderr, "the early thread sleeps %s\n", slack == prctl(PR_GET_TIMERSLACK) ? "as usual" : "late");
}
