package boot

import (
	"slices"
	"strings"

	"dewar/internal/boot/loaders"
	"dewar/internal/boot/snapshot"
	"dewar/internal/object"
	"dewar/internal/vm"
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
	loadersClass         = "jdk/internal/loader/ClassLoaders"
	builtInLoaderClass   = "jdk/internal/loader/BuiltinClassLoader"
	takesLayer           = "(Ljava/lang/ModuleLayer;)V"
)

var (
	archivedLoaders = vm.KnownField{Class: archivedLoadersClass, Name: "archivedClassLoaders"}
	archiveLayer    = vm.KnownMethod{Class: archivedLayerClass, Name: "archive", Descriptor: takesLayer}
	takeAddModules  = vm.KnownMethod{Class: bootstrapClass, Name: "addModules", Descriptor: "()Ljava/util/Set;"}
	layerOptions    = [...]vm.KnownMethod{
		{Class: bootstrapClass, Name: "addExtraReads", Descriptor: takesLayer},
		{Class: bootstrapClass, Name: "addExtraExportsAndOpens", Descriptor: takesLayer},
		{Class: bootstrapClass, Name: "addEnableNativeAccess", Descriptor: takesLayer},
	}
)

// What a loader holds that depends on the program, and so is left out.
var (
	loaderClassPath = vm.KnownField{Class: builtInLoaderClass, Name: "ucp"}
	loaderResources = vm.KnownField{Class: builtInLoaderClass, Name: "resourceCache"}
	loaderValues    = vm.KnownField{Class: "java/lang/ClassLoader", Name: "classLoaderValueMap"}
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
	descriptors, err := vm.Image.Resource("java.base", "jdk/internal/module/SystemModules$all.class")
	content := contentkey.Of(descriptors, true)
	parts := []string{string(content[:])}
	for _, p := range vm.Options.Properties {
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
	plain := len(vm.Options.PatchModules)+len(vm.Options.BootClassPathAppend) == 0 && !vm.Options.Assertions.Enabled(bootstrapClass, true)
	return store.KeyOf(parts...), err == nil && plain
}

// Prelude returns the Go code that stores the graph, completes a restored one or serves the built-in loaders, or else nil.
func Prelude(m *vm.Method) vm.Prelude {
	switch {
	case m.Class.Name == bootstrapClass && m.Name == layerOptions[0].Name:
		return vm.Before(func(t *vm.Thread, args []vm.Value) { saveBootGraph(t, args[0].Handle()) })
	case m.Class.Name == "jdk/internal/misc/CDS" && m.Name == "defineArchivedModules":
		return func(t *vm.Thread, _ []vm.Value) (vm.Value, bool) { applyLayerOptions(t); return 0, true }
	}
	return loaders.Prelude(m)
}

// saveBootGraph runs once the class library has built the layer.
func saveBootGraph(t *vm.Thread, layer object.Handle) {
	if !bootGraph.wanted {
		return
	}
	bootGraph.wanted = false
	w := snapshot.NewWriter(
		[]string{loadersClass, builtInLoaderClass, "jdk/internal/loader/BootLoader", bootstrapClass},
		[]*vm.Field{loaderClassPath.Field(), loaderResources.Field(), loaderValues.Field()})
	var out words.List
	out.Put(w.Number(layer.Ref()), w.Number(archivedLoaders.Object(t, 0).Ref()))
	if !writeModules(&out, w) {
		return
	}
	if objects := w.Finish(); objects != nil {
		vm.Cache.Put(store.Objects, bootGraph.key, append(objects, out...).Bytes(), store.Shared)
	}
}

// restoreBootGraph runs just before the class library would build the layer.
func restoreBootGraph(t *vm.Thread) {
	if vm.Cache == nil {
		return
	}
	key, usable := graphKey()
	if !usable {
		return
	}
	defer t.Release(t.Scope())
	topic, in := vm.Cache.Topic("module graph"), words.Of(vm.Cache.GetIn(store.Shared, store.Objects, key))
	var s *snapshot.Graph
	if len(in) > 0 {
		s = snapshot.Restore(t, &in)
	}
	if c := vm.BootLoader.Find(loadersClass); s == nil || c != nil && c.IsInitialised() {
		topic.Miss()
		bootGraph.key, bootGraph.wanted = key, vm.Cache.Writable()
		return
	}
	topic.Hit()
	bootGraph.layer = vm.NewRoot(s.Objects[in.Next()])
	t.InitialiseNamed(archivedLoadersClass)
	archivedLoaders.SetObject(0, s.Objects[in.Next()])
	readModules(t, &in, s)
	archiveLayer.Call(t, vm.Object(bootGraph.layer))
	for _, c := range s.Classes {
		t.Initialise(c)
	}
}

// applyLayerOptions does for a restored layer what the library does only for one that it builds.
func applyLayerOptions(t *vm.Thread) {
	takeAddModules.Call(t) // which hides their properties
	for i := range layerOptions {
		layerOptions[i].Call(t, vm.Object(bootGraph.layer))
	}
}
