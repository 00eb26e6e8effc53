package loaders

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/vm"
)

// Prelude returns the Go code that answers for a loader, or that does what was put off before Java looks at the result.
// It is nil for any other method.
func Prelude(m *vm.Method) vm.Prelude {
	switch m.Class.Name {
	case builtInLoaderClass:
		switch {
		case m.Name == "loadClassOrNull" && m.Meta.ArgSlots == 3:
			return func(t *vm.Thread, args []vm.Value) (vm.Value, bool) { return answer(t, args[0], args[1], false) }
		case m.Name == "findClassOnClassPathOrNull":
			return func(t *vm.Thread, args []vm.Value) (vm.Value, bool) { return answer(t, args[0], args[1], true) }
		case m.Name == "findClassInModuleOrNull":
			return func(t *vm.Thread, args []vm.Value) (vm.Value, bool) { return answer(t, args[0], args[2], true) }
		}
	case classDomain.Class:
		if m.Name == "getProtectionDomain" && !vm.Release.Hides(classDomain.Class, classDomain.Name) { // otherwise a native method reads it
			return vm.Before(func(t *vm.Thread, args []vm.Value) { t.DomainOf(vm.ClassFromMirror(args[0].Handle())) })
		}
	case "java/lang/System":
		if m.Name == "implSetSecurityManager" {
			return vm.Before(expectSecurityManager)
		}
	case loaderClass:
		switch {
		case m.Name == "getDefinedPackage", m.Name == "definePackage" && m.Meta.ArgSlots > 2:
			return beforeBuiltIn(func(t *vm.Thread, l *vm.Loader, args []vm.Value) { settlePackage(t, l, internalName(args[1])) })
		case m.Name == "packages":
			return beforeBuiltIn(func(t *vm.Thread, l *vm.Loader, _ []vm.Value) { settleAllPackages(t, l) })
		case m.Name == checkSigners.Name:
			return beforeBuiltIn(func(t *vm.Thread, l *vm.Loader, args []vm.Value) {
				settlePackage(t, l, classfile.PackageName(internalName(args[1])))
			})
		}
	}
	return nil
}

// beforeBuiltIn is vm.Before for a method of ClassLoader whose receiver is the platform or the application loader.
func beforeBuiltIn(run func(t *vm.Thread, l *vm.Loader, args []vm.Value)) vm.Prelude {
	return vm.Before(func(t *vm.Thread, args []vm.Value) {
		for _, l := range [...]*vm.Loader{platform, application} {
			if l != nil && l.Object.Ref() == args[0].Handle().Ref() {
				run(t, l, args)
			}
		}
	})
}

func internalName(external vm.Value) string {
	return strings.ReplaceAll(vm.GoString(external.Handle()), ".", "/")
}

// answer is for a method of BuiltinClassLoader that returns a class or null. If mustDefine, the method does not delegate.
func answer(t *vm.Thread, loader, externalName vm.Value, mustDefine bool) (vm.Value, bool) {
	l, text := t.LoaderOf(loader.Handle()), vm.GoString(externalName.Handle())
	if !l.HasStandIn() || strings.Contains(text, "/") {
		return 0, false
	}
	c, sure := standIn{}.Load(t, l, strings.ReplaceAll(text, ".", "/"))
	if c == nil {
		return 0, sure
	}
	return vm.Object(c.Mirror()), !mustDefine || c.Loader == l
}
