package snapshot

import (
	"sync/atomic"

	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm"
	"dewar/internal/warm/words"
)

// Graph is a snapshot in this run's heap.
type Graph struct {
	Objects []object.Handle // by number
	Classes []*vm.Class     // of the copies, which nothing may use before these are initialised
}

// Restore reads a snapshot. It returns nil if the class library differs from the one that made it.
func Restore(t *vm.Thread, in *words.List) *Graph {
	classes := make([]*vm.Class, in.Next())
	s := &Graph{Objects: make([]object.Handle, 1+in.Next())}
	for i := range classes {
		classes[i] = t.FindClass(vm.BootLoader, in.Text())
		if key := in.Text(); classes[i] == nil || string(classes[i].Innermost().Key[:]) != key {
			return nil
		}
	}
	copies, copied := make([]object.Handle, 0, len(s.Objects)), make([]bool, len(classes))
	for i := range s.Objects[1:] {
		tag, hash, h := in.Next(), in.Next(), &s.Objects[1+i]
		switch c := classes[tag>>2]; tag & 3 {
		case internedObject:
			*h = t.Intern(in.Text())
		case mirrorObject:
			*h = c.Mirror()
		case staticObject:
			t.Initialise(c)
			*h = c.Fields[in.Next()].Get(t, 0).Handle()
		case copiedObject:
			if !copied[tag>>2] {
				t.Link(c)
				copied[tag>>2], s.Classes = true, append(s.Classes, c)
			}
			*h = allocateSized(t, c, int(in.Next()))
			copies = append(copies, *h)
		}
		if h.IsNull() || hash != 0 && !giveHash(h.Ref(), hash) {
			return nil
		}
	}
	for _, h := range copies {
		body := bodyOf(h.Ref())
		copy(body[headerWords:], in.Take(len(body))[headerWords:])
		eachReference(h.Ref().Class(), body, func(word *uint32) { object.Slot(mem.Of(word)).Store(s.Objects[*word].Ref()) })
	}
	return s
}

// allocateSized makes an instance, or the longest array of that size.
func allocateSized(t *vm.Thread, c *vm.Class, bytes int) object.Handle {
	if c.IsArray() {
		return t.NewArray(c.Element, (bytes-int(c.Meta.InstanceBytes))>>c.Meta.ElementShift)
	}
	return t.NewObjectEarly(c)
}

// giveHash reports whether the object has that identity hash now. No other thread knows the object's graph yet.
func giveHash(r object.Ref, hash uint32) bool {
	if *r.Mark()>>object.HashShift == 0 {
		atomic.OrUint32(r.Mark(), hash<<object.HashShift)
	}
	return *r.Mark()>>object.HashShift == hash
}
