package code

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/observe/stream"
)

// Installed is code in the cache.
type Installed struct {
	Compiled
	Start mem.Addr
	// Owner is for whoever installed the code.
	Owner any

	invalid atomic.Bool
}

const (
	chunkBytes = 256 << 10
	chunkCount = (mem.HeapStart - mem.CodeStart) / chunkBytes
)

// chunk maps each grain of a stretch of the cache to its code, so that a stack walk finds it in two loads.
type chunk [chunkBytes / mem.CodeGrain]*Installed

var cache struct {
	sync.Mutex
	chunks [chunkCount]*chunk
}

// Installs tells of all code that enters the cache, stubs included.
var Installs stream.Topic[*Installed]

// Size is the room that the code takes. One more byte keeps a final call's return address inside.
func (c *Compiled) Size() int { return mem.AlignUp(len(c.Bytes)+1, mem.CodeGrain) }

// allocate prefers the segment for the code's tier. A full segment spills into the other one for methods.
func (c *Compiled) allocate() mem.Low {
	own, other := &mem.NonProfiledCode, &mem.ProfiledCode
	switch {
	case c.Kind != Baseline && c.Kind != Optimised:
		own, other = &mem.NonMethodCode, own
	case c.Tier == 2 || c.Tier == 3:
		own, other = other, own
	}
	if at := own.TryAllocate(c.Size()); at != 0 {
		return at
	}
	return other.TryAllocate(c.Size())
}

// Install is TryInstall for code that a program cannot run without. It panics with mem.Exhausted if there is no room.
func Install(c *Compiled) *Installed {
	installed := TryInstall(c)
	if installed == nil {
		panic(mem.Exhausted("CodeCache"))
	}
	return installed
}

// TryInstall copies code into the cache and relocates it. It returns nil if there is no room.
func TryInstall(c *Compiled) *Installed {
	installed := &Installed{Compiled: *c, Start: c.allocate().Addr()}
	if installed.Start == 0 {
		return nil
	}
	installed.Bytes = mem.Slice[byte](installed.Start, len(c.Bytes))
	copy(installed.Bytes, c.Bytes)
	start := uint32(installed.Start)
	for _, r := range c.Relocations {
		value := r.Target + uint32(r.Addend)
		switch r.Kind {
		case RelocDirectCall:
			bindCall(mem.Low(start+r.Offset), meta.MethodID(r.Target))
			continue
		case RelocCard:
			value = mem.CardsStart + value>>mem.CardShift
		case RelocStubCall:
			value -= start + r.Offset + 4
		case RelocSelf:
			value += start
		}
		binary.LittleEndian.PutUint32(installed.Bytes[r.Offset:], value)
	}
	installed.Relocations = namingRelocations(c.Relocations)

	cache.Lock()
	defer cache.Unlock()
	installed.mapTo(installed)
	Installs.Emit(installed)
	return installed
}

// namingRelocations returns those that installed code keeps, for unbinding its calls and for listings. They are a small part.
func namingRelocations(all []Relocation) []Relocation {
	kept := make([]Relocation, 0, 64)
	for _, r := range all {
		if r.Kind == RelocDirectCall || r.Kind == RelocMethod || r.Kind == RelocClass {
			kept = append(kept, r)
		}
	}
	return slices.Clone(kept)
}

// mapTo sets what At returns for the code's addresses. It needs the lock.
func (c *Installed) mapTo(found *Installed) {
	first := c.Start - mem.CodeStart
	for at := first; at < first+mem.Addr(c.Size()); at += mem.CodeGrain {
		if cache.chunks[at/chunkBytes] == nil {
			cache.chunks[at/chunkBytes] = new(chunk)
		}
		cache.chunks[at/chunkBytes][at%chunkBytes/mem.CodeGrain] = found
	}
}

// Free takes code out of the cache. It must have no frame, and nothing may enter it or read its bytes again.
func Free(dead []*Installed) {
	unbindCalls(dead)
	cache.Lock()
	defer cache.Unlock()
	for _, segment := range mem.CodeSegments {
		var extents []mem.Extent
		for _, c := range dead {
			if segment.Contains(c.Start) {
				c.mapTo(nil)
				extents = append(extents, segment.ExtentOf(mem.Low(c.Start), c.Size()))
			}
		}
		segment.Free(extents)
	}
}

// At returns the code that holds pc, or nil.
func At(pc mem.Addr) *Installed {
	at := pc - mem.CodeStart
	if at >= mem.HeapStart-mem.CodeStart || cache.chunks[at/chunkBytes] == nil {
		return nil
	}
	return cache.chunks[at/chunkBytes][at%chunkBytes/mem.CodeGrain]
}

// SiteAt returns the site with the return address pc, or nil.
func (c *Installed) SiteAt(pc mem.Addr) *Site {
	offset := uint32(pc - c.Start)
	low, high := 0, len(c.Sites)
	for low < high {
		if middle := (low + high) / 2; c.Sites[middle].PC < offset {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(c.Sites) || c.Sites[low].PC != offset {
		return nil
	}
	return &c.Sites[low]
}

// EntryAt returns where baseline code takes over a frame at bci, or zero.
func (c *Installed) EntryAt(bci int) mem.Addr {
	i, found := slices.BinarySearchFunc(c.Entries, bci, func(e Entry, bci int) int { return int(e.BCI) - bci })
	if !found {
		return 0
	}
	return c.Start + mem.Addr(c.Entries[i].PC)
}

// Abandon is Invalidate for code that has no frame.
func (c *Installed) Abandon() { c.invalid.Store(true) }

// Invalid reports whether Invalidate or Abandon has been called.
func (c *Installed) Invalid() bool { return c.invalid.Load() }

// Invalidate makes every suspended frame of optimised code call stub when it resumes. The world must be stopped,
// and nothing may enter the code afterwards. The patch needs no search of the stacks.
func (c *Installed) Invalidate(stub mem.Addr) {
	const callRelative = 0xe8
	c.invalid.Store(true)
	for _, site := range c.Sites {
		if site.Kind == TrapSite || site.Kind == NullFault {
			continue
		}
		c.Bytes[site.PC] = callRelative
		binary.LittleEndian.PutUint32(c.Bytes[site.PC+1:], uint32(stub-c.Start)-site.PC-PatchBytes)
	}
}
