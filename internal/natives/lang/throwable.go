package lang

import (
	"dewar/internal/bytecode/npe"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const elementClassName = "java/lang/StackTraceElement"

var (
	elementClass         = vm.KnownClass{Name: elementClassName}
	elementMirror        = vm.KnownField{Class: elementClassName, Name: "declaringClassObject"}
	elementLoaderName    = vm.KnownField{Class: elementClassName, Name: "classLoaderName"}
	elementModuleName    = vm.KnownField{Class: elementClassName, Name: "moduleName"}
	elementModuleVersion = vm.KnownField{Class: elementClassName, Name: "moduleVersion"}
	elementClassText     = vm.KnownField{Class: elementClassName, Name: "declaringClass"}
	elementMethodName    = vm.KnownField{Class: elementClassName, Name: "methodName"}
	elementFileName      = vm.KnownField{Class: elementClassName, Name: "fileName"}
	elementLine          = vm.KnownField{Class: elementClassName, Name: "lineNumber"}

	loaderName = vm.KnownField{Class: "java/lang/ClassLoader", Name: "name"}
)

func throwableNative(name string) vm.Native {
	switch name {
	case "fillInStackTrace":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.FillBacktrace(args[0].Handle())
			return args[0]
		}
	case "initStackTraceElements":
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			backtrace := t.BacktraceIn(args[1].Handle())
			for i := range args[0].Handle().Ref().Length() {
				scope := t.Scope()
				FillElement(t, t.Element(args[0].Handle(), i), vm.Backtrace(backtrace)[i].Unpack())
				t.Release(scope)
			}
		})
	case "getExtendedNPEMessage":
		return explainNullPointer
	}
	return nil
}

// NewStackTrace makes a StackTraceElement[].
func NewStackTrace(t *vm.Thread, stack []vm.Position) object.Handle {
	return vm.NewArrayOf(t, elementClass.Get(t), stack, func(p vm.Position) object.Handle {
		element := elementClass.New(t)
		FillElement(t, element, p)
		return element
	})
}

// FillElement sets the fields of a StackTraceElement.
func FillElement(t *vm.Thread, element object.Handle, p vm.Position) {
	setText := func(field *vm.KnownField, text string) {
		if text != "" {
			field.SetObject(element, t.InternWeakly(text))
		}
	}
	c := p.Method.Class
	elementMirror.SetObject(element, c.Mirror())
	elementClassText.SetObject(element, t.NameOf(c))
	if c.Loader != vm.BootLoader {
		elementLoaderName.SetObject(element, loaderName.Object(t, c.Loader.Object))
	}
	setText(&elementModuleName, c.Module().Name)
	setText(&elementModuleVersion, c.Module().Version)
	setText(&elementMethodName, p.Method.Name)
	setText(&elementFileName, c.File.SourceFile())
	elementLine.Set(element, vm.Int(int32(p.Line())))
}

func explainNullPointer(t *vm.Thread, args []vm.Value) vm.Value {
	trace := t.BacktraceOf(args[0].Handle())
	if !vm.Options.ShowCodeDetailsInExceptions || len(trace) == 0 || trace[0].BelowHidden {
		return 0
	}
	if top := trace[0].Unpack(); top.Method.HasCode() {
		if message := npe.Message(top.Method.Method, top.BCI); message != "" {
			return vm.Object(t.NewString(message))
		}
	}
	return 0
}
