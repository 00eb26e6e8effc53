package vm

import (
	"encoding/hex"
	"strconv"
	"strings"
	"sync"

	"dewar/internal/bytecode"
	"dewar/internal/meta"
)

// CallSite is an invokedynamic instruction.
type CallSite struct {
	Method *Method
	BCI    int
}

// siteSeparator is in no class's name.
const siteSeparator = ";"

func (s CallSite) suffix() string {
	return siteSeparator + strconv.Itoa(int(s.Method.Meta.Index)) + siteSeparator + strconv.Itoa(s.BCI)
}

// Identity differs from that of any other site, and is the same in every run.
func (s CallSite) Identity() string { return hex.EncodeToString(s.Method.Class.Key[:]) + s.suffix() }

var spunClasses sync.Map // by CallSite

// DefineForCallSite defines the hidden class that the VM has made for a site, unless the site has one.
// It joins the caller's nest, or else the boot loader. It is not checked, and reflection shows none of its static methods.
func (t *Thread) DefineForCallSite(site CallSite, data []byte, nestmate bool) *Class {
	c, exists := spunClasses.Load(site)
	if !exists {
		d := Definition{Loader: BootLoader, Bytes: data, Hidden: true, trusted: true, site: site}
		host := site.Method.Class
		if nestmate {
			d.Loader, d.NestHost, d.origin = host.Loader, host, host.origin
			d.ProtectionDomain = mirrorProtectionDomain.Object(t, host.Mirror())
			t.NestHost(host) // may fail quietly, which must not use up the class's Key
		}
		if Options.VerboseClass {
			d.Source = host.String()
		}
		d.Weak = host.cohort != d.Loader.cohort // so that it goes when its host does
		spun := t.DefineClass(d)
		host.cohort.need(spun)
		spun.cohort.need(host)
		c, _ = spunClasses.LoadOrStore(site, spun)
	}
	return c.(*Class)
}

func forgetSpunClasses() {
	for site := range spunClasses.Range {
		if site.(CallSite).Method.Class.IsUnloaded() {
			spunClasses.Delete(site)
		}
	}
}

// IsSpun reports whether DefineForCallSite made c.
func (c *Class) IsSpun() bool { return c.site.Method != nil }

// QuietName returns what LoadQuietly finds c by in another run.
func (c *Class) QuietName() (BuiltInLoader, string) {
	if c.IsSpun() {
		host := c.site.Method.Class
		return host.Loader.BuiltIn, host.Name + c.site.suffix()
	}
	if c.IsHidden() {
		return NotBuiltIn, c.Name
	}
	return c.Loader.BuiltIn, c.Name
}

// spinQuietly links the call site that the end of a QuietName stands for, and returns its class or nil.
func (t *Thread) spinQuietly(host *Class, suffix string) *Class {
	method, place, _ := strings.Cut(suffix, siteSeparator)
	index, _ := strconv.Atoi(method)
	bci, _ := strconv.Atoi(place)
	if host == nil || index >= len(host.Methods) || !host.Methods[index].HasCode() || !t.LinkQuietly(host) {
		return nil
	}
	site := CallSite{&host.Methods[index], bci}
	for in := range bytecode.All(site.Method.Code().Bytes) {
		if in.BCI == bci && in.Op == bytecode.Invokedynamic {
			site.Method.Prepare()
			t.linkCallSiteQuietly(site, in.Index)
		}
	}
	c, _ := spunClasses.Load(site)
	spun, _ := c.(*Class)
	return spun
}

func (t *Thread) linkCallSiteQuietly(site CallSite, index int) {
	if site.Method.LinkAt(site.BCI).Snapshot().State == meta.Unlinked {
		t.quietly(func() { t.linkCallSite(site, index) })
	}
}
