package instrument

import (
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var (
	transformClass = vm.KnownMethod{
		Class: implementation, Name: "transform",
		Descriptor: "(Ljava/lang/Module;Ljava/lang/ClassLoader;" + stringType + "Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B",
	}

	definedClass = vm.KnownField{Class: "java/lang/instrument/ClassDefinition", Name: "mClass"}
	definedFile  = vm.KnownField{Class: "java/lang/instrument/ClassDefinition", Name: "mClassFile"}
)

// transform is the vm.Transformer. What the transformers that cannot retransform have done is kept for good.
func transform(t *vm.Thread, d *vm.Definition, module object.Handle) (changed []byte) {
	file := d.Bytes
	if !d.Retransformed {
		if changed = pass(t, d, module, file, false); changed != nil {
			file = changed
		}
	}
	if d.Redefined != nil {
		d.Base = file
	}
	if again := pass(t, d, module, file, true); again != nil {
		d.Base, changed = file, again
	}
	return changed
}

// pass shows a class file to one kind of transformer of each agent, and returns nil if none changed it.
// The class library catches what a transformer throws.
func pass(t *vm.Thread, d *vm.Definition, module object.Handle, file []byte, retransformers bool) []byte {
	var name, content, redefined object.Handle
	if d.Redefined != nil {
		redefined = d.Redefined.Mirror()
	}
	changed := false
	for _, a := range allAgents() {
		if !a.transformers(retransformers).exist.Load() {
			continue
		}
		if content == 0 {
			if content = t.NewBytes(file); d.Name != "" {
				name = t.NewString(d.Name)
			}
		}
		result := transformClass.Call(t, vm.Object(a.instrumentation), vm.Object(module), vm.Object(d.Loader.Object),
			vm.Object(name), vm.Object(redefined), vm.Object(d.ProtectionDomain), vm.Object(content), vm.Bool(retransformers)).Handle()
		if !result.IsNull() {
			content, changed = result, true
		}
	}
	if !changed {
		return nil
	}
	return convert.Bytes(content)
}

func retransformClasses(t *vm.Thread, args []vm.Value) vm.Value {
	return redefineEach(t, args[2].Handle(), func(mirror object.Handle) vm.Redefinition {
		return vm.Redefinition{Class: vm.ClassFromMirror(mirror)}
	})
}

func redefineClasses(t *vm.Thread, args []vm.Value) vm.Value {
	return redefineEach(t, args[2].Handle(), func(definition object.Handle) vm.Redefinition {
		return vm.Redefinition{Class: vm.ClassFromMirror(definedClass.Object(t, definition)), Bytes: convert.Bytes(definedFile.Object(t, definition))}
	})
}

func redefineEach(t *vm.Thread, array object.Handle, read func(element object.Handle) vm.Redefinition) vm.Value {
	requests := make([]vm.Redefinition, array.Ref().Length())
	for i := range requests {
		element := t.Element(array, i)
		t.CheckNotNull(element)
		if requests[i] = read(element); !requests[i].Class.IsModifiable() {
			t.Throw("java/lang/instrument/UnmodifiableClassException", requests[i].Class.String())
		}
	}
	t.Redefine(requests)
	return 0
}
