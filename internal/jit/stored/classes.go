package stored

import (
	"slices"

	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// UnloadableClasses returns the classes that optimised code or its facts refer to, but for those that stay for good.
func UnloadableClasses(compiled *code.Compiled, record *facts.Record) (classes []*vm.Class) {
	note := func(kind addressKind, address uint32) uint32 {
		id := meta.ClassID(address)
		if kind == methodAddress {
			id = meta.MethodID(address).Get().Class
		}
		if (kind == classAddress || kind == methodAddress) && id.Get().Reached != 0 && !slices.Contains(classes, vm.ClassByID(id)) {
			classes = append(classes, vm.ClassByID(id))
		}
		return address
	}
	mapRecord(*record, note)
	mapCompiled(*compiled, note)
	return classes
}

// Unloadable is UnloadableClasses for the code that Bind has returned.
func (b *Binding) Unloadable() []*vm.Class { return b.unloadable }

// ForgetUnloaded starts again if a class that an earlier attempt found has been unloaded since.
func (b *Binding) ForgetUnloaded() {
	if slices.ContainsFunc(b.unloadable, (*vm.Class).IsUnloaded) {
		*b = Binding{Code: b.Code, Method: b.Method}
	}
}

// resume keeps the classes that earlier attempts found.
func (b *Binding) resume(t *vm.Thread) {
	b.ForgetUnloaded()
	for _, c := range b.unloadable {
		t.Keep(c)
	}
}

func (b *Binding) keep(t *vm.Thread, c *vm.Class) {
	if c.MayBeUnloaded() {
		t.Keep(c)
		b.unloadable = append(b.unloadable, c)
	}
}
