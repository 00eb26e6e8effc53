// The native half of the Jni kernels.
#include <jni.h>

enum { LARGEST_SIZE = 1024 };

JNIEXPORT jint JNICALL Java_JniDowncall_add(JNIEnv *env, jclass type, jint a, jint b) { return a + b; }

JNIEXPORT jint JNICALL Java_JniDowncall_last(JNIEnv *env, jclass type, jintArray values) {
    jint copy[LARGEST_SIZE];
    jsize length = (*env)->GetArrayLength(env, values);
    (*env)->GetIntArrayRegion(env, values, 0, length, copy);
    return copy[length - 1];
}

JNIEXPORT jlong JNICALL Java_JniUpcall_callBack(JNIEnv *env, jobject self, jint times) {
    static jclass type;
    static jmethodID scale, twice;
    if (!type) {
        type = (*env)->NewGlobalRef(env, (*env)->GetObjectClass(env, self));
        scale = (*env)->GetMethodID(env, type, "scale", "(ID)I");
        twice = (*env)->GetStaticMethodID(env, type, "twice", "(J)J");
    }
    jlong sum = 0;
    for (jint i = 1; i <= times; i++) {
        jlong scaled = (*env)->CallIntMethod(env, self, scale, i, 1.5);
        sum += (*env)->CallStaticLongMethod(env, type, twice, scaled);
    }
    return sum;
}

JNIEXPORT jint JNICALL Java_JniGlobals_holdAndDrop(JNIEnv *env, jobject self, jint count) {
    jobject held[LARGEST_SIZE];
    jint same = 0;
    for (jint i = 0; i < count; i++) held[i] = (*env)->NewGlobalRef(env, self);
    for (jint i = 0; i < count; i++) {
        same += (*env)->IsSameObject(env, held[i], self);
        (*env)->DeleteGlobalRef(env, held[i]);
    }
    return same;
}
