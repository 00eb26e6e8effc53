package loaders

// The vm.Origin of a class is its *vm.Module in the image, or its *classpath.Source. The loader would also have made a
// ProtectionDomain and a Package; few programs look at those, so they are made when one does.

import (
	"slices"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const (
	loaderClass = "java/lang/ClassLoader"
	urlType     = "Ljava/net/URL;"
	stringType  = "Ljava/lang/String;"
)

var (
	classDomain = vm.KnownField{Class: "java/lang/Class", Name: "protectionDomain"}

	newURI        = vm.KnownMethod{Class: "java/net/URI", Name: classfile.ConstructorName, Descriptor: "(" + stringType + ")V"}
	uriToURL      = vm.KnownMethod{Class: "java/net/URI", Name: "toURL", Descriptor: "()" + urlType}
	resolveURL    = vm.KnownMethod{Class: urlClassPathClass + "$JarLoader", Name: "tryResolveFile", Descriptor: "(" + urlType + stringType + ")" + urlType}
	newCodeSource = vm.KnownMethod{Class: "java/security/CodeSource", Name: classfile.ConstructorName, Descriptor: "(" + urlType + "[Ljava/security/CodeSigner;)V"}
	domainOf      = vm.KnownMethod{
		Class: "java/security/SecureClassLoader", Name: "getProtectionDomain", Descriptor: "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;",
	}
	newByteStream   = vm.KnownMethod{Class: "java/io/ByteArrayInputStream", Name: classfile.ConstructorName, Descriptor: "([B)V"}
	newManifest     = vm.KnownMethod{Class: "java/util/jar/Manifest", Name: classfile.ConstructorName, Descriptor: "(Ljava/io/InputStream;)V"}
	checkSigners    = vm.KnownMethod{Class: loaderClass, Name: "checkCerts", Descriptor: "(" + stringType + "Ljava/security/CodeSource;)V"}
	addNamedPackage = vm.KnownMethod{Class: loaderClass, Name: "getNamedPackage", Descriptor: "(" + stringType + "Ljava/lang/Module;)Ljava/lang/NamedPackage;"}
	addPackage      = vm.KnownMethod{
		Class: builtInLoaderClass, Name: "defineOrCheckPackage", Descriptor: "(" + stringType + "Ljava/util/jar/Manifest;" + urlType + ")Ljava/lang/Package;",
	}
)

func urlOf(t *vm.Thread, source *classpath.Source) vm.Value {
	if source.Parent != nil {
		return resolveURL.Call(t, urlOf(t, source.Parent), vm.Object(t.NewString(classfile.FromUTF8(source.Reference))))
	}
	urls, _ := classPathURLsOf(t)
	return vm.Object(t.Element(urls, source.Index))
}

// SettleDomain takes the ProtectionDomain from the loader, which keeps one for each URL.
func (standIn) SettleDomain(t *vm.Thread, c *vm.Class) {
	if c.Origin == nil || c.ProtectionDomain() != 0 {
		return
	}
	var url vm.Value
	switch origin := c.Origin.(type) {
	case *vm.Module:
		url = uriToURL.Call(t, vm.Object(newURI.New(t, vm.Object(t.NewString(origin.Location)))))
	case *classpath.Source:
		url = urlOf(t, origin)
	}
	domain := domainOf.Call(t, vm.Object(c.Loader.Object), vm.Object(newCodeSource.New(t, url, 0)))
	classDomain.Set(c.Mirror(), domain)
}

// settlement is a package that a thread is telling its loader of or, with no thread, one that the loader knows.
type settlement struct {
	loader *vm.Loader
	name   string
	by     *vm.Thread
}

var settlements sync.Map // a set

// settlePackage tells a loader of a package. Threads may race to do so: the loader keeps the first.
func settlePackage(t *vm.Thread, l *vm.Loader, name string) {
	origin, _ := l.PackageOrigin(name)
	if origin == nil {
		return
	}
	if _, settled := settlements.Load(settlement{l, name, nil}); settled {
		return
	}
	if _, begun := settlements.LoadOrStore(settlement{l, name, t}, nil); begun { // the calls below come back here
		return
	}
	defer settlements.Delete(settlement{l, name, t})
	defer t.Release(t.Scope())
	loader, external := vm.Object(l.Object), classfile.ExternalName(name)
	text, module := vm.Object(t.NewString(external)), l.Unnamed
	if named, ok := origin.(*vm.Module); ok {
		module = named
	}
	if source, ok := origin.(*classpath.Source); ok && name != "" {
		addPackage.Call(t, loader, text, vm.Object(manifestOf(t, source)), urlOf(t, source))
	} else {
		addNamedPackage.Call(t, loader, text, vm.Object(module.Object))
	}
	checkSigners.Call(t, loader, vm.Object(t.NewString(external+".Any")), 0)
	settlements.Store(settlement{l, name, nil}, nil)
}

func manifestOf(t *vm.Thread, source *classpath.Source) object.Handle {
	if source.Manifest == nil {
		return 0
	}
	return newManifest.New(t, vm.Object(newByteStream.New(t, vm.Object(t.NewBytes(source.Manifest)))))
}

func settleAllPackages(t *vm.Thread, l *vm.Loader) {
	names := l.PackagesWithOrigin()
	slices.Sort(names)
	for _, name := range names {
		settlePackage(t, l, name)
	}
}

// expectSecurityManager does the work that has been put off, while that needs no permission.
func expectSecurityManager(t *vm.Thread, _ []vm.Value) {
	if !vm.BecomeSecured() {
		return
	}
	for _, c := range vm.DefinedClasses() {
		scope := t.Scope()
		standIn{}.SettleDomain(t, c)
		settlePackage(t, c.Loader, c.Package.Name)
		t.Release(scope)
	}
}
