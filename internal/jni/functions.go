package jni

import (
	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/jni/glue"
)

// function is the number of a foreign stub. For JNI's functions it is the index in their table.
type function uint32

// kinds lists the types in the order of JNI's families of functions. Those for arrays lack the first and the last,
// and those for fields the last.
const kinds = "LZBCSIJFDV"

const (
	callForms     = function(glue.CallForms)
	callFamily    = callForms * function(len(kinds))
	fieldFamily   = function(len(kinds) - 1)
	arrayFamily   = function(len(kinds) - 2)
	firstFunction = getVersion
)

func fieldKind(index function) classfile.Kind { return classfile.Kind(kinds[index%fieldFamily]) }

func elementKind(index function) classfile.Kind { return classfile.Kind(kinds[1+index%arrayFamily]) }

// The table's reserved entries.
const (
	threadExit function = host.ThreadExit + iota
	awaitSafepoint
)

// The JNI functions (JNI specification, chapter 4). A plural name is the first of a family.
const (
	getVersion function = 4 + iota
	defineClass
	findClass
	fromReflectedMethod
	fromReflectedField
	toReflectedMethod
	getSuperclass
	isAssignableFrom
	toReflectedField
	throw
	throwNew
	exceptionOccurred
	exceptionDescribe
	exceptionClear
	fatalError
	pushLocalFrame
	popLocalFrame
	newGlobalRef
	deleteGlobalRef
	deleteLocalRef
	isSameObject
	newLocalRef
	ensureLocalCapacity
	allocObject
	newObject
	newObjectV
	newObjectA
	getObjectClass
	isInstanceOf
	getMethodID
	virtualCalls
)

const (
	nonvirtualCalls   = virtualCalls + callFamily
	getFieldID        = nonvirtualCalls + callFamily
	getFields         = getFieldID + 1
	setFields         = getFields + fieldFamily
	getStaticMethodID = setFields + fieldFamily
	staticCalls       = getStaticMethodID + 1
	getStaticFieldID  = staticCalls + callFamily
	getStaticFields   = getStaticFieldID + 1
	setStaticFields   = getStaticFields + fieldFamily
)

const (
	newString = setStaticFields + fieldFamily + iota
	getStringLength
	getStringChars
	releaseStringChars
	newStringUTF
	getStringUTFLength
	getStringUTFChars
	releaseStringUTFChars
	getArrayLength
	newObjectArray
	getObjectArrayElement
	setObjectArrayElement
	newArrays
)

const (
	getElements = newArrays + (iota+1)*arrayFamily
	releaseElements
	getRegions
	setRegions
)

const (
	registerNatives = setRegions + arrayFamily + iota
	unregisterNatives
	monitorEnter
	monitorExit
	getJavaVM
	getStringRegion
	getStringUTFRegion
	getPrimitiveArrayCritical
	releasePrimitiveArrayCritical
	getStringCritical
	releaseStringCritical
	newWeakGlobalRef
	deleteWeakGlobalRef
	exceptionCheck
	newDirectByteBuffer
	getDirectBufferAddress
	getDirectBufferCapacity
	getObjectRefType
	getModule
	isVirtualThread
	getStringUTFLengthAsLong

	// The invocation interface (chapter 5).
	destroyJavaVM
	attachCurrentThread
	detachCurrentThread
	attachCurrentThreadAsDaemon
	getCreatedJavaVMs
	createJavaVM

	// What the JDK's libraries import.
	loadLibrary
	unloadLibrary
	isStaticallyLinked
	activeProcessorCount
	getTemporaryDirectory
	isContainerized
	isUseContainerSupport
	findSignal
	registerSignal
	raiseSignal
	getManagement
	getManagementVersion
	otherManagement
	serveUpcall // of java.lang.foreign
	firstUnserved

	tableLength = destroyJavaVM
)

func (f function) in(first, count function) bool { return f-first < count }
