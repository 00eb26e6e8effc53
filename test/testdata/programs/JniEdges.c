#include <jni.h>
#include <stdio.h>
#include <string.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniEdges_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define J(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define UTF(string) (string ? J(GetStringUTFChars, string, NULL) : NULL)

NATIVE(jclass, find, jstring name) { return J(FindClass, UTF(name)); }

NATIVE(jobject, method, jclass class, jstring name, jstring type, jboolean is_static) {
    jmethodID id = (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, class, UTF(name), UTF(type));
    return id ? J(ToReflectedMethod, class, id, is_static) : NULL;
}

NATIVE(jobject, field, jclass class, jstring name, jstring type, jboolean is_static) {
    jfieldID id = (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, class, UTF(name), UTF(type));
    return id ? J(ToReflectedField, class, id, is_static) : NULL;
}

static jint two(JNIEnv *env, jclass self) { return 2; }

NATIVE(jint, bind, jclass class, jstring name, jstring type) {
    return J(RegisterNatives, class, &(JNINativeMethod){(char *)UTF(name), (char *)UTF(type), two}, 1);
}

NATIVE(jclass, define, jstring name, jobject loader, jbyteArray bytes, jint length) {
    return J(DefineClass, UTF(name), loader, J(GetByteArrayElements, bytes, NULL), length);
}

NATIVE(jint, blankLength) {
    jstring blank = J(AllocObject, J(FindClass, "java/lang/String"));
    J(GetStringChars, blank, NULL);
    J(GetStringUTFChars, blank, NULL);
    return J(GetStringLength, blank) + J(GetStringUTFLength, blank);
}

NATIVE(jint, enter, jobject lock) { return J(MonitorEnter, lock); }
NATIVE(jint, leave, jobject lock) { return J(MonitorExit, lock); }

NATIVE(jstring, nulls) {
    char text[100];
    J(DeleteGlobalRef, NULL);
    J(DeleteLocalRef, NULL);
    J(DeleteWeakGlobalRef, NULL);
    snprintf(text, sizeof text, "%d %d %d %d %d %d %ld", !J(NewGlobalRef, NULL), !J(NewWeakGlobalRef, NULL), !J(NewLocalRef, NULL),
        J(GetObjectRefType, NULL), J(IsInstanceOf, NULL, self), !J(NewStringUTF, NULL), J(GetDirectBufferCapacity, NULL));
    return J(NewStringUTF, text);
}

// The functions that may be called while an exception is pending must leave it so.
NATIVE(void, cleanUp, jthrowable thrown, jobject lock, jbyteArray bytes) {
    J(MonitorEnter, lock);
    jbyte *elements = J(GetByteArrayElements, bytes, NULL);
    jweak weak = J(NewWeakGlobalRef, bytes);
    elements[0] = 9;
    J(Throw, thrown);
    J(ReleaseByteArrayElements, bytes, elements, JNI_COMMIT);
    J(ReleaseByteArrayElements, bytes, elements, JNI_ABORT);
    J(PushLocalFrame, 3);
    J(PopLocalFrame, NULL);
    J(DeleteWeakGlobalRef, weak);
    J(MonitorExit, lock);
}

// The rest of each union is not zero.
NATIVE(jobject, throughArray) {
    jvalue values[6];
    memset(values, 0x7f, sizeof values);
    values[0].z = 2, values[1].b = -1, values[2].c = 65535, values[3].s = -2, values[4].i = -3, values[5].f = 1.5;
    return J(CallStaticObjectMethodA, self, J(GetStaticMethodID, self, "list", "(ZBCSIF)Ljava/lang/Object;"), values);
}
