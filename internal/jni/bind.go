package jni

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/natives/instrument"
	"dewar/internal/vm"
)

var findNative = vm.KnownMethod{
	Class: "java/lang/ClassLoader", Name: "findNative",
	Descriptor: "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
}

// Bind finds the C function of a native method and returns a wrapper that calls it.
func (j *Interface) Bind(t *vm.Thread, m *vm.Method) mem.Addr {
	params := m.ArgKinds()
	if !m.Flags.IsStatic() {
		params = params[1:]
	}
	return code.Install(glue.Wrap(glue.Native{
		Name: m.Class.Name + "." + m.Name, Method: m.ID(), Params: params,
		Function: j.find(t, m), Wait: awaitSafepoint.stub(),
	})).Start
}

func (j *Interface) find(t *vm.Thread, m *vm.Method) mem.Addr {
	if function, found := j.registered.Load(m); found {
		return function.(mem.Addr)
	}
	function := j.findByName(t, m)
	if wrapper := instrument.Wrapper(m); function == 0 && wrapper != nil {
		function = j.findByName(t, wrapper)
	}
	if function == 0 {
		t.Throwf(vm.UnsatisfiedLinkError, "'%s'", m)
	}
	return function
}

// findByName searches the libraries of the method's loader, and returns zero if none has the function.
func (j *Interface) findByName(t *vm.Thread, m *vm.Method) mem.Addr {
	names := SymbolNames(m.Class.Name, m.Name, m.Descriptor)
	if m.Class.Loader == vm.BootLoader {
		libjava, err := j.libjava()
		if err != nil {
			t.Abort("could not load the JDK's libjava: " + err.Error())
		}
		for _, name := range names {
			if function := libjava.Symbol(name); function != 0 {
				return function
			}
		}
	}
	for _, name := range names {
		function := findNative.Call(t, vm.Object(m.Class.Loader.Object), vm.Object(m.Class.Mirror()),
			vm.Object(t.NewString(name)), vm.Object(t.NewString(m.Name)))
		if function != 0 {
			return mem.Addr(function)
		}
	}
	return 0
}

// SymbolNames returns a method's short and long names in C (JNI specification, "Resolving Native Method Names").
func SymbolNames(class, name, descriptor string) [2]string {
	short := mangle(append(mangle([]byte("Java_"), class), '_'), name)
	long := string(mangle(append(short, "__"...), descriptor[1:strings.LastIndexByte(descriptor, ')')]))
	return [2]string{long[:len(short)], long}
}

func mangle(symbol []byte, name string) []byte {
	const hex = "0123456789abcdef"
	for _, u := range classfile.ToUTF16(name) {
		switch {
		case 'a' <= u && u <= 'z', 'A' <= u && u <= 'Z', '0' <= u && u <= '9':
			symbol = append(symbol, byte(u))
		case u == '/':
			symbol = append(symbol, '_')
		case u == '_':
			symbol = append(symbol, "_1"...)
		case u == ';':
			symbol = append(symbol, "_2"...)
		case u == '[':
			symbol = append(symbol, "_3"...)
		default:
			symbol = append(symbol, '_', '0', hex[u>>12], hex[u>>8&15], hex[u>>4&15], hex[u&15])
		}
	}
	return symbol
}

// nativeMethod is C's JNINativeMethod.
type nativeMethod struct{ name, descriptor, function mem.Addr }

func (c call) registerNatives() {
	class := c.class(1)
	for _, entry := range mem.Slice[nativeMethod](c.addr(2), max(c.int(3), 0)) {
		name, descriptor := textAt(entry.name), textAt(entry.descriptor)
		m := methodOf(class, name, descriptor)
		switch {
		case !classfile.IsMethodDescriptor(descriptor):
			c.t.Throwf(vm.NoSuchMethodError, "Method %s.%s has the illegal signature %q", class, name, descriptor)
		case m == nil:
			c.t.Throwf(vm.NoSuchMethodError, "Method '%s' name or signature does not match", classfile.SourceMethod(class.Name, name, descriptor))
		case instrument.Wrapped(m) == nil:
			c.t.Throwf(vm.NoSuchMethodError, "Method '%s' is not declared as native", m)
		}
		c.register(instrument.Wrapped(m), entry.function)
	}
}

func (j *Interface) unregisterNatives(class *vm.Class) {
	for i := range class.Methods {
		if m := &class.Methods[i]; m.Flags.IsNative() {
			j.register(m, 0)
		}
	}
}

// register makes the next call of a method use a function or, for zero, look for one.
func (j *Interface) register(m *vm.Method, function mem.Addr) {
	if function == 0 {
		j.registered.Delete(m)
	} else if old, _ := j.registered.Swap(m, function); old == function {
		return
	}
	m.SetCode(nil)
}

// ClassesUnloaded implements vm.Foreign.
func (j *Interface) ClassesUnloaded() {
	for m := range j.registered.Range {
		if m.(*vm.Method).Class.IsUnloaded() {
			j.registered.Delete(m)
		}
	}
}
