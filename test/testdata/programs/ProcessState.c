#define _GNU_SOURCE
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <xmmintrin.h>

// This is what -ffast-math adds to a library.
__attribute__((constructor)) static void flush_subnormals(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }

static void on_signal(int number) {}

static int has_own_stack(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == on_signal && (action.sa_flags & SA_ONSTACK);
}

JNIEXPORT jboolean JNICALL Java_ProcessState_handlersAreSafe(JNIEnv *env, jclass cls) {
    signal(SIGWINCH, on_signal);
    __sysv_signal(SIGTTIN, on_signal);
    return has_own_stack(SIGWINCH) && has_own_stack(SIGTTIN);
}

static JavaVM *vm;

static void *attach(void *cls) {
    JNIEnv *env;
    JavaVMAttachArgs stale = {0, (char *)1, (jobject)1};
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, &stale) != JNI_OK) return NULL;
    jobject name = (*env)->CallStaticObjectMethod(env, cls, (*env)->GetStaticMethodID(env, cls, "currentName", "()Ljava/lang/String;"));
    name = (*env)->NewGlobalRef(env, name);
    (*vm)->DetachCurrentThread(vm);
    return name;
}

JNIEXPORT jstring JNICALL Java_ProcessState_attachWithStaleArguments(JNIEnv *env, jclass cls) {
    pthread_t thread;
    void *name;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, attach, (*env)->NewGlobalRef(env, cls));
    pthread_join(thread, &name);
    return name;
}

JNIEXPORT jint JNICALL Java_ProcessState_askForDefaults(JNIEnv *env, jclass cls, jint version) {
    JavaVMInitArgs args = {version};
    return JNI_GetDefaultJavaVMInitArgs(&args);
}
