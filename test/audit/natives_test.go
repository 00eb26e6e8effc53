package audit

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/jni"
	"dewar/internal/meta"
	"dewar/internal/natives"
	"dewar/internal/options"
	"dewar/internal/vm"
)

// TestEveryNativeIsServedOrDocumented fails for a native method that neither dewar nor a library of the JDK can run,
// unless docs/native.md lists it.
func TestEveryNativeIsServedOrDocumented(t *testing.T) {
	documented := documentedGaps(t)
	vm.Options = options.Default()
	eachLibrary(t, func(t *testing.T, l library) {
		vm.Release = l.Release()
		functions := workingFunctions(t, l)
		for module, name := range l.image.Classes() {
			if name == "module-info" || slices.Contains(documented, module) {
				continue
			}
			class := l.class(t, name)
			if registersItself(class, functions) {
				continue
			}
			for i := range class.Methods {
				m := &class.Methods[i]
				names := jni.SymbolNames(name, m.Name, m.Descriptor)
				if !m.Flags.IsNative() || functions[names[0]] || functions[names[1]] || isBuiltIn(class, m) {
					continue
				}
				if member := classfile.ExternalName(name) + "." + m.Name; !slices.ContainsFunc(documented, covers(member)) {
					t.Errorf("nothing implements %s%s, of %s", member, m.Descriptor, module)
				}
			}
		}
	})
}

// registersItself reports whether a library binds the methods of a class, which then need no exported names.
func registersItself(class *classfile.Class, functions map[string]bool) bool {
	for i := range class.Methods {
		if m := &class.Methods[i]; m.Name == "registerNatives" && m.Flags.IsNative() {
			return functions[jni.SymbolNames(class.Name, m.Name, m.Descriptor)[0]] && !isBuiltIn(class, m)
		}
	}
	return false
}

func isBuiltIn(class *classfile.Class, declared *classfile.Method) bool {
	m := &vm.Method{Method: declared, Class: &vm.Class{Name: class.Name, File: class}, Meta: &meta.Method{}}
	return intrinsic.Lookup(class.Name, m.Name, m.Descriptor).Op != intrinsic.None || m.IsMounting() ||
		natives.Lookup(m) != nil || jni.New(nil).Native(m) != nil
}

// documentedGaps returns the modules, packages, classes and methods in the first column of the manual's table.
func documentedGaps(t *testing.T) (names []string) {
	page, err := os.ReadFile("../../docs/native.md")
	must(t, err)
	_, section, _ := strings.Cut(string(page), "## Native methods that are missing")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, row := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(section, -1) {
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row, -1) {
			names = append(names, name[1])
		}
	}
	return names
}

func covers(member string) func(name string) bool {
	return func(name string) bool { return strings.HasPrefix(member+".", name+".") }
}
