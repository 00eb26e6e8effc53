package vm

import (
	"slices"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/object"
)

// An origin is where the runtime found a class for a built-in loader. The loader would also have made a
// ProtectionDomain and a Package; few programs look at those, so they are made when one does.
type origin struct {
	module *Module           // of the image, or
	source *classpath.Source // on the class path
	url    string
}

const (
	loaderClass = "java/lang/ClassLoader"
	urlType     = "Ljava/net/URL;"
	stringType  = "Ljava/lang/String;"
)

var (
	newURI        = KnownMethod{Class: "java/net/URI", Name: classfile.ConstructorName, Descriptor: "(" + stringType + ")V"}
	uriToURL      = KnownMethod{Class: "java/net/URI", Name: "toURL", Descriptor: "()" + urlType}
	resolveURL    = KnownMethod{Class: urlClassPathClass + "$JarLoader", Name: "tryResolveFile", Descriptor: "(" + urlType + stringType + ")" + urlType}
	newCodeSource = KnownMethod{Class: "java/security/CodeSource", Name: classfile.ConstructorName, Descriptor: "(" + urlType + "[Ljava/security/CodeSigner;)V"}
	domainOf      = KnownMethod{
		Class: "java/security/SecureClassLoader", Name: "getProtectionDomain", Descriptor: "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;",
	}
	newByteStream   = KnownMethod{Class: "java/io/ByteArrayInputStream", Name: classfile.ConstructorName, Descriptor: "([B)V"}
	newManifest     = KnownMethod{Class: "java/util/jar/Manifest", Name: classfile.ConstructorName, Descriptor: "(Ljava/io/InputStream;)V"}
	checkSigners    = KnownMethod{Class: loaderClass, Name: "checkCerts", Descriptor: "(" + stringType + "Ljava/security/CodeSource;)V"}
	addNamedPackage = KnownMethod{Class: loaderClass, Name: "getNamedPackage", Descriptor: "(" + stringType + "Ljava/lang/Module;)Ljava/lang/NamedPackage;"}
	addPackage      = KnownMethod{
		Class: builtInLoaderClass, Name: "defineOrCheckPackage", Descriptor: "(" + stringType + "Ljava/util/jar/Manifest;" + urlType + ")Ljava/lang/Package;",
	}
)

func (t *Thread) urlOf(source *classpath.Source) Value {
	if source.Parent != nil {
		return resolveURL.Call(t, t.urlOf(source.Parent), Object(t.NewString(classfile.FromUTF8(source.Reference))))
	}
	urls, _ := t.classPathOf(builtIn.loaders[Application])
	return Object(t.Element(urls, source.Index))
}

// settleDomain gives a class its ProtectionDomain, which the loader keeps one of for each URL.
func (t *Thread) settleDomain(c *Class) {
	if c.origin == nil || !mirrorProtectionDomain.Object(t, c.Mirror()).IsNull() {
		return
	}
	var url Value
	if m := c.origin.module; m != nil {
		url = uriToURL.Call(t, Object(newURI.New(t, Object(t.NewString(m.Location)))))
	} else {
		url = t.urlOf(c.origin.source)
	}
	domain := domainOf.Call(t, Object(c.Loader.Object), Object(newCodeSource.New(t, url, 0)))
	mirrorProtectionDomain.Set(c.Mirror(), domain)
}

// settlePackage tells a loader of a package. Threads may race to do so: the loader keeps the first.
func (t *Thread) settlePackage(l *Loader, p *Package) {
	if p.origin == nil || p.settled.Load() || slices.Contains(t.settling, p) {
		return
	}
	defer t.Release(t.Scope())
	t.settling = append(t.settling, p)
	defer func() { t.settling = t.settling[:len(t.settling)-1] }()
	loader, external := Object(l.Object), classfile.ExternalName(p.Name)
	name := Object(t.NewString(external))
	if source := p.origin.source; source != nil && p.Name != "" {
		var manifest object.Handle
		if source.Manifest != nil {
			manifest = newManifest.New(t, Object(newByteStream.New(t, Object(t.NewBytes(source.Manifest)))))
		}
		addPackage.Call(t, loader, name, Object(manifest), t.urlOf(source))
	} else {
		addNamedPackage.Call(t, loader, name, Object(p.module.Object))
	}
	checkSigners.Call(t, loader, Object(t.NewString(external+".Any")), 0)
	p.settled.Store(true)
}

// settlePackages settles those of a loader's packages that Java is about to look at: one, or for "*" all.
func (t *Thread) settlePackages(loader Value, externalName string) {
	if ClassOf(loader.Handle()).Loader != BootLoader {
		return
	}
	l := t.LoaderOf(loader.Handle())
	var packages []*Package
	dictionary.RLock()
	if externalName == "*" {
		for _, p := range l.packages {
			if p.origin != nil {
				packages = append(packages, p)
			}
		}
	} else if p := l.packages[strings.ReplaceAll(externalName, ".", "/")]; p != nil && p.origin != nil {
		packages = append(packages, p)
	}
	dictionary.RUnlock()
	slices.SortFunc(packages, func(a, b *Package) int { return strings.Compare(a.Name, b.Name) })
	for _, p := range packages {
		t.settlePackage(l, p)
	}
}
