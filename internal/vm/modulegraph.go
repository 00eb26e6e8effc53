package vm

import (
	"slices"
	"strings"

	"dewar/internal/object"
	"dewar/internal/warm/contentkey"
	"dewar/internal/warm/store"
	"dewar/internal/warm/words"
)

// Building the boot layer is half of the class library's start. The warm cache keeps the layer and the built-in loaders
// as they are before options such as --add-opens are applied, and the library takes them through its hooks for archives.

const (
	bootstrapClass       = "jdk/internal/module/ModuleBootstrap"
	archivedLayerClass   = "jdk/internal/module/ArchivedBootLayer"
	archivedLoadersClass = "jdk/internal/loader/ArchivedClassLoaders"
	takesLayer           = "(Ljava/lang/ModuleLayer;)V"
)

var (
	archivedLoaders = KnownField{Class: archivedLoadersClass, Name: "archivedClassLoaders"}
	archiveLayer    = KnownMethod{Class: archivedLayerClass, Name: "archive", Descriptor: takesLayer}
	takeAddModules  = KnownMethod{Class: bootstrapClass, Name: "addModules", Descriptor: "()Ljava/util/Set;"}
	layerOptions    = [...]KnownMethod{
		{Class: bootstrapClass, Name: "addExtraReads", Descriptor: takesLayer},
		{Class: bootstrapClass, Name: "addExtraExportsAndOpens", Descriptor: takesLayer},
		{Class: bootstrapClass, Name: "addEnableNativeAccess", Descriptor: takesLayer},
	}
)

// bootGraph is used by the main thread, while it boots.
var bootGraph struct {
	key    store.Key
	wanted bool          // in the cache
	layer  object.Handle // if it came from there
}

// graphKey is false if an option makes the graph depend on more than the JDK and the names of the root modules.
func graphKey() (store.Key, bool) {
	// This class is generated from the descriptors of all the image's modules.
	descriptors, err := Image.Resource(javaBase.Name, "jdk/internal/module/SystemModules$all.class")
	content := contentkey.Of(descriptors, true)
	parts := []string{string(content[:])}
	for _, p := range Options.Properties {
		name, isModular := strings.CutPrefix(p.Key, "jdk.module.")
		switch kind, _, _ := strings.Cut(name, "."); {
		case !isModular && !strings.HasPrefix(name, "jdk.system.module."):
		case kind == "main" || kind == "addmods":
			parts = append(parts, name, p.Value)
		case !slices.Contains([]string{"addopens", "addexports", "addreads", "enable", "illegal"}, kind):
			return store.Key{}, false
		}
	}
	// Older releases keep the boot loader's class path in the graph, and assert that no option adds to an archived layer.
	plain := len(Options.PatchModules)+len(Options.BootClassPathAppend) == 0 && !Options.Assertions.Enabled(bootstrapClass, true)
	return store.KeyOf(parts...), err == nil && plain
}

// The flags of a stored module or package.
const (
	isOpen, readsUnnamed          = 1, 2
	isExported, isExportedUnnamed = 1, 2
)

func flagIf(condition bool, flag uint32) uint32 { return uint32(Bool(condition)) * flag }

// saveBootGraph runs once the class library has built the layer.
func (t *Thread) saveBootGraph(layer object.Handle) {
	if !bootGraph.wanted {
		return
	}
	bootGraph.wanted = false
	w := newSnapshotWriter(
		[]string{"jdk/internal/loader/ClassLoaders", builtInLoaderClass, "jdk/internal/loader/BootLoader", bootstrapClass},
		[]*Field{loaderClassPath.Field(), bootField(builtInLoaderClass, "resourceCache"), bootField(loaderClass, "classLoaderValueMap")})
	var out words.List
	out.Put(w.number(layer.Ref()), w.number(archivedLoaders.Object(t, 0).Ref()))
	if !writeModules(&out, w) {
		return
	}
	if objects := w.finish(); objects != nil {
		Cache.Put(store.Objects, bootGraph.key, append(objects, out...).Bytes(), store.Shared)
	}
}

