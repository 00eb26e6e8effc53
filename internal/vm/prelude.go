package vm

import (
	"strings"

	"dewar/internal/abi"
	"dewar/internal/interp"
)

// A prelude is Go code that runs at each call of a library method. Unless it answers, the method's bytecode runs next.
type prelude func(t *Thread, args []Value) (result Value, answered bool)

// HasPrelude reports whether the runtime must see each call, so that the method cannot be inlined.
func (m *Method) HasPrelude() bool {
	return m.Class.Loader == BootLoader && preludeOf(m) != nil || m.isUnbalanced()
}

func preludeOf(m *Method) prelude {
	switch m.Class.Name {
	case builtInLoaderClass:
		switch {
		case m.Name == "loadClassOrNull" && m.Meta.ArgSlots == 3:
			return func(t *Thread, args []Value) (Value, bool) { return t.answerLoader(args[0], args[1], false) }
		case m.Name == "findClassOnClassPathOrNull":
			return func(t *Thread, args []Value) (Value, bool) { return t.answerLoader(args[0], args[1], true) }
		case m.Name == "findClassInModuleOrNull":
			return func(t *Thread, args []Value) (Value, bool) { return t.answerLoader(args[0], args[2], true) }
		}
	case bootstrapClass:
		if m.Name == layerOptions[0].Name {
			return before(func(t *Thread, args []Value) { t.saveBootGraph(args[0].Handle()) })
		}
	case "jdk/internal/misc/CDS":
		if m.Name == "defineArchivedModules" {
			return func(t *Thread, _ []Value) (Value, bool) { t.applyLayerOptions(); return 0, true }
		}
	case accessorFactoryClass, handleAccessClass:
		return accessorPrelude(m.Name)
	case "java/lang/Class":
		if m.Name == "getProtectionDomain" && !Release.Hides(m.Class.Name, mirrorProtectionDomain.Name) { // otherwise a native method reads it
			return before(func(t *Thread, args []Value) { t.settleDomain(ClassFromMirror(args[0].Handle())) })
		}
	case "java/lang/System":
		if m.Name == "implSetSecurityManager" {
			return before(func(t *Thread, _ []Value) { t.expectSecurityManager() })
		}
	case loaderClass:
		switch {
		case m.Name == "getDefinedPackage", m.Name == "definePackage" && m.Meta.ArgSlots > 2:
			return before(func(t *Thread, args []Value) { t.settlePackages(args[0], GoString(args[1].Handle())) })
		case m.Name == "packages":
			return before(func(t *Thread, args []Value) { t.settlePackages(args[0], "*") })
		case m.Name == checkSigners.Name:
			return before(func(t *Thread, args []Value) {
				class := GoString(args[1].Handle())
				t.settlePackages(args[0], class[:max(strings.LastIndexByte(class, '.'), 0)])
			})
		}
	default:
		return staticHandlePrelude(m)
	}
	return nil
}

func (t *Thread) callWithPrelude(ctx *abi.Context, m *Method, args []Value) *abi.Context {
	if result, answered := m.prelude(t, args); answered {
		return m.returning(ctx, result)
	}
	ctx = t.callContext(ctx.SP()-abi.SlotBytes, m, args)
	ctx.PC = interp.Entry(m.Meta)
	return ctx
}

func before(run func(t *Thread, args []Value)) prelude {
	return func(t *Thread, args []Value) (Value, bool) {
		run(t, args)
		return 0, false
	}
}
