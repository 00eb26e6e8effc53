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
			fillElements(t, args[0].Handle(), func(i int) vm.Position { return vm.Backtrace(backtrace)[i].Unpack() })
		})
	case "getExtendedNPEMessage":
		return explainNullPointer
	}
	return nil
}

// NewStackTrace makes a StackTraceElement[].
func NewStackTrace(t *vm.Thread, stack []vm.Position) object.Handle {
	elements := vm.NewArrayOf(t, elementClass.Get(t), stack, func(vm.Position) object.Handle { return elementClass.New(t) })
	fillElements(t, elements, func(i int) vm.Position { return stack[i] })
	return elements
}

func fillElements(t *vm.Thread, elements object.Handle, position func(int) vm.Position) {
	for i := range elements.Ref().Length() {
		scope, above := t.Scope(), neighbour{}
		if i > 0 {
			above = neighbour{t.Element(elements, i-1), position(i - 1).Method}
		}
		fillElement(t, t.Element(elements, i), position(i), above)
		t.Release(scope)
	}
}

// neighbour is an element that is filled already, or zero. Taking its strings saves the lock that interning needs.
type neighbour struct {
	element object.Handle
	method  *vm.Method
}

// FillElement sets the fields of a StackTraceElement.
func FillElement(t *vm.Thread, element object.Handle, p vm.Position) {
	fillElement(t, element, p, neighbour{})
}

func fillElement(t *vm.Thread, element object.Handle, p vm.Position, above neighbour) {
	setText := func(field *vm.KnownField, isShared bool, text string) {
		switch {
		case text == "":
		case isShared:
			field.SetObject(element, field.Object(t, above.element))
		default:
			field.SetObject(element, t.InternWeakly(text))
		}
	}
	c := p.Method.Class
	elementMirror.SetObject(element, c.Mirror())
	elementClassText.SetObject(element, t.NameOf(c))
	if c.Loader != vm.BootLoader {
		elementLoaderName.SetObject(element, loaderName.Object(t, c.Loader.Object))
	}
	sameModule := above.method != nil && above.method.Class.Module() == c.Module()
	setText(&elementModuleName, sameModule, c.Module().Name)
	setText(&elementModuleVersion, sameModule, c.Module().Version)
	setText(&elementMethodName, above.method == p.Method, p.Method.Name)
	setText(&elementFileName, sameModule && above.method.Class == c, c.File.SourceFile())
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
