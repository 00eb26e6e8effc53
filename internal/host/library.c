// The functions that native libraries import and that need nothing of the VM.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "host.h"

// Unlike vsnprintf, this fails when the text is cut short.
static int jio_vsnprintf(char *text, size_t room, const char *format, va_list arguments) {
	if ((intptr_t)room <= 0) return -1;
	int length = vsnprintf(text, room, format, arguments);
	return (size_t)length < room ? length : -1;
}

static int jio_snprintf(char *text, size_t room, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	int length = jio_vsnprintf(text, room, format, arguments);
	va_end(arguments);
	return length;
}

static void *new_mutex(void) {
	pthread_mutex_t *mutex = malloc(sizeof *mutex);
	if (mutex != NULL) pthread_mutex_init(mutex, NULL);
	return mutex;
}

// A library that was built with -ffast-math turns subnormal numbers off as it loads, which Java's arithmetic needs.
static void *load_library(const char *path, int flags) {
	unsigned control = __builtin_ia32_stmxcsr();
	void *library = dlopen(path, flags);
	__builtin_ia32_ldmxcsr(control);
	return library;
}

static char *native_path(char *path) { return path; }

static int64_t nano_time(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t current_time_millis(void) {
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// The time since a second of the epoch, or -1 if that is too far from now.
static int64_t nanoseconds_since(int64_t second) {
	const int64_t reach = INT64_C(1) << 32;
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return second <= now.tv_sec - reach || second >= now.tv_sec + reach ? -1 : (now.tv_sec - second) * 1000000000 + now.tv_nsec;
}

// The JNI versions are 1.1, 1.2, 1.4, 1.6, 1.8, and then the Java releases that changed JNI.
static int is_supported_version(int version) {
	static const int versions[] = {0x10001, 0x10002, 0x10004, 0x10006, 0x10008, 9 << 16, 10 << 16, 19 << 16, 20 << 16, 21 << 16, 24 << 16};
	for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
		if (versions[i] == version) return 1;
	}
	return 0;
}

static int default_init_args(const int *version) {
	enum { ok = 0, error = -1, jni_1_1 = 0x10001 };
	return *version != jni_1_1 && is_supported_version(*version) ? ok : error;
}

static int get_env(void *vm, uintptr_t *env, int version) {
	enum { ok = 0, detached = -2, wrong_version = -3 };
	int status = dewar_env == 0 ? detached : is_supported_version(version) ? ok : wrong_version;
	*env = status == ok ? dewar_env : 0;
	return status;
}

void *dewar_current_thread(void);

uintptr_t dewar_builtin(const char *name) {
	static const struct {
		const char *name;
		void *function;
	} builtins[] = {
		{"jio_vsnprintf", jio_vsnprintf},
		{"jio_snprintf", jio_snprintf},
		{"jio_vfprintf", vfprintf},
		{"jio_fprintf", fprintf},
		{"jio_printf", printf},
		{"malloc", malloc},
		{"free", free},
		{"JVM_RawMonitorCreate", new_mutex},
		{"JVM_RawMonitorDestroy", free},
		{"JVM_RawMonitorEnter", pthread_mutex_lock},
		{"JVM_RawMonitorExit", pthread_mutex_unlock},
		{"JVM_NativePath", native_path},
		{"JVM_NanoTime", nano_time},
		{"JVM_CurrentTimeMillis", current_time_millis},
		{"nanoseconds since", nanoseconds_since},
		{"JVM_FindLibraryEntry", dlsym},
		{"JVM_IsSupportedJNIVersion", is_supported_version},
		{"JNI_GetDefaultJavaVMInitArgs", default_init_args},
		{"GetEnv", get_env},
		{"current thread", dewar_current_thread},
		{"dlopen", load_library},
		{"dlclose", dlclose},
		{"errno", __errno_location},
		{"memmove", memmove},
	};
	for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
		if (strcmp(builtins[i].name, name) == 0) return (uintptr_t)builtins[i].function;
	}
	return 0;
}
