package vm

import (
	"iter"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"dewar/internal/mem"
	"dewar/internal/meta"
)

// allocateMetaClass gives c the part that generated code reads, with its virtual table.
func (c *Class) allocateMetaClass() {
	at := c.Metadata().Allocate(int(meta.VirtualTableOffset) + 4*len(c.virtuals))
	c.Meta = mem.At[meta.Class](at.Addr())
	c.Meta.Index = classTable.Add(c)
	c.cohort.Admit(c.Meta)
	c.Meta.VirtualCount = uint32(len(c.virtuals))
	ids, inherited := c.Meta.Virtuals(), 0
	if c.Super != nil {
		inherited = copy(ids, c.Super.Meta.Virtuals())
	}
	for i, m := range c.virtuals {
		if i >= inherited || m != c.Super.virtuals[i] {
			ids[i] = m.ID()
		}
	}
	c.named.class = c
	hash := uint32(2166136261) // FNV-1a of the name, which is the same in every run
	for i := range len(c.Name) {
		hash = (hash ^ uint32(c.Name[i])) * 16777619
	}
	c.Meta.Hash = hash ^ hash>>15
}

// inheritedSecondaries lists the secondary supertypes of c's superclass and interfaces, each once.
func (c *Class) inheritedSecondaries() (all []*Class) {
	if c.Super != nil {
		all = slices.Clip(c.Super.secondaries)
	}
	for _, super := range c.Interfaces {
		for _, s := range super.secondaries {
			if !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	return all
}

// buildSupertypes fills in the tables of the subtype test. The proper supertypes of c are the primary ones of parent,
// and secondaries.
func (c *Class) buildSupertypes(parent *Class, secondaries []*Class, isPrimary bool) {
	if parent != nil {
		c.depth = parent.depth + 1
		c.Meta.Display = parent.Meta.Display
	}
	c.secondaries = secondaries
	if isPrimary && c.depth < meta.DisplayDepth {
		c.Meta.Display[c.depth] = c.ID()
		c.Meta.DisplayOffset = uint32(unsafe.Offsetof(c.Meta.Display)) + 4*uint32(c.depth)
	} else {
		c.secondaries = append(c.secondaries, c)
	}

	// Less than half full, so that most probes end at once; the tail takes those that run over.
	buckets := 1 << bits.Len(uint(2*len(c.secondaries)))
	entries := allocateMeta[meta.Secondary](c, buckets+len(c.secondaries))
	const entryBytes = uint32(unsafe.Sizeof(meta.Secondary{}))
	c.Meta.Secondaries, c.Meta.SecondaryMask = lowAddress(entries), uint32(buckets-1)*entryBytes
	for _, s := range c.secondaries {
		i := s.Meta.Hash & c.Meta.SecondaryMask / entryBytes
		for entries[i].Type != 0 {
			i++
		}
		entries[i].Type = s.ID()
	}
}

var hierarchy sync.RWMutex

// Subtypes returns the linked classes and interfaces that name c as a direct supertype.
// A class joins before Compiler.ClassLinked hears of it, and has no instances until then.
func (c *Class) Subtypes() []*Class {
	hierarchy.RLock()
	defer hierarchy.RUnlock()
	return slices.Clip(c.subtypes)
}

func (c *Class) joinHierarchy() {
	hierarchy.Lock()
	defer hierarchy.Unlock()
	if c.Super != nil && !c.IsInterface() {
		c.Super.subtypes = append(c.Super.subtypes, c)
	}
	for _, super := range c.Interfaces {
		super.subtypes = append(super.subtypes, c)
	}
}

// superinterfaces yields, depth first, the interfaces that c names and those that they extend. Each comes once,
// although there may be exponentially many paths to it: before those that it extends, or else after them.
func (c *Class) superinterfaces(before bool) iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		var seen [16]*Class
		c.walkInterfaces(before, seen[:0], yield)
	}
}

// walkInterfaces returns the longer list of those seen, or nil once the walk is over.
func (c *Class) walkInterfaces(before bool, seen []*Class, yield func(*Class) bool) []*Class {
	for _, super := range c.Interfaces {
		if slices.Contains(seen, super) {
			continue
		}
		if before && !yield(super) {
			return nil
		}
		if seen = super.walkInterfaces(before, append(seen, super), yield); seen == nil || !before && !yield(super) {
			return nil
		}
	}
	return seen
}

// Supertypes yields c and each class and interface that it may be assigned to, once.
func (c *Class) Supertypes(yield func(*Class) bool) {
	for _, id := range c.Meta.Display {
		if id != 0 && !yield(ClassByID(id)) {
			return
		}
	}
	for _, s := range c.secondaries {
		if !yield(s) {
			return
		}
	}
}
