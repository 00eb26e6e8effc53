#include <jni.h>
#include <stdio.h>
#include <string.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniFunctions_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define J(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define TEXT(...) ({ char text[400]; snprintf(text, sizeof text, __VA_ARGS__); J(NewStringUTF, text); })
#define UTF(string) J(GetStringUTFChars, string, NULL)
#define STRING "Ljava/lang/String;"
#define OBJECT "Ljava/lang/Object;"

#define ROUND_TRIP(Type, holder, id, value) ({ jfieldID f = id; J(Set##Type##Field, holder, f, value); J(Get##Type##Field, holder, f); })
#define FIELD(Type, name, type, value) ROUND_TRIP(Type, base, J(GetFieldID, class, name, type), value)
#define STATIC(Type, name, type, value) ROUND_TRIP(Static##Type, class, J(GetStaticFieldID, class, name, type), value)

NATIVE(jstring, fields, jobject base) {
    jclass class = J(GetObjectClass, base);
    jstring word = J(NewStringUTF, "word");
    return TEXT("%d %d %d %d %d %ld %g %g %s, %d %d %ld %g %s %d",
        FIELD(Boolean, "z", "Z", 1), FIELD(Byte, "b", "B", -2), FIELD(Char, "c", "C", 65000), FIELD(Short, "s", "S", -4),
        FIELD(Int, "i", "I", -5), FIELD(Long, "j", "J", 1L << 40), FIELD(Float, "f", "F", 0.5f), FIELD(Double, "d", "D", -0.25),
        UTF(FIELD(Object, "l", OBJECT, word)),
        STATIC(Byte, "sb", "B", -7), STATIC(Char, "sc", "C", 40000), STATIC(Long, "sj", "J", -(1L << 41)), STATIC(Float, "sf", "F", 2.5f),
        UTF(STATIC(Object, "sl", OBJECT, word)), J(GetStaticIntField, class, J(GetStaticFieldID, class, "CONSTANT", "I")));
}

NATIVE(jstring, calls, jobject derived) {
    jclass class = J(GetObjectClass, derived), base = J(GetSuperclass, class), named = J(FindClass, "JniFunctions$Named");
    jmethodID who = J(GetMethodID, base, "who", "()" STRING);
    return TEXT("%s %s %s %s %g %d%d%d%d%d", UTF(J(CallObjectMethod, derived, who)), UTF(J(CallNonvirtualObjectMethod, derived, base, who)),
        UTF(J(CallObjectMethod, derived, J(GetMethodID, named, "name", "()" STRING))),
        UTF(J(CallObjectMethod, derived, J(GetMethodID, class, "name", "()" STRING))),
        J(CallStaticFloatMethod, self, J(GetStaticMethodID, self, "third", "(F)F"), 4.5f),
        J(IsAssignableFrom, class, named), J(IsAssignableFrom, base, class), J(IsInstanceOf, derived, named),
        J(IsInstanceOf, derived, self), J(GetSuperclass, named) == NULL);
}

static jobject through_list(JNIEnv *env, jclass class, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    jobject result = J(CallStaticObjectMethodV, class, method, list);
    va_end(list);
    return result;
}

NATIVE(jstring, manyArguments, jint form) {
    jmethodID many = J(GetStaticMethodID, self, "many", "(IFJDBCSZ" OBJECT "FDDDDDDI)" STRING);
    return (form ? through_list : (*env)->CallStaticObjectMethod)(env, self, many,
        -1, 2.5f, 3L << 40, 4.0, -5, 60000, -7, 1, self, 10.5f, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17);
}

NATIVE(jobject, create, jclass type, jboolean construct) {
    return construct ? J(NewObject, type, J(GetMethodID, type, "<init>", "(ID)V"), 1, 2.5) : J(AllocObject, type);
}

NATIVE(jstring, arrays, jintArray ints, jdoubleArray doubles) {
    jint *elements = J(GetIntArrayElements, ints, NULL), middle[2];
    elements[1] = 20;
    J(ReleaseIntArrayElements, ints, elements, JNI_COMMIT);
    elements[2] = 30;
    J(ReleaseIntArrayElements, ints, elements, JNI_ABORT);
    jdouble *first = J(GetDoubleArrayElements, doubles, NULL);
    first[0] += first[1];
    J(ReleaseDoubleArrayElements, doubles, first, 0);
    J(GetIntArrayRegion, ints, 1, 2, middle);
    J(SetDoubleArrayRegion, doubles, 1, 1, (jdouble[]){8.5});
    jobjectArray filled = J(NewObjectArray, 3, J(GetObjectClass, ints), ints);
    return TEXT("%d %d %d %d ", middle[0], middle[1], J(GetArrayLength, J(NewLongArray, 6)), J(IsSameObject, J(GetObjectArrayElement, filled, 2), ints));
}

NATIVE(void, region, jbyteArray bytes, jint start, jint count) { J(SetByteArrayRegion, bytes, start, count, (jbyte[]){1, 2, 3, 4}); }

NATIVE(jobject, store, jobjectArray array, jint index, jobject value) {
    J(SetObjectArrayElement, array, index, value);
    return J(ExceptionCheck) ? NULL : J(GetObjectArrayElement, array, index);
}

