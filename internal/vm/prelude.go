package vm

import (
	"strings"

	"dewar/internal/abi"
	"dewar/internal/interp"
)

// A Prelude is Go code that runs at each call of a library method. Unless it answers, the method's bytecode runs next.
type Prelude func(t *Thread, args []Value) (result Value, answered bool)

// HasPrelude reports whether the runtime must see each call, so that the method cannot be inlined.
func (m *Method) HasPrelude() bool {
	return m.Class.Loader == BootLoader && preludeOf(m) != nil || m.isUnbalanced()
}

// preludeOf has those that serve the built-in loaders, and leaves the rest to the extensions.
func preludeOf(m *Method) Prelude {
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
	case "java/lang/Class":
		if m.Name == "getProtectionDomain" && !Release.Hides(m.Class.Name, mirrorProtectionDomain.Name) { // otherwise a native method reads it
			return Before(func(t *Thread, args []Value) { t.settleDomain(ClassFromMirror(args[0].Handle())) })
		}
	case "java/lang/System":
		if m.Name == "implSetSecurityManager" {
			return Before(func(t *Thread, _ []Value) { t.expectSecurityManager() })
		}
	case loaderClass:
		switch {
		case m.Name == "getDefinedPackage", m.Name == "definePackage" && m.Meta.ArgSlots > 2:
			return Before(func(t *Thread, args []Value) { t.settlePackages(args[0], GoString(args[1].Handle())) })
		case m.Name == "packages":
			return Before(func(t *Thread, args []Value) { t.settlePackages(args[0], "*") })
		case m.Name == checkSigners.Name:
			return Before(func(t *Thread, args []Value) {
				class := GoString(args[1].Handle())
				t.settlePackages(args[0], class[:max(strings.LastIndexByte(class, '.'), 0)])
			})
		}
	default:
		return extensions.Prelude(m)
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

// Before makes a Prelude that never answers.
func Before(run func(t *Thread, args []Value)) Prelude {
	return func(t *Thread, args []Value) (Value, bool) {
		run(t, args)
		return 0, false
	}
}
