// What the Go, C and assembly parts of the host layer share.

// The layout of abi.Context.
#define CONTEXT_FLOATS 0
#define CONTEXT_REGS 128
#define CONTEXT_REQUEST 256
#define CONTEXT_PC 264

// The requests that this layer makes up. Resume translates them to abi.Request values.
#define EXIT_RETURNED 0x1000
#define EXIT_FAULT 0x1001
#define EXIT_FOREIGN 0x1002

#define FOREIGN_STUBS 768
#define FOREIGN_STUB_BYTES 16
#define FOREIGN_THREAD_EXIT 0

// Go's scheduler and collector run on this much of a thread's stack.
#define HOST_STACK_BYTES (128 * 1024)

#ifndef __ASSEMBLER__
#include <stdint.h>

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

// Where the goroutine's stack was left; zero while Go runs, and on threads that Go does not know.
extern THREAD_LOCAL uintptr_t dewar_host_sp;
// The abi.Thread, or JNIEnv, that was last resumed on this thread.
extern THREAD_LOCAL uintptr_t dewar_env;

// switch_amd64.S
void dewar_switch(void);
void dewar_leave(void);
void dewar_returned(void);
void dewar_faulted(void);
void dewar_foreign_stubs(void);

// monitor.c
void dewar_wake_monitor(void);

// spare.c
int dewar_keep_room(int threads, int mappings);
int dewar_use_spare(void *(*run)(void *), void *argument);

// thread.c
extern int32_t dewar_threads, dewar_thread_ps;
int dewar_start_thread(uintptr_t stack_bytes, uintptr_t token);

// signal.c
void dewar_catch_faults(uintptr_t code_start, uintptr_t code_end);
uintptr_t dewar_fault_address(void);
int dewar_set_disposition(int signal, int disposition);
int dewar_next_signal(void);

// library.c
uintptr_t dewar_builtin(const char *name);
#endif