NATIVE(jstring, strings, jstring string) {
    jchar part[3];
    char utf[16];
    J(GetStringRegion, string, 1, 3, part);
    if (J(ExceptionCheck)) return NULL;
    memset(utf, 1, sizeof utf);
    J(GetStringUTFRegion, string, 1, 3, utf);
    const jchar *units = J(GetStringChars, string, NULL);
    jstring copy = J(NewString, units, J(GetStringLength, string));
    J(ReleaseStringChars, string, units);
    return TEXT("%x %x %zu %d %d", part[0], part[2], strlen(utf), J(GetStringLength, copy), J(GetStringUTFLength, copy));
}

NATIVE(jstring, references, jobject live) {
    J(PushLocalFrame, 4);
    jweak dropped = J(NewWeakGlobalRef, J(NewStringUTF, "dropped")), held = J(NewWeakGlobalRef, live);
    jobject global = J(NewGlobalRef, J(NewStringUTF, "global"));
    jobject survivor = J(PopLocalFrame, J(NewStringUTF, "survivor"));
    J(CallStaticVoidMethod, self, J(GetStaticMethodID, self, "collect", "()V"));
    jstring result = TEXT("%s %s %d %d %d %d%d%d", UTF(global), UTF(survivor), J(IsSameObject, dropped, NULL), J(NewLocalRef, dropped) == NULL,
        J(IsSameObject, held, live), J(GetObjectRefType, survivor), J(GetObjectRefType, global), J(GetObjectRefType, held));
    J(DeleteGlobalRef, global);
    J(DeleteWeakGlobalRef, held);
    J(DeleteWeakGlobalRef, dropped);
    return result;
}

// Walks as over a linked list: each reference is deleted only once the next one exists.
NATIVE(jint, manyLocals, jint count) {
    jobject current = J(NewStringUTF, "abc");
    for (long i = 0; i < 100L * count; i++) {
        jobject next = J(NewLocalRef, current);
        J(DeleteLocalRef, current);
        current = next;
    }
    for (int i = 0; i < count; i++) J(NewLocalRef, self);
    return J(GetStringLength, current);
}

NATIVE(jlong, critical, jbyteArray bytes, jstring text) {
    jbyte *elements = J(GetPrimitiveArrayCritical, bytes, NULL);
    const jchar *units = J(GetStringCritical, text, NULL);
    jlong sum = elements[2] + units[2];
    J(ReleaseStringCritical, text, units);
    J(ReleasePrimitiveArrayCritical, bytes, elements, 0);
    return sum;
}

// Libraries make such calls, though the specification forbids them. The array must stay where it is.
NATIVE(jbyteArray, allocateInCritical, jbyteArray bytes, jobject action) {
    jmethodID run = J(GetMethodID, J(GetObjectClass, action), "run", "()V");
    jbyte *elements = J(GetPrimitiveArrayCritical, bytes, NULL);
    for (int i = 0; i < 400; i++) J(DeleteLocalRef, J(NewByteArray, 30000));
    J(CallVoidMethod, action, run);
    elements[0] = 42;
    J(ReleasePrimitiveArrayCritical, bytes, elements, 0);
    return bytes;
}

NATIVE(jobject, buffers, jobject direct, jobject heap) {
    if (J(GetDirectBufferAddress, heap) != NULL || J(GetDirectBufferCapacity, heap) != -1) return NULL;
    return J(NewDirectByteBuffer, (char *)J(GetDirectBufferAddress, direct) + 1, J(GetDirectBufferCapacity, direct) - 1);
}

NATIVE(jobject, reflect, jobject member) {
    jclass base = J(FindClass, "JniFunctions$Base");
    if (J(IsInstanceOf, member, J(FindClass, "java/lang/reflect/Field"))) return J(ToReflectedField, base, J(FromReflectedField, member), 0);
    return J(ToReflectedMethod, base, J(FromReflectedMethod, member), 0);
}

NATIVE(jclass, find, jstring name) { return J(FindClass, UTF(name)); }

NATIVE(jboolean, lock, jobject lock) {
    J(MonitorEnter, lock);
    jclass thread = J(FindClass, "java/lang/Thread");
    jboolean held = J(CallStaticBooleanMethod, thread, J(GetStaticMethodID, thread, "holdsLock", "(" OBJECT ")Z"), lock);
    J(MonitorExit, lock);
    return held;
}

NATIVE(void, unlock, jobject lock) { J(MonitorExit, lock); }
NATIVE(jint, truth, jint value) { return value; }
NATIVE(jobject, _0540d_1_00024x___3Ljava_lang_String_2, jobjectArray text) { return J(GetObjectArrayElement, text, 0); }
NATIVE(jint, rebound) { return 1; }
static jint two(JNIEnv *env, jclass self) { return 2; }
NATIVE(jint, rebind, jboolean on) { return on ? J(RegisterNatives, self, &(JNINativeMethod){"rebound", "()I", two}, 1) : J(UnregisterNatives, self); }
NATIVE(void, throwLocked, jthrowable thrown) { J(Throw, thrown); }
