package vm

import (
	"errors"
	"fmt"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// Classes that the runtime and the native methods often throw.
const (
	AbstractMethodError            = "java/lang/AbstractMethodError"
	ArrayIndexOutOfBoundsException = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            = "java/lang/ArrayStoreException"
	ClassNotFoundException         = "java/lang/ClassNotFoundException"
	IllegalAccessError             = "java/lang/IllegalAccessError"
	IllegalArgumentException       = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   = "java/lang/IllegalMonitorStateException"
	IllegalStateException          = "java/lang/IllegalStateException"
	IncompatibleClassChangeError   = "java/lang/IncompatibleClassChangeError"
	InternalError                  = "java/lang/InternalError"
	InterruptedException           = "java/lang/InterruptedException"
	LinkageError                   = "java/lang/LinkageError"
	NoClassDefFoundError           = classfile.NoClassDefFoundError
	NoSuchFieldError               = "java/lang/NoSuchFieldError"
	NoSuchMethodError              = "java/lang/NoSuchMethodError"
	NullPointerException           = "java/lang/NullPointerException"
	OutOfMemoryError               = "java/lang/OutOfMemoryError"
	StackOverflowError             = "java/lang/StackOverflowError"
	UnsatisfiedLinkError           = "java/lang/UnsatisfiedLinkError"
)

var (
	throwableMessage   = KnownField{Class: "java/lang/Throwable", Name: "detailMessage"}
	throwableCause     = KnownField{Class: "java/lang/Throwable", Name: "cause"}
	throwableBacktrace = KnownField{Class: "java/lang/Throwable", Name: "backtrace"}
	throwableDepth     = KnownField{Class: "java/lang/Throwable", Name: "depth"}
)

// thrown is the panic that carries a Java exception through Go code. No safepoint comes while it is in flight.
type thrown struct{}

// Rethrow throws an exception object.
func (t *Thread) Rethrow(exception object.Handle) {
	if exception.IsNull() {
		panic("out of memory while starting: the heap is too small")
	}
	t.roots.exception = exception.Ref()
	panic(thrown{})
}

// Throw throws a new instance of a boot class. An empty message is null.
func (t *Thread) Throw(class, message string) { t.Rethrow(t.NewThrowable(class, message, 0)) }

// Throwf is Throw with a formatted message.
func (t *Thread) Throwf(class, format string, args ...any) {
	t.Throw(class, fmt.Sprintf(format, args...))
}

var printStackTrace = KnownMethod{Class: "java/lang/Throwable", Name: "printStackTrace", Descriptor: "()V"}

// PrintStackTrace calls that method of an exception, and drops whatever it throws.
func (t *Thread) PrintStackTrace(exception object.Handle) {
	t.Try(func() { printStackTrace.Call(t, Object(exception)) })
}

// CheckNotNull throws NullPointerException for null.
func (t *Thread) CheckNotNull(h object.Handle) {
	if h.IsNull() {
		t.Throw(NullPointerException, "")
	}
}

// NewThrowable constructs an instance of a boot class. An empty message is null, and so may the cause be.
func (t *Thread) NewThrowable(class, message string, cause object.Handle) object.Handle {
	if !booted {
		panic(fmt.Sprintf("%s while starting: %s", class, message))
	}
	t.refuseIfQuiet()
	c := t.LoadClass(BootLoader, class)
	var exception object.Handle
	if message == "" {
		exception = t.Construct(t.LookUpMethod(nil, c, classfile.ConstructorName, "()V"))
	} else {
		constructor := t.LookUpMethod(nil, c, classfile.ConstructorName, "(Ljava/lang/String;)V")
		exception = t.Construct(constructor, Object(t.NewString(message)))
	}
	if !cause.IsNull() {
		throwableCause.SetObject(exception, cause)
	}
	return exception
}

// newBareThrowable runs no Java code, for when there may be no stack or heap for that. The class is initialised at boot.
func (t *Thread) newBareThrowable(class, message string) object.Handle {
	return t.newBare(t.LoadClass(BootLoader, class), message)
}

func (t *Thread) newBare(c *Class, message string) object.Handle {
	exception := t.NewObject(c)
	if message != "" {
		throwableMessage.SetObject(exception, t.NewString(message))
	}
	t.FillBacktrace(exception)
	return exception
}

// Try runs a function and returns the exception that it throws, or zero.
func (t *Thread) Try(f func()) (exception object.Handle) {
	finished := false
	defer func() {
		if !finished {
			exception = t.caught(recover())
		}
	}()
	f()
	finished = true
	return 0
}

func (t *Thread) caught(panicked any) object.Handle {
	switch p := panicked.(type) {
	case thrown:
		exception := t.NewHandle(t.roots.exception)
		t.roots.exception = 0
		return exception
	case mem.Exhausted:
		return t.Try(func() { t.ThrowOutOfMemory(string(p)) })
	}
	t.crash(fmt.Sprint(panicked), true)
	return 0
}

func (t *Thread) throwIfError(err error) {
	if err == nil {
		return
	}
	if bad, ok := errors.AsType[*classfile.Error](err); ok {
		t.Throw(bad.Class, bad.Message)
	}
	t.Throw(InternalError, err.Error())
}

// javaError stands for an exception, for code that has no thread to throw it on.
func javaError(class, format string, args ...any) error {
	return &classfile.Error{Class: class, Message: fmt.Sprintf(format, args...)}
}
