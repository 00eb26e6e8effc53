package boot

import (
	"slices"
	"strings"

	"dewar/internal/boot/snapshot"
	"dewar/internal/vm"
	"dewar/internal/warm/words"
)

// The runtime's side of the stored graph: each named module with its packages, and then what each reads and exports.

// The flags of a stored module or package.
const (
	isOpen, readsUnnamed          = 1, 2
	isExported, isExportedUnnamed = 1, 2
)

func flagIf(condition bool, flag uint32) uint32 { return uint32(vm.Bool(condition)) * flag }

// writeModules reports whether the modules can be stored. Incubating ones cannot, because the library warns of them.
func writeModules(out *words.List, w *snapshot.Writer) bool {
	modules, storable := vm.NamedModules(), true
	putSet := func(set []*vm.Module) {
		out.Put(uint32(len(set)))
		start := len(*out)
		for _, m := range set {
			storable = storable && m.IsNamed()
			out.Put(uint32(slices.IndexFunc(modules, func(s vm.ModuleState) bool { return s.Module == m })))
		}
		slices.Sort((*out)[start:])
	}
	out.Put(uint32(len(modules)))
	for _, m := range modules {
		storable = storable && !strings.HasPrefix(m.Name, "jdk.incubator.")
		out.Put(w.Number(m.Object.Ref()), flagIf(m.Open, isOpen)|flagIf(m.ReadsUnnamed, readsUnnamed), uint32(len(m.Packages)))
		out.PutText(m.Version)
		out.PutText(m.Location)
		for _, p := range m.Packages {
			out.PutText(p.Name)
		}
	}
	for _, m := range modules {
		putSet(m.Reads)
		for _, p := range m.Packages {
			out.Put(flagIf(p.Exported, isExported) | flagIf(p.ExportedUnnamed, isExportedUnnamed))
			putSet(p.ExportedTo)
		}
	}
	return storable
}

func readModules(t *vm.Thread, in *words.List, s *snapshot.Graph) {
	modules := make([]*vm.Module, in.Next())
	packages := make([][]string, len(modules))
	for i := range modules {
		h, flags, names := s.Objects[in.Next()], in.Next(), make([]string, in.Next())
		version, location := in.Text(), in.Text()
		for j := range names {
			names[j] = in.Text()
		}
		t.DefineModule(h, flags&isOpen != 0, version, location, names)
		if modules[i], packages[i] = t.ModuleOf(h), names; flags&readsUnnamed != 0 {
			modules[i].AddReads(nil)
		}
	}
	for i, m := range modules {
		for _, index := range in.Take(int(in.Next())) {
			m.AddReads(modules[index])
		}
		for _, name := range packages[i] {
			if flags := in.Next(); flags != 0 {
				t.Export(m, name, vm.Audience{All: flags&isExported != 0, AllUnnamed: flags&isExportedUnnamed != 0})
			}
			for _, index := range in.Take(int(in.Next())) {
				t.Export(m, name, vm.Audience{Module: modules[index]})
			}
		}
	}
}
