#include <jni.h>
#include <pthread.h>

JNIEXPORT jdouble JNICALL Java_NativeCalls_mix(JNIEnv *env, jclass cls, jbyte a, jfloat b, jlong c, jdouble d, jshort e,
                                               jchar f, jboolean g, jint h, jint i, jfloat j, jlong k) {
    return a + 2.0 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10.0 * j + 11 * k;
}

JNIEXPORT void JNICALL Java_NativeCalls_square(JNIEnv *env, jclass cls, jintArray array) {
    jint *values = (*env)->GetIntArrayElements(env, array, NULL);
    for (jsize i = (*env)->GetArrayLength(env, array); i-- > 0;) values[i] *= values[i];
    (*env)->ReleaseIntArrayElements(env, array, values, 0);
}

JNIEXPORT void JNICALL Java_NativeCalls_fail(JNIEnv *env, jclass cls, jstring message) {
    const char *text = (*env)->GetStringUTFChars(env, message, NULL);
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), text);
    (*env)->ReleaseStringUTFChars(env, message, text);
}

JNIEXPORT jstring JNICALL Java_NativeCalls_describe(JNIEnv *env, jobject self, jstring name) {
    jclass cls = (*env)->GetObjectClass(env, self);
    jint value = (*env)->GetIntField(env, self, (*env)->GetFieldID(env, cls, "field", "I"));
    jmethodID format = (*env)->GetMethodID(env, cls, "format", "(Ljava/lang/String;I)Ljava/lang/String;");
    jobject once = (*env)->CallObjectMethod(env, self, format, name, value);
    return (*env)->ExceptionCheck(env) ? NULL : (*env)->CallObjectMethod(env, self, format, once, value + 2);
}

static JavaVM *vm;

static void *attach_and_call(void *cls) {
    JNIEnv *env;
    JavaVMAttachArgs args = {JNI_VERSION_1_8, "a C thread", NULL};
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, &args) != JNI_OK) return NULL;
    (*env)->CallStaticVoidMethod(env, cls, (*env)->GetStaticMethodID(env, cls, "attached", "()V"));
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

JNIEXPORT void JNICALL Java_NativeCalls_callFromNewThread(JNIEnv *env, jclass cls) {
    jobject global = (*env)->NewGlobalRef(env, cls);
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    if (pthread_create(&thread, NULL, attach_and_call, global) == 0) pthread_join(thread, NULL);
    (*env)->DeleteGlobalRef(env, global);
}
