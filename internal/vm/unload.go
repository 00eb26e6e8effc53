package vm

// Classes are unloaded in two steps. Before the world restarts, nothing that is alive refers to them any more.
// Their memory is freed once no compiler can be looking at it.
//
// A class's root slots, Mirror included, keep nothing alive unless its cohort is alive for another reason.
// Go code that holds a class across a safepoint needs such a reason: a frame, a local handle, or Thread.Keep.

import (
	"maps"
	"slices"
	"sync/atomic"

	"dewar/internal/code"
	"dewar/internal/gc"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/cohort"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/freezer"
	"dewar/internal/vm/reading"
)

var (
	cohorts cohort.Set

	// UnloadedClassCount counts the classes and interfaces that have been unloaded.
	UnloadedClassCount atomic.Int64
	// Unloadings counts the collections that have unloaded something. After one, an id may come to mean another class.
	Unloadings atomic.Uint32
)

func newCohort() *cohort.Cohort {
	if !Options.ClassUnloading {
		return nil
	}
	return cohorts.New()
}

// anchorOwnCohort ends the definition of a weak hidden class, which may have failed.
func (c *Class) anchorOwnCohort() {
	var mirror object.Handle
	if c.Meta != nil {
		mirror = c.Mirror()
	}
	c.cohort.AnchorAt(mirror)
}

// need keeps another class for as long as c, whose metadata is about to refer to it.
func (c *Class) need(other *Class) { c.cohort.Need(other.cohort) }

// Pin keeps a class for good.
func (c *Class) Pin() { c.cohort.Pin() }

// Metadata returns where to allocate what lasts as long as the class.
func (c *Class) Metadata() *mem.Ledger { return c.cohort.Metadata() }

// MayBeUnloaded is false for a class that stays for good.
func (c *Class) MayBeUnloaded() bool { return c.cohort != nil }

// IsUnloaded reports whether a collection has found the class unreachable. From then on only those who were already
// reading metadata (see reading.Begin) may use its ids, its Meta or its methods'.
func (c *Class) IsUnloaded() bool { return c.cohort.IsUnloaded() }

func (l *Loader) isUnloaded() bool { return l.cohort.IsUnloaded() }

// Keep keeps a class from being unloaded for as long as a new handle would last.
func (t *Thread) Keep(c *Class) {
	if c.MayBeUnloaded() {
		t.NewHandle(c.Mirror().Ref())
	}
}

// weigh accounts for a class that is about to be defined, and collects if that is due.
func (t *Thread) weigh(c *Class) {
	if !c.MayBeUnloaded() || t.quiet {
		return
	}
	switch cohorts.Weigh(c.cohort, len(c.File.Bytes), Heap.Stats().Now[gc.Old].Used) {
	case cohort.Due:
		t.Collect(gc.Soon, "Metadata GC Threshold")
	case cohort.ShortOfMetadata:
		t.collectMetadata()
	}
}

// collectMetadata returns once all that can be unloaded has been freed.
func (t *Thread) collectMetadata() {
	t.Collect(gc.LastResort, "Metadata GC Clear Soft References")
	freed := make(chan struct{})
	reading.After(func() { close(freed) })
	t.Blocking(func() { <-freed })
	cohorts.Reweigh()
}

// checkMetadataLimit lets the library go on loading its own classes, which it needs to handle the error.
func (t *Thread) checkMetadataLimit(l *Loader) {
	if l == BootLoader || Options.MaxMetaspaceBytes == 0 || mem.Meta.Used() <= mem.Meta.Capacity() {
		return
	}
	t.refuseIfQuiet()
	if t.collectMetadata(); mem.Meta.Used() > mem.Meta.Capacity() {
		t.throwHeapFull(mem.Meta.Name())
	}
}

// RunningCode returns the code that has a frame on any stack, or may have one in the heap. The world must be stopped.
func RunningCode() map[*code.Installed]bool {
	running := map[*code.Installed]bool{}
	maps.Copy(running, freezer.Code())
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

// reachClassesInUse is cohort.Set.InUse.
func reachClassesInUse(weak func(object.Slot)) {
	for f := range allFrames {
		methodOf(f).Class.cohort.Reach()
	}
	if extensions.Compiler != nil {
		extensions.Compiler.VisitCode(RunningCode(), func(c *Class) { c.cohort.Reach() }, weak)
	}
}

// unload follows every collection.
func unload() {
	found := cohorts.TakeOutcome()
	if found == nil {
		return
	}
	var dead []*Class
	for _, k := range found.Dead {
		for _, id := range k.Classes() {
			dead = append(dead, ClassByID(id))
		}
	}
	if len(found.Dead) != 0 {
		Unloadings.Add(1)
		freezer.ForgetShapes()
		forgetClasses(dead)
		forgetLoaders()
		forgetSpunClasses()
		forgetFailures()
		extensions.Foreign.ClassesUnloaded()
	}
	if extensions.Compiler != nil && (len(found.Dead) != 0 || found.LostConstant) {
		extensions.Compiler.ClassesUnloaded()
	}
	if len(found.Dead) != 0 {
		reading.After(func() { free(dead); cohort.Free(found.Dead) })
	}
	cohorts.Reweigh()
}

func forgetClasses(dead []*Class) {
	supers := map[*Class]bool{}
	keyedClasses.Lock()
	for _, c := range dead {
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
			UnloadedClassCount.Add(1)
			ClassUnloads.Emit(c)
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

func forgetLoaders() {
	dictionary.Lock()
	defer dictionary.Unlock()
	if !loaderTable.RemoveFunc((*Loader).isUnloaded) {
		return
	}
	moduleTable.RemoveFunc((*Module).isUnloaded)
	for _, m := range moduleTable.Values() {
		m.reads.forgetUnloaded()
	}
	for _, l := range append(loaderTable.Values(), BootLoader) {
		for _, p := range l.packages {
			p.exports.forgetUnloaded()
		}
	}
	loaderConstraints.Forget((*Loader).isUnloaded, (*Class).IsUnloaded)
}

// free may run on any goroutine, while Java threads run.
func free(dead []*Class) {
	for _, c := range dead {
		classTable.Remove(c.Meta.Index)
		// A use that nothing has kept the class for must fail, and not read what another class has put there.
		c.Meta = nil
		for i := range c.Methods {
			c.Methods[i].Meta = nil
		}
	}
}
