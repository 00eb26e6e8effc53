package vm

import (
	"strconv"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// The exceptions of failed checks. Their constructors do nothing beyond Throwable's.
var (
	nullPointer = KnownClass{Name: NullPointerException}
	badIndex    = KnownClass{Name: ArrayIndexOutOfBoundsException}
	arithmetic  = KnownClass{Name: "java/lang/ArithmeticException"}
	badCast     = KnownClass{Name: "java/lang/ClassCastException"}
	badStore    = KnownClass{Name: ArrayStoreException}

	throwableStackTrace = KnownField{Class: "java/lang/Throwable", Name: "stackTrace"}
	throwableSuppressed = KnownField{Class: "java/lang/Throwable", Name: "suppressedExceptions"}
	unassignedStack     = KnownField{Class: "java/lang/Throwable", Name: "UNASSIGNED_STACK"}
	noneSuppressed      = KnownField{Class: "java/lang/Throwable", Name: "SUPPRESSED_SENTINEL"}
	nullPointerState    = KnownField{Class: NullPointerException, Name: "extendedMessageState"}
)

var checkReasons = [abi.ThrowIncompatible + 1]code.TrapReason{
	abi.ThrowNull: code.TrapNullCheck, abi.ThrowIndex: code.TrapRangeCheck, abi.ThrowDivide: code.TrapDivideByZero, abi.ThrowCast: code.TrapCastFailed,
}

// failedCheck returns the exception that a request throws.
func (t *Thread) failedCheck(request abi.Request, first, second uint64) object.Handle {
	if f, reason := t.topFrame(), checkReasons[request]; reason != code.NoTrap && extensions.Compiler != nil && f.Code.Kind != code.Optimised {
		m, bci := methodOf(f), f.BCI()
		extensions.Compiler.CheckFailed(m, bci, reason)
		if shared := t.countFailure(abi.Check{Method: m.ID(), Place: abi.PlaceOfCheck(m.Name, bci, request)}); shared != 0 {
			return t.NewHandle(shared)
		}
	}
	return t.newFailure(request, first, second)
}

// newFailure makes the exception of a request, with its message and trace.
func (t *Thread) newFailure(request abi.Request, first, second uint64) object.Handle {
	classOfFirst := func() *Class { return ClassByID(object.Ref(first).ClassID()) }
	switch request {
	case abi.ThrowNull:
		const traceFilledOnce = 1
		exception := t.newPlainException(&nullPointer, "")
		nullPointerState.Set(exception, Int(traceFilledOnce))
		return exception
	case abi.ThrowIndex:
		return t.newPlainException(&badIndex, "Index "+strconv.Itoa(int(int32(first)))+" out of bounds for length "+strconv.Itoa(int(int32(second))))
	case abi.ThrowDivide:
		return t.newPlainException(&arithmetic, "/ by zero")
	case abi.ThrowCast:
		from, to := classOfFirst(), ClassByID(meta.ClassID(second))
		return t.newPlainException(&badCast, "class "+from.String()+" cannot be cast to class "+to.String()+" ("+Whereabouts(from, to)+")")
	case abi.ThrowArrayStore:
		return t.newPlainException(&badStore, classOfFirst().String())
	}
	t.throwLacksInterface(classOfFirst(), ClassByID(meta.ClassID(second)))
	return 0
}

// newPlainException does what Throwable's constructor would, and so spares two crossings.
func (t *Thread) newPlainException(class *KnownClass, message string) object.Handle {
	exception := t.newBare(class.Get(t), message)
	throwableCause.SetObject(exception, exception)
	throwableStackTrace.Set(exception, unassignedStack.Get(t, 0))
	throwableSuppressed.Set(exception, noneSuppressed.Get(t, 0))
	return exception
}
