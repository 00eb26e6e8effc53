package vm

import (
	"maps"
	"strconv"
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/meta"
	"dewar/internal/xlog"
)

// CallSite is an invokedynamic instruction, or stands for the reflective calls of a method.
type CallSite struct {
	Method *Method
	BCI    int
}

// Reflected is the BCI of the latter kind of site. Its class may use any class and member.
const Reflected = -1

// SiteSeparator ends the class in an Identity. It is in no name of a class or a method.
const SiteSeparator = ";"

// Identity names the site among those of its loader. It holds in other runs, and when other methods are edited.
func (s CallSite) Identity() string {
	m := s.Method
	return m.Class.Name + SiteSeparator + strconv.Itoa(s.BCI) + SiteSeparator + m.Name + SiteSeparator + m.Descriptor
}

// spunClasses is guarded by dictionary.
var spunClasses map[CallSite]*Class

func (s CallSite) spunClass() *Class {
	dictionary.RLock()
	defer dictionary.RUnlock()
	return spunClasses[s]
}

// DefineForCallSite defines the hidden class that the VM has made for a site, unless the site has one.
// It joins the caller's loader and nest, or else the boot loader. It is not checked, and reflection shows none of its static methods.
func (t *Thread) DefineForCallSite(site CallSite, data []byte, nestmate bool) *Class {
	if c := site.spunClass(); c != nil {
		return c
	}
	d := Definition{Loader: BootLoader, Bytes: data, Hidden: true, Trusted: true, site: site}
	host := site.Method.Class
	if nestmate {
		d.Loader, d.Origin = host.Loader, host.Origin
		if site.BCI != Reflected {
			d.NestHost = host
		}
		d.ProtectionDomain = mirrorProtectionDomain.Object(t, host.Mirror())
	}
	if Options.Log.Enabled(xlog.ClassLoad) {
		d.Source = host.String()
	}
	d.Weak = host.cohort != d.Loader.cohort // so that it goes when its host does
	spun := t.DefineClass(d)
	host.need(spun)
	spun.need(host)
	return spun
}

func (c *Class) publishSpun(host *Class) *Class {
	dictionary.Lock()
	defer dictionary.Unlock()
	if spunClasses[c.site] == nil {
		c.assignKey(host)
		spunClasses[c.site] = c
	}
	return spunClasses[c.site]
}

func forgetSpunClasses() {
	maps.DeleteFunc(spunClasses, func(site CallSite, _ *Class) bool { return site.Method.Class.IsUnloaded() })
}

// IsSpun reports whether DefineForCallSite made c.
func (c *Class) IsSpun() bool { return c.site.Method != nil }

// QuietName returns what FindQuietly finds c by in another run.
func (c *Class) QuietName() (BuiltInLoader, string) {
	if c.IsSpun() && !c.site.Method.Class.IsHidden() {
		return c.site.Method.Class.Loader.BuiltIn, c.site.Identity()
	}
	if c.IsHidden() {
		return NotBuiltIn, c.Name
	}
	return c.Loader.BuiltIn, c.Name
}

// spinQuietly links the call site that the end of a QuietName stands for, and returns its class or nil.
func (t *Thread) spinQuietly(host *Class, suffix string) *Class {
	place, signature, _ := strings.Cut(suffix, SiteSeparator)
	name, descriptor, _ := strings.Cut(signature, SiteSeparator)
	bci, _ := strconv.Atoi(place)
	if host == nil {
		return nil
	}
	site := CallSite{host.DeclaredMethod(name, descriptor), bci}
	if c := site.spunClass(); c != nil || site.Method == nil || !t.LinkQuietly(host) {
		return c
	}
	for in := range bytecode.All(site.Method.Code().Bytes) {
		if in.BCI == bci && in.Op == bytecode.Invokedynamic {
			site.Method.Prepare()
			t.linkCallSiteQuietly(site, in.Index)
		}
	}
	return site.spunClass()
}

func (t *Thread) linkCallSiteQuietly(site CallSite, index int) {
	if site.Method.Meta.LinkAt(site.BCI).Snapshot().State == meta.Unlinked {
		t.Quietly(func() { t.linkCallSite(site, index) })
	}
}

// Resolve says which class an entry in the pool of a spun class stands for.
func (c *Class) Resolve(index int, named *Class) { c.pool.Settle(index, &named.named) }

// breaksAccessRules reports whether c carries out calls for core reflection, which has made its own checks.
func (c *Class) breaksAccessRules() bool { return c.Loader.reflects || c.site.BCI == Reflected }
