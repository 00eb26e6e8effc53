// Faults in generated and foreign code, and the signals that Java programs handle.

#define _GNU_SOURCE
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <ucontext.h>

#include "host.h"

extern int __sigaction(int, const struct sigaction *, struct sigaction *);

// This stands in for the C library's function in the whole process. A handler that a native library installs,
// as libnio does, would otherwise run on whatever small goroutine stack the signal finds.
int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
	if (action == NULL) return __sigaction(signal, NULL, old);
	struct sigaction on_stack = *action;
	on_stack.sa_flags |= SA_ONSTACK;
	return __sigaction(signal, &on_stack, old);
}

// The C library's own signal functions would not come through that.
static sighandler_t install(int number, sighandler_t handler, int flags) {
	struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
	return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

sighandler_t signal(int number, sighandler_t handler) { return install(number, handler, SA_RESTART); }

// This is what signal means to a library that was compiled as strict ISO C.
sighandler_t __sysv_signal(int number, sighandler_t handler) { return install(number, handler, SA_RESETHAND | SA_NODEFER); }

static uintptr_t code_start, code_end;
static struct sigaction go_actions[NSIG];
static THREAD_LOCAL uintptr_t fault[2];

uintptr_t dewar_fault_address(void) { return (uintptr_t)fault; }

static void on_fault(int signal, siginfo_t *info, void *context) {
	if (dewar_host_sp == 0) {
		go_actions[signal].sa_sigaction(signal, info, context);
		return;
	}
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	uintptr_t pc = registers[REG_RIP], sp = registers[REG_RSP], address = (uintptr_t)info->si_addr;
	const uintptr_t near = 4096;
	int overflow = address - (sp - near) < 2 * near;
	if (pc < code_start || pc >= code_end || overflow) {
		// This fault is fatal and the stack may be full, so the context goes elsewhere.
		static uintptr_t last_words[4096];
		sp = (uintptr_t)(&last_words + 1) - near;
	}
	fault[0] = signal;
	fault[1] = address;
	sp -= sizeof pc;
	*(uintptr_t *)sp = pc + 1;
	registers[REG_RSP] = sp;
	registers[REG_RIP] = (greg_t)dewar_faulted;
}

static sem_t arrived;
static atomic_uint undelivered[NSIG];

static void on_java_signal(int signal) {
	int saved = errno;
	undelivered[signal]++;
	sem_post(&arrived);
	errno = saved;
}

// Unlike SIG_IGN, a handler that does nothing is not passed on to child processes.
static void do_nothing(int signal) {}

void dewar_catch_faults(uintptr_t start, uintptr_t end) {
	static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
	code_start = start;
	code_end = end;
	struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_RESTART};
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigaction(faults[i], &action, &go_actions[faults[i]]);

	struct sigaction ignore = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
	sigaction(SIGPIPE, &ignore, NULL);
	sigaction(SIGXFSZ, &ignore, NULL);
	sem_init(&arrived, 0, 0);
}

// The dispositions are indices of this table. A negative one only asks.
int dewar_set_disposition(int signal, int disposition) {
	void (*const handlers[])(int) = {SIG_DFL, SIG_IGN, on_java_signal};
	struct sigaction action = {.sa_handler = handlers[disposition < 0 ? 0 : disposition], .sa_flags = SA_RESTART}, old;
	if (sigaction(signal, disposition < 0 ? NULL : &action, &old) != 0) return -1;
	return old.sa_handler == SIG_IGN ? 1 : old.sa_handler == on_java_signal ? 2 : 0;
}

int dewar_next_signal(void) {
	while (sem_wait(&arrived) != 0) {}
	int signal = 1;
	while (undelivered[signal] == 0) signal++;
	undelivered[signal]--;
	return signal;
}
