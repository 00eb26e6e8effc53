package view

import (
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/jdk"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// FindClass implements query.Classes.
func (v *Optimising) FindClass(from meta.ClassID, name string) meta.ClassID {
	loader := vm.BootLoader
	if from != 0 {
		loader = vm.ClassByID(from).Loader
	}
	c := loader.Find(name)
	if c == nil {
		return 0
	}
	note(&v.record.Names, facts.Name{From: from, Class: c.ID()})
	return c.ID()
}

// ArrayOf implements query.Classes.
func (v *Optimising) ArrayOf(element meta.ClassID) meta.ClassID {
	if c := vm.ClassByID(element).ExistingArray(); c != nil {
		return c.ID()
	}
	return 0
}

// IsFinal implements query.Classes.
func (v *Optimising) IsFinal(class meta.ClassID) bool { return vm.ClassByID(class).Flags.IsFinal() }

// IsInitialised implements query.Classes.
func (v *Optimising) IsInitialised(class meta.ClassID) bool {
	initialised := vm.ClassByID(class).IsInitialised()
	if initialised {
		note(&v.record.Initialised, class)
	}
	return initialised
}

// Field implements query.Classes.
func (v *Optimising) Field(described *query.Method, bci int) query.Field {
	m := vm.MethodByID(described.ID)
	return v.describeField(m.Edition().PeekField(bytecode.Decode(m.Code().Bytes, bci).Index))
}

// FieldAt implements query.Classes.
func (v *Optimising) FieldAt(class meta.ClassID, offset uint32) (query.Field, bool) {
	if f := vm.ClassByID(class).FieldAt(offset); f != nil {
		return v.describeField(f), true
	}
	return query.Field{}, false
}

// DeclaresAllFields implements query.Classes.
func (v *Optimising) DeclaresAllFields(class meta.ClassID) bool {
	for c := vm.ClassByID(class); c != nil; c = c.Super {
		if c.Loader == vm.BootLoader && jdk.InjectedBytes(c.Name) != 0 {
			return false
		}
	}
	return true
}

// FieldNamed implements query.Classes.
func (v *Optimising) FieldNamed(class meta.ClassID, name string) query.Field {
	return v.describeField(vm.ClassByID(class).DeclaredField(name, ""))
}

func (v *Optimising) describeField(f *vm.Field) query.Field {
	described := query.Field{
		Holder: f.Class.ID(), Offset: f.Offset, Descriptor: f.Descriptor, Flags: f.Flags,
		Stable:  f.Class.Loader.IsPrivileged() && f.HasAnnotation(classfile.Stable),
		Trusted: isTrusted(f),
	}
	if (described.Stable || described.Trusted) && v.policy.VariesBetweenRuns(f) {
		described.Stable, described.Trusted = false, false
	}
	return described
}

// isTrusted reports whether a field keeps the value that its initialiser gave it.
func isTrusted(f *vm.Field) bool {
	c := f.Class
	switch {
	case !f.Flags.IsFinal():
		return false
	case c.Loader != vm.BootLoader:
		return f.IsTrustedFinal() && !f.MayBeAssignedLate()
	case c.Name == "java/lang/System":
		return f.Name != "in" && f.Name != "out" && f.Name != "err"
	case f.IsTrustedFinal():
		return true
	}
	switch pkg := classfile.PackageName(c.Name); pkg {
	case "java/lang":
		return c == vm.StringClass || f.Name == "value" // of a box
	case "java/lang/invoke":
		return c.Name != callSiteClass // its target changes though it is declared final
	case "java/util/concurrent/atomic":
		return strings.Contains(c.Name, "FieldUpdater$")
	default:
		return pkg == "jdk/internal/reflect" || strings.HasPrefix(pkg, "sun/invoke") || strings.HasPrefix(pkg, "jdk/internal/foreign")
	}
}
