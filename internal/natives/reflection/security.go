package reflection

import (
	"slices"

	"dewar/internal/natives/convert"
	"dewar/internal/natives/invoke/spin"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const (
	accessControllerName = "java/security/AccessController"
	contextName          = "java/security/AccessControlContext"
)

var (
	domainClass         = vm.KnownClass{Name: "java/security/ProtectionDomain"}
	contextClass        = vm.KnownClass{Name: contextName}
	contextDomains      = vm.KnownField{Class: contextName, Name: "context"}
	contextIsPrivileged = vm.KnownField{Class: contextName, Name: "isPrivileged"}
	contextIsAuthorised = vm.KnownField{Class: contextName, Name: "isAuthorized"}
	privilegedContext   = vm.KnownField{Class: contextName, Name: "privilegedContext"}
	inheritedContext    = vm.KnownField{Class: "java/lang/Thread", Name: "inheritedAccessControlContext"}
)

// securityNative has the stack walks of the releases that can have a Security Manager.
func securityNative(name string) vm.Native {
	switch name {
	case "getStackAccessControlContext":
		return stackContext
	case "getInheritedAccessControlContext":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return inheritedContext.Get(t, t.NewHandle(t.ABI.Current)) }
	case "getProtectionDomain":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Object(t.DomainOf(classArg(t, args[0]))) }
	case "getClassContext":
		return classContext
	}
	return nil
}

// runsPrivileged picks executePrivileged(action, context, caller), through which every doPrivileged goes.
func runsPrivileged(m *vm.Method) bool {
	return m.Name == "executePrivileged" && m.Class.Name == accessControllerName
}

// stackContext gathers the domains of the frames down to the caller of the innermost doPrivileged.
// It returns null if that is all the class library's own code, with no context given.
func stackContext(t *vm.Thread, _ []vm.Value) vm.Value {
	classes := make([]*vm.Class, 0, 32)
	privileged := false
	for p := range t.Stack {
		if privileged = runsPrivileged(p.Method); privileged {
			break
		}
		if c := p.Method.Class; c.Loader != vm.BootLoader && (len(classes) == 0 || classes[len(classes)-1] != c) {
			classes = append(classes, c)
		}
	}
	var given object.Handle
	if privileged {
		locals := t.InnermostLocals(runsPrivileged, 1, 2)
		if given = locals[0]; !locals[1].IsNull() {
			classes = append(classes, vm.ClassFromMirror(locals[1]))
		}
	}
	domains := domainsOf(t, classes)
	if domains.IsNull() && privileged && given.IsNull() {
		return 0
	}
	context := contextClass.New(t)
	contextDomains.SetObject(context, domains)
	contextIsPrivileged.Set(context, vm.Bool(privileged))
	contextIsAuthorised.Set(context, vm.Bool(true))
	privilegedContext.SetObject(context, given)
	return vm.Object(context)
}

// domainsOf makes an array with each of the classes' domains once, or returns null if they have none.
func domainsOf(t *vm.Thread, classes []*vm.Class) object.Handle {
	var domains []object.Handle
	for _, c := range classes {
		domain := t.DomainOf(c)
		if !domain.IsNull() && !slices.ContainsFunc(domains, func(h object.Handle) bool { return h.Ref() == domain.Ref() }) {
			domains = append(domains, domain)
		}
	}
	if domains == nil {
		return 0
	}
	return convert.NewArray(t, domainClass.Get(t), domains)
}

func classContext(t *vm.Thread, _ []vm.Value) vm.Value {
	var classes []*vm.Class
	for p := range t.Stack {
		if !isPlumbing(p.Method) && !spin.IsAccessor(p.Method.Class) && !p.Method.Flags.IsNative() {
			classes = append(classes, p.Method.Class)
		}
	}
	return vm.Object(mirrors(t, classes))
}
