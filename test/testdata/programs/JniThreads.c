#include <jni.h>
#include <pthread.h>

static JavaVM *vm;
static jclass class;
static pthread_key_t detach_at_exit;

static void detach(void *unused) { (*vm)->DetachCurrentThread(vm); }

static long visit(JNIEnv *env) {
    long sum = 0;
    jmethodID method = (*env)->GetStaticMethodID(env, class, "visit", "(I)I");
    for (int i = 0; i < 100; i++) sum += (*env)->CallStaticIntMethod(env, class, method, i);
    return sum;
}

static void *attach_twice(void *name) {
    JNIEnv *env;
    long sum = 0;
    for (int round = 0; round < 2; round++) {
        if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_EDETACHED) return NULL;
        (*vm)->AttachCurrentThread(vm, (void **)&env, &(JavaVMAttachArgs){JNI_VERSION_1_6, name, NULL});
        if ((*env)->FindClass(env, "JniThreads") == NULL) return NULL;
        sum += visit(env);
        (*vm)->DetachCurrentThread(vm);
    }
    return (void *)sum;
}

static void *attach_until_exit(void *name) {
    JNIEnv *env;
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, &(JavaVMAttachArgs){JNI_VERSION_1_6, name, NULL});
    pthread_setspecific(detach_at_exit, env);
    return (void *)visit(env);
}

JNIEXPORT jint JNICALL Java_JniThreads_runThreads(JNIEnv *env, jclass self) {
    (*env)->GetJavaVM(env, &vm);
    class = (*env)->NewGlobalRef(env, self);
    pthread_key_create(&detach_at_exit, detach);
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, attach_twice, "first");
    pthread_create(&threads[1], NULL, attach_twice, "second");
    pthread_create(&threads[2], NULL, attach_until_exit, "third");
    long total = 0;
    for (int i = 0; i < 3; i++) {
        void *sum;
        pthread_join(threads[i], &sum);
        total += (long)sum;
    }
    return total;
}

static void *ask(void *method) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    long answer = (*env)->CallStaticIntMethod(env, class, method);
    (*vm)->DetachCurrentThread(vm);
    return (void *)answer;
}

JNIEXPORT jint JNICALL Java_JniThreads_askOnThread(JNIEnv *env, jclass self, jclass type) {
    pthread_t thread;
    void *answer;
    class = (*env)->NewGlobalRef(env, type);
    pthread_create(&thread, NULL, ask, (*env)->GetStaticMethodID(env, type, "answer", "()I"));
    pthread_join(thread, &answer);
    return (long)answer;
}

JNIEXPORT void JNICALL Java_JniThreads_increment(JNIEnv *env, jclass self, jintArray counters) {
    jint count = (*env)->GetArrayLength(env, counters), *pinned = (*env)->GetPrimitiveArrayCritical(env, counters, NULL);
    for (int i = 0; i < count; i++) pinned[i]++;
    (*env)->ReleasePrimitiveArrayCritical(env, counters, pinned, 0);
    for (int i = 0, value; i < count; i++) {
        (*env)->GetIntArrayRegion(env, counters, i, 1, &value);
        value++;
        (*env)->SetIntArrayRegion(env, counters, i, 1, &value);
    }
}
