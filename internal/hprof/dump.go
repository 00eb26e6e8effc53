package hprof

import (
	"fmt"
	"slices"
	"strings"

	"dewar/internal/object"
	"dewar/internal/vm"
)

// noTrace is the serial number of an empty stack trace, which stands for where everything was allocated.
const noTrace = 1

// A dump runs with the world stopped. The id of an object is its address, and that of a class is its mirror's.
type dump struct {
	*writer
	classes []*vm.Class
	serials map[*vm.Class]int
	names   map[string]uint64
	frames  uint64
}

func idOf(r object.Ref) uint64 { return uint64(r.Addr()) }

func classID(c *vm.Class) uint64 {
	if c == nil {
		return 0
	}
	return idOf(c.Mirror().Ref())
}

func (d *dump) writeAll() {
	d.classes = vm.LoadedClasses()
	threads := vm.StoppedThreads()
	d.writeTrace(noTrace, 0, nil)
	for _, c := range d.classes {
		d.declare(c)
	}
	for i, t := range threads {
		d.writeTrace(noTrace+1+i, 1+i, slices.Collect(t.Stack))
	}
	for _, c := range d.classes {
		d.writeClass(c)
	}
	for r := range vm.Heap.Objects {
		d.writeObject(r)
	}
	for i, t := range threads {
		d.writeThreadRoots(t, noTrace+1+i, 1+i)
	}
	d.writeGlobalRoots()
}

// name returns the id of a text, which it writes if it is new. So it must meet each text before the first segment.
func (d *dump) name(text string) uint64 {
	id := d.names[text]
	if id == 0 {
		id = uint64(len(d.names) + 1)
		d.names[text] = id
		d.record(stringRecord, idBytes+len(text))
		d.u8(id)
		d.bytes([]byte(text))
	}
	return id
}

func (d *dump) declare(c *vm.Class) {
	text := c.Name
	if inner := c.Innermost(); inner.IsHidden() { // they share names
		text = strings.Replace(text, inner.Name, fmt.Sprintf("%s+0x%016x", inner.Name, inner.ID()), 1)
	}
	name := d.name(text)
	for i := range c.Fields {
		d.name(c.Fields[i].Name)
	}
	d.serials[c] = len(d.serials) + 1
	d.record(loadClassRecord, 2*4+2*idBytes)
	d.u4(d.serials[c])
	d.u8(classID(c))
	d.u4(noTrace)
	d.u8(name)
}

func (d *dump) writeTrace(serial, thread int, stack []vm.Position) {
	const nativeLine = -3
	first := d.frames + 1
	for _, p := range stack {
		d.frames++
		m, line := p.Method, p.Line()
		if m.Flags.IsNative() {
			line = nativeLine
		}
		ids := [...]uint64{d.frames, d.name(m.Name), d.name(m.Descriptor), d.name(m.Class.File.SourceFile())}
		d.record(stackFrameRecord, len(ids)*idBytes+2*4)
		for _, id := range ids {
			d.u8(id)
		}
		d.u4(d.serials[m.Class])
		d.u4(line)
	}
	d.record(stackTraceRecord, 3*4+len(stack)*idBytes)
	d.u4(serial)
	d.u4(thread)
	d.u4(len(stack))
	for id := first; id <= d.frames; id++ {
		d.u8(id)
	}
}

func (d *dump) writeThreadRoots(t *vm.Thread, trace, serial int) {
	const unknownFrame = -1
	d.entry(threadRoot, idOf(t.Object().Ref()), 0)
	d.u4(serial)
	d.u4(trace)
	t.VisitRoots(func(slot object.Slot) {
		if r := slot.Load(); r != 0 {
			d.entry(javaFrameRoot, idOf(r), 0)
			d.u4(serial)
			d.u4(unknownFrame)
		}
	})
}

// writeGlobalRoots reports the classes that are never unloaded, and then constants and native code's global references.
func (d *dump) writeGlobalRoots() {
	ofClasses := map[object.Slot]bool{}
	for _, c := range d.classes {
		if !c.MayBeUnloaded() {
			d.entry(stickyClassRoot, classID(c), 0)
		}
		for _, own := range [...]object.Handle{c.Mirror(), c.Loader.Object, c.Module().Object} {
			ofClasses[object.Slot(own)] = true
		}
		for f := range fieldsOf(c, true) {
			ofClasses[object.Slot(f.Addr(0))] = true
		}
	}
	for slot := range object.Roots {
		if r := slot.Load(); r != 0 && !ofClasses[slot] {
			d.entry(unknownRoot, idOf(r), 0)
		}
	}
}
