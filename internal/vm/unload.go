package vm

import (
	"maps"
	"slices"
	"sync/atomic"

	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/reading"
)

// unloader finds the cohorts that marking does not reach, and unloads them in two steps. Before the world
// restarts, nothing that is alive refers to them any more. Their memory is freed once no compiler can be looking at it.
// It all runs with the world stopped, and only Java threads change what it reads of a cohort.
type unloader struct {
	unreached, dead []*cohort
	constants       []hiddenSlot // of optimised code that is not running
	marked          bool         // since the last unload
	lostConstant    bool
}

type hiddenSlot struct {
	slot object.Slot
	ref  object.Ref
}

var (
	unloading unloader

	// UnloadedClassCount counts the classes and interfaces that have been unloaded.
	UnloadedClassCount atomic.Int64
	// Unloadings counts the collections that have unloaded something. After one, an id may come to mean another class.
	Unloadings atomic.Uint32
)

// RunningCode returns the code that has a frame on any stack, or may have one in the heap. The world must be stopped.
func RunningCode() map[*code.Installed]bool {
	running := map[*code.Installed]bool{}
	maps.Copy(running, frozenCode.set)
	for f := range allFrames {
		running[f.Code] = true
	}
	return running
}

func allFrames(yield func(frames.Frame) bool) {
	for _, t := range world.threads {
		for e := range t.eachExit {
			for f := range e.Frames {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// BeginMarking implements gc.Unloader.
func (u *unloader) BeginMarking() {
	for _, k := range cohorts.all {
		*k.reached = false
	}
}

// HideRoots implements gc.Unloader.
func (u *unloader) HideRoots() {
	if len(cohorts.all) == 0 {
		return
	}
	u.unreached = slices.Clone(cohorts.all)
	for _, k := range u.unreached {
		*k.reached, k.hidden = *k.reached || k.pins > 0, k.hidden[:0]
		for _, root := range k.roots {
			k.hidden = append(k.hidden, take(object.Slot(root)))
		}
	}
	for f := range allFrames {
		methodOf(f).Class.reach()
	}
	if extensions.Compiler != nil {
		extensions.Compiler.VisitCode(RunningCode(), (*Class).reach, func(slot object.Slot) {
			u.constants = append(u.constants, hiddenSlot{slot, take(slot)})
		})
	}
}

func take(slot object.Slot) (ref object.Ref) {
	ref, *slot.Ptr() = slot.Load(), 0
	return ref
}

func (c *Class) reach() {
	if c.cohort != nil {
		*c.cohort.reached = true
	}
}

// Reach implements gc.Unloader.
func (u *unloader) Reach(isMarked func(object.Ref) bool, keep func(object.Slot)) {
	for again := true; again; {
		again = false
		u.unreached = slices.DeleteFunc(u.unreached, func(k *cohort) bool {
			if anchor := k.anchorObject(); !*k.reached && (anchor == 0 || !isMarked(anchor)) {
				return false
			}
			*k.reached = true
			k.showRoots()
			for _, root := range k.roots {
				keep(object.Slot(root))
			}
			for other := range k.needs {
				again, *other.reached = again || !*other.reached, true
			}
			return true
		})
	}
}

func (k *cohort) showRoots() {
	for i, root := range k.roots {
		*object.Slot(root).Ptr() = k.hidden[i]
	}
}

// ShowRoots implements gc.Unloader.
func (u *unloader) ShowRoots() {
	for _, k := range u.unreached {
		k.showRoots()
	}
	for _, constant := range slices.Backward(u.constants) {
		*constant.slot.Ptr() = constant.ref
	}
	u.unreached, u.constants = nil, nil
}

// anchorObject is for a cohort whose roots are hidden. Only static fields come before the anchor.
func (k *cohort) anchorObject() object.Ref {
	if i := slices.Index(k.roots, k.anchor); i >= 0 {
		return k.hidden[i]
	}
	return 0
}

// EndMarking implements gc.Unloader.
func (u *unloader) EndMarking(isMarked func(object.Ref) bool) {
	for _, constant := range u.constants {
		if constant.ref != 0 && isMarked(constant.ref) {
			*constant.slot.Ptr() = constant.ref
		} else {
			u.lostConstant = true
		}
	}
	for _, k := range u.unreached {
		k.unloaded.Store(true)
	}
	cohorts.all = slices.DeleteFunc(cohorts.all, (*cohort).isUnloaded)
	u.dead, u.unreached, u.constants, u.marked = append(u.dead, u.unreached...), nil, nil, true
}

// unload follows every collection.
func (u *unloader) unload() {
	if !u.marked {
		return
	}
	dead, lostConstant := u.dead, u.lostConstant
	*u = unloader{}
	if len(dead) != 0 {
		Unloadings.Add(1)
		frozenCode.epoch++
		forgetClasses(dead)
		forgetLoaders(dead)
		forgetSpunClasses()
		forgetFailures()
		extensions.Foreign.ClassesUnloaded()
	}
	if extensions.Compiler != nil && (len(dead) != 0 || lostConstant) {
		extensions.Compiler.ClassesUnloaded()
	}
	reading.After(func() { free(dead) })
	reweigh()
}

func forgetClasses(dead []*cohort) {
	supers := map[*Class]bool{}
	keyedClasses.Lock()
	for _, k := range dead {
		for _, c := range k.classes {
			if keyedClasses.byKey[c.Key] == c {
				delete(keyedClasses.byKey, c.Key)
			}
			if c.joined {
				supers[c.Super] = true
				for _, super := range c.Interfaces {
					supers[super] = true
				}
			}
			if c.counted.Load() {
				c.logUnloaded()
			}
		}
	}
	keyedClasses.Unlock()

	hierarchy.Lock()
	for super := range supers {
		super.subtypes = slices.DeleteFunc(slices.Clone(super.subtypes), (*Class).IsUnloaded) // readers share the old slice
	}
	hierarchy.Unlock()

	callSites.Lock()
	defer callSites.Unlock()
	maps.DeleteFunc(callSites.failures, func(_ *meta.Link, f linkFailure) bool { return f.caller.IsUnloaded() })
}

func (c *Class) logUnloaded() {
	UnloadedClassCount.Add(1)
	ClassUnloads.Emit(c)
}

func (l *Loader) isUnloaded() bool { return l.cohort.isUnloaded() }

func forgetLoaders(dead []*cohort) {
	if !slices.ContainsFunc(dead, func(k *cohort) bool { return k.loader != nil }) {
		return
	}
	dictionary.Lock()
	defer dictionary.Unlock()
	loaderTable.RemoveFunc((*Loader).isUnloaded)
	moduleTable.RemoveFunc(func(m *Module) bool { return m.Loader.isUnloaded() })

	isGone := func(m *Module, _ bool) bool { return m.Loader.isUnloaded() }
	for _, m := range moduleTable.Values() {
		maps.DeleteFunc(m.reads, isGone)
	}
	for _, l := range append(loaderTable.Values(), BootLoader) {
		for _, p := range l.packages {
			maps.DeleteFunc(p.exportedTo, isGone)
		}
	}

	sets := map[*constraint]bool{}
	for key, set := range constraints {
		if key.loader.isUnloaded() {
			delete(constraints, key)
			sets[set] = true
		} else if set.class != nil && set.class.IsUnloaded() {
			sets[set] = true
		}
	}
	for set := range sets {
		if set.loaders = slices.DeleteFunc(set.loaders, (*Loader).isUnloaded); set.class != nil && set.class.IsUnloaded() {
			set.class = nil
		}
	}
}

// free gives back what unloaded cohorts had. Their root slots have been null since the collection.
func free(dead []*cohort) {
	if len(dead) == 0 {
		return
	}
	var metadata []mem.Extent
	var wrappers []*code.Installed
	for _, k := range dead {
		for _, c := range k.classes {
			classTable.Remove(c.Meta.Index)
			// A use that nothing has kept the class for must fail, and not read what another class has put there.
			c.Meta = nil
			for i := range c.Methods {
				c.Methods[i].Meta = nil
			}
		}
		for _, root := range k.roots {
			Heap.Free(root)
		}
		metadata, wrappers = append(metadata, k.metadata.Close()...), append(wrappers, k.wrappers...)
	}
	mem.Meta.Free(metadata)
	code.Free(wrappers)
}
