package vm

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// MayBeAssignedLate reports whether the class's own code may assign a final field outside its initialiser, as class files
// from before Java 9 are allowed to.
func (f *Field) MayBeAssignedLate() bool {
	c := f.Class
	return c.File.Major < classfile.Java9 && (c.State() < meta.Linked || slices.Contains(c.namesAssignedLate(), f.Name))
}

// namesAssignedLate searches a verified class for the final fields that other methods than their initialisers assign.
func (c *Class) namesAssignedLate() []string {
	if known := c.lateAssigned.Load(); known != nil {
		return *known
	}
	var names []string
	for i := range c.File.Methods {
		m := &c.File.Methods[i]
		if m.Flags.Has(classfile.AccAbstract | classfile.AccNative) {
			continue
		}
		for in := range bytecode.All(m.Code().Bytes) {
			if in.Op == bytecode.Putstatic && m.Name != classfile.InitializerName || in.Op == bytecode.Putfield && m.Name != classfile.ConstructorName {
				ref := c.File.Pool.MemberRef(in.Index)
				if f := c.File.Field(ref.Name, ref.Descriptor); f != nil && f.Flags.IsFinal() {
					names = append(names, f.Name)
				}
			}
		}
	}
	c.lateAssigned.Store(&names)
	return names
}