// writeModules stores the runtime's side of the graph. Incubating modules are refused, because the library warns of them.
func writeModules(out *words.List, w *snapshotWriter) bool {
	dictionary.RLock()
	defer dictionary.RUnlock()
	var modules []*Module
	for _, m := range moduleTable.Values() {
		if m.IsNamed() {
			modules = append(modules, m)
		}
	}
	putSet := func(set map[*Module]bool) {
		out.Put(uint32(len(set)))
		start := len(*out)
		for m := range set {
			w.failed = w.failed || !m.IsNamed()
			out.Put(uint32(slices.Index(modules, m)))
		}
		slices.Sort((*out)[start:])
	}
	out.Put(uint32(len(modules)))
	for _, m := range modules {
		w.failed = w.failed || strings.HasPrefix(m.Name, "jdk.incubator.")
		out.Put(w.number(m.Object.Ref()), flagIf(m.open, isOpen)|flagIf(m.readsUnnamed, readsUnnamed), uint32(len(m.packageNames)))
		out.PutText(m.Version)
		out.PutText(m.Location)
		for _, name := range m.packageNames {
			out.PutText(name)
		}
	}
	for _, m := range modules {
		putSet(m.reads)
		for _, name := range m.packageNames {
			p := m.Loader.packages[name]
			out.Put(flagIf(p.exported, isExported) | flagIf(p.exportedUnnamed, isExportedUnnamed))
			putSet(p.exportedTo)
		}
	}
	return !w.failed
}

// restoreBootGraph runs just before the class library would build the layer.
func (t *Thread) restoreBootGraph() {
	if Cache == nil {
		return
	}
	key, usable := graphKey()
	if !usable {
		return
	}
	defer t.Release(t.Scope())
	topic, in := Cache.Topic("module graph"), words.Of(Cache.GetIn(store.Shared, store.Objects, key))
	var s *restored
	if len(in) > 0 {
		s = t.restore(&in)
	}
	if loaders := BootLoader.Find(platformLoaderField.Class); s == nil || loaders != nil && loaders.IsInitialised() {
		topic.Miss()
		bootGraph.key, bootGraph.wanted = key, Cache.Writable()
		return
	}
	topic.Hit()
	bootGraph.layer = NewRoot(s.objects[in.Next()])
	t.initialiseNamed(archivedLoadersClass)
	archivedLoaders.SetObject(0, s.objects[in.Next()])
	t.readModules(&in, s)
	archiveLayer.Call(t, Object(bootGraph.layer))
	for _, c := range s.classes {
		t.Initialise(c)
	}
}

func (t *Thread) readModules(in *words.List, s *restored) {
	modules := make([]*Module, in.Next())
	for i := range modules {
		h, flags, names := s.objects[in.Next()], in.Next(), make([]string, in.Next())
		version, location := in.Text(), in.Text()
		for j := range names {
			names[j] = in.Text()
		}
		t.DefineModule(h, flags&isOpen != 0, version, location, names)
		modules[i] = t.ModuleOf(h)
		modules[i].readsUnnamed = flags&readsUnnamed != 0
	}
	readSet := func(set *map[*Module]bool) {
		for _, index := range in.Take(int(in.Next())) {
			addTo(set, modules[index])
		}
	}
	dictionary.Lock()
	defer dictionary.Unlock()
	for _, m := range modules {
		readSet(&m.reads)
		for _, name := range m.packageNames {
			p, flags := m.Loader.packages[name], in.Next()
			p.exported, p.exportedUnnamed = flags&isExported != 0, flags&isExportedUnnamed != 0
			readSet(&p.exportedTo)
		}
	}
}

// applyLayerOptions does for a restored layer what the library does only for one that it builds.
func (t *Thread) applyLayerOptions() {
	takeAddModules.Call(t) // which hides their properties
	for i := range layerOptions {
		layerOptions[i].Call(t, Object(bootGraph.layer))
	}
}
