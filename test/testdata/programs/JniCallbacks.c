#include <jni.h>
#include <pthread.h>
#include <stdarg.h>

#define EVERY_TYPE "(ZBCSIJFDLjava/lang/Object;FDFDFDFDJ)Ljava/lang/String;"
#define EVERY_VALUE(o) 2, -3, 0xfffe, -5, 6, (jlong) 7 << 40, 0.5f, 9.25, o, 1.f, 2., 3.f, 4., 5.f, 6., 7.f, 8., (jlong) -1

static jobject withList(JNIEnv *env, int family, jobject self, jclass type, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    jobject result = family == 0   ? (*env)->CallObjectMethodV(env, self, method, list)
                     : family == 1 ? (*env)->CallNonvirtualObjectMethodV(env, self, type, method, list)
                                   : (*env)->CallStaticObjectMethodV(env, type, method, list);
    va_end(list);
    return result;
}

JNIEXPORT jobject JNICALL Java_JniCallbacks_call(JNIEnv *env, jclass cls, jint family, jint form, jobject self, jclass type, jobject o) {
    jmethodID method = family == 2 ? (*env)->GetStaticMethodID(env, cls, "show", EVERY_TYPE) : (*env)->GetMethodID(env, type, "every", EVERY_TYPE);
    if (family == 2) type = cls;
    if (form == 0) {
        return family == 0   ? (*env)->CallObjectMethod(env, self, method, EVERY_VALUE(o))
               : family == 1 ? (*env)->CallNonvirtualObjectMethod(env, self, type, method, EVERY_VALUE(o))
                             : (*env)->CallStaticObjectMethod(env, type, method, EVERY_VALUE(o));
    }
    if (form == 1) return withList(env, family, self, type, method, EVERY_VALUE(o));
    jvalue values[] = {{.z = 1}, {.b = -3}, {.c = 0xfffe}, {.s = -5}, {.i = 6}, {.j = (jlong) 7 << 40}, {.f = 0.5}, {.d = 9.25}, {.l = o},
                       {.f = 1}, {.d = 2}, {.f = 3}, {.d = 4}, {.f = 5}, {.d = 6}, {.f = 7}, {.d = 8}, {.j = -1}};
    return family == 0   ? (*env)->CallObjectMethodA(env, self, method, values)
           : family == 1 ? (*env)->CallNonvirtualObjectMethodA(env, self, type, method, values)
                         : (*env)->CallStaticObjectMethodA(env, type, method, values);
}

JNIEXPORT jdouble JNICALL Java_JniCallbacks_numbers(JNIEnv *env, jclass cls, jobject number) {
    jclass type = (*env)->FindClass(env, "java/lang/Number");
    return (*env)->CallByteMethod(env, number, (*env)->GetMethodID(env, type, "byteValue", "()B")) +
           (double) (*env)->CallLongMethod(env, number, (*env)->GetMethodID(env, type, "longValue", "()J")) +
           (*env)->CallFloatMethod(env, number, (*env)->GetMethodID(env, type, "floatValue", "()F")) +
           (*env)->CallDoubleMethod(env, number, (*env)->GetMethodID(env, type, "doubleValue", "()D"));
}

// Returns the exception, and otherwise the reference that it held meanwhile.
JNIEXPORT jobject JNICALL Java_JniCallbacks_attempt(JNIEnv *env, jclass cls, jobject task, jobject held) {
    jobject global = (*env)->NewGlobalRef(env, held);
    (*env)->CallVoidMethod(env, task, (*env)->GetMethodID(env, (*env)->FindClass(env, "java/lang/Runnable"), "run", "()V"));
    jobject exception = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    jboolean same = (*env)->IsSameObject(env, global, held);
    (*env)->DeleteGlobalRef(env, global);
    return exception ? exception : same ? held : NULL;
}

JNIEXPORT jint JNICALL Java_JniCallbacks_descend(JNIEnv *env, jclass cls, jint depth) {
    return (*env)->CallStaticIntMethod(env, cls, (*env)->GetStaticMethodID(env, cls, "deeper", "(I)I"), depth);
}

static JavaVM *vm;
static jobject shared;

static void *attached(void *unused) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **) &env, NULL);
    for (int i = 0; i < 2; i++) Java_JniCallbacks_attempt(env, NULL, shared, shared);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

JNIEXPORT void JNICALL Java_JniCallbacks_onAttachedThread(JNIEnv *env, jclass cls, jobject task) {
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    shared = (*env)->NewGlobalRef(env, task);
    pthread_create(&thread, NULL, attached, NULL);
    pthread_join(thread, NULL);
    (*env)->DeleteGlobalRef(env, shared);
}

static jobject constructWithList(JNIEnv *env, jclass type, jmethodID constructor, ...) {
    va_list list;
    va_start(list, constructor);
    jobject made = (*env)->NewObjectV(env, type, constructor, list);
    va_end(list);
    return made;
}

// Makes each link of a chain within two local frames.
JNIEXPORT jobject JNICALL Java_JniCallbacks_chain(JNIEnv *env, jclass cls, jclass type, jint length) {
    jmethodID constructor = (*env)->GetMethodID(env, type, "<init>", "(ILjava/lang/Object;D)V");
    jobject last = NULL;
    for (int i = 0; i < length; i++) {
        if ((*env)->PushLocalFrame(env, 1000) != JNI_OK || (*env)->PushLocalFrame(env, 2) != JNI_OK) return NULL;
        jobjectArray holder = (*env)->NewObjectArray(env, i % 5 + 1, type, NULL);
        (*env)->SetObjectArrayElement(env, holder, i % 5, last);
        last = (*env)->GetObjectArrayElement(env, holder, (*env)->GetArrayLength(env, holder) - 1);
        jvalue values[] = {{.i = i}, {.l = last}, {.d = 0.5}};
        jobject made = i % 3 == 0   ? (*env)->NewObject(env, type, constructor, i, last, 0.5)
                       : i % 3 == 1 ? (*env)->NewObjectA(env, type, constructor, values)
                                    : constructWithList(env, type, constructor, i, last, 0.5);
        if ((made == NULL) != (*env)->ExceptionCheck(env)) (*env)->FatalError(env, "a result beside an exception, or neither");
        last = (*env)->PopLocalFrame(env, (*env)->PopLocalFrame(env, made));
        if (last == NULL) break;
    }
    return last;
}
