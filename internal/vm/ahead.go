package vm

import (
	"slices"

	"dewar/internal/host"
	"dewar/internal/warm/store"
	"dewar/internal/xlog"
)

// On another core, an internal thread loads and links the classes that the program initialised in its last run.
// The plan lists, in order, each one's loader and QuietName. NotBuiltIn marks where the module system came up.

type plannedClass struct {
	loader BuiltInLoader
	name   string
}

var ahead struct {
	modulesUp  event
	bootLength int // the number of classes that were defined before
}

func startLoadingAhead() {
	var plan []plannedClass
	for in := wordsOf(Cache.GetIn(store.Program, store.Plan, store.Key{})); len(in) > 0; {
		plan = append(plan, plannedClass{BuiltInLoader(in.next()), in.text()})
	}
	Cache.OnSave(func(bool) { savePlan(plan) })
	if len(plan) == 0 || host.Processors() == 1 || hasAgent() || Options.Log.Enabled(xlog.ClassLoad) {
		return
	}
	_ = StartInternal(func(t *Thread) { // without the thread, the program loads its own classes
		for _, planned := range plan {
			if planned.loader == NotBuiltIn {
				for Application.Loader() == nil {
					t.await(&ahead.modulesUp, host.Forever)
				}
			} else if c := t.LoadQuietly(planned.loader, planned.name); c != nil && t.LinkQuietly(c) && extensions.Compiler != nil {
				extensions.Compiler.ClassAhead(t, c)
			}
			t.Poll()
		}
	})
}

// savePlan leaves a plan alone that is nearly right.
func savePlan(old []plannedClass) {
	planned := make(map[plannedClass]bool, len(old))
	for _, p := range old {
		planned[p] = true
	}
	var early, late []plannedClass
	kept := 0
	for position, c := range definedClasses() {
		loader, name := c.QuietName()
		if p := (plannedClass{loader, name}); loader != NotBuiltIn && c.IsInitialised() {
			if planned[p] {
				kept++
			}
			if position < ahead.bootLength && !c.IsSpun() { // linking a call site needs the interpreter
				early = append(early, p)
			} else {
				late = append(late, p)
			}
		}
	}
	if count := len(early) + len(late); kept >= count-count/50 && kept >= len(old)*3/4 {
		return
	}
	var out words
	for _, p := range slices.Concat(early, []plannedClass{{}}, late) {
		out.put(uint32(p.loader))
		out.putText(p.name)
	}
	Cache.Put(store.Plan, store.Key{}, out.bytes(), store.Program)
}
