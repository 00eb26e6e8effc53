package vm

import (
	"slices"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/warm/words"
)

// A snapshot is a graph of the class library's objects, as a list of words:
//
//	classes | objects | the bodies of the copied objects
//
// An object that has an identity outside the graph is not copied but found again: a mirror, an interned string,
// the value of a static final field. Objects are numbered from 1, and a body holds numbers in place of references.
type objectKind = uint32

const (
	copiedObject objectKind = iota
	mirrorObject
	internedObject
	staticObject
)

// bodyOf views an object from its header on.
func bodyOf(r object.Ref) words.List { return mem.Slice[uint32](r.Addr(), r.Bytes()/4) }

const headerWords = object.HeaderBytes / 4

// eachReference visits the words of a body that are references.
func eachReference(class *meta.Class, body words.List, visit func(*uint32)) {
	if class.Shape == meta.ObjectArray {
		elements := body[class.InstanceBytes/4:][:body[object.LengthOffset/4]]
		for i := range elements {
			visit(&elements[i])
		}
		return
	}
	for _, run := range class.Runs() {
		for i := range run.Count {
			visit(&body[run.Offset/4+i])
		}
	}
}

const numbersPerPage = 16 << 10

// snapshotWriter must meet no safepoint.
type snapshotWriter struct {
	statics map[object.Ref]*Field // the objects that are found again by a field
	omitted []*Field              // are written as null
	failed  bool

	numbers map[object.Ref]*[numbersPerPage]uint32 // the objects lie close together
	objects []object.Ref
	classes []*Class
}

// newSnapshotWriter takes the classes whose static fields will be set from the snapshot, and so cannot name its objects.
func newSnapshotWriter(dependents []string, omitted []*Field) *snapshotWriter {
	w := &snapshotWriter{statics: map[object.Ref]*Field{}, omitted: omitted, numbers: map[object.Ref]*[numbersPerPage]uint32{}}
	loaders := BootLoader.Find(loaderClass).Meta // which the library asks for only after the snapshot is in place
	for _, c := range definedClasses() {
		if !c.IsInitialised() || c.Loader != BootLoader || c.IsHidden() || slices.Contains(dependents, c.Name) {
			continue
		}
		w.keepHash(c.Mirror().Ref())
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Flags.IsStatic() && f.Flags.IsFinal() && f.Kind() == classfile.Reference {
				// An enum constant is best found through its own class.
				if r := object.Slot(f.Addr(0)).Load(); r != 0 && !r.Class().IsSubtypeOf(loaders) && (w.statics[r] == nil || r.ClassID() == c.ID()) {
					w.statics[r] = f
					w.keepHash(r)
				}
			}
		}
	}
	w.keepLiterals()
	return w
}

// keepLiterals adds the strings that have been interned, since a warm run skips some of the code that names them.
func (w *snapshotWriter) keepLiterals() {
	interned.Lock()
	defer interned.Unlock()
	literals := make([]object.Ref, 0, len(interned.byText))
	for _, entry := range interned.byText {
		if entry.strong {
			literals = append(literals, entry.handle.Ref())
		}
	}
	slices.Sort(literals)
	for _, r := range literals {
		w.number(r)
	}
}

// keepHash adds an object that has an identity hash, which a warm run would otherwise draw from the program's sequence.
func (w *snapshotWriter) keepHash(r object.Ref) {
	if *r.Mark()>>object.HashShift != 0 {
		w.number(r)
	}
}

// number adds an object to the snapshot.
func (w *snapshotWriter) number(r object.Ref) uint32 {
	if r == 0 {
		return 0
	}
	page := w.numbers[r/numbersPerPage]
	if page == nil {
		page = new([numbersPerPage]uint32)
		w.numbers[r/numbersPerPage] = page
	}
	if page[r%numbersPerPage] == 0 {
		w.objects = append(w.objects, r)
		page[r%numbersPerPage] = uint32(len(w.objects))
	}
	return page[r%numbersPerPage]
}

func (w *snapshotWriter) classNumber(c *Class) uint32 {
	index := slices.Index(w.classes, c)
	if index < 0 {
		w.failed = w.failed || c.Loader != BootLoader || c.Innermost().IsHidden() || c.IsPrimitive()
		index, w.classes = len(w.classes), append(w.classes, c)
	}
	return uint32(index)
}

// finish returns nil if the graph holds something that cannot be stored.
func (w *snapshotWriter) finish() (out words.List) {
	const likelyWords = 32 << 10
	objects, bodies := make(words.List, 0, likelyWords), make(words.List, 0, 2*likelyWords)
	for i := 0; i < len(w.objects); i++ {
		r := w.objects[i]
		c, hash := ClassByID(r.ClassID()), *r.Mark()>>object.HashShift
		describe := func(kind objectKind, c *Class) { objects.Put(w.classNumber(c)<<2|kind, hash) }
		if c == StringClass && IsInterned(r) {
			describe(internedObject, c)
			objects.PutText(string(appendString(nil, r)))
		} else if c == ClassClass {
			describe(mirrorObject, ClassByID(*object.Field[meta.ClassID](r, object.MirrorClassOffset)))
		} else if f := w.statics[r]; f != nil {
			describe(staticObject, f.Class)
			objects.Put(uint32(f.Index))
		} else {
			describe(copiedObject, c)
			objects.Put(uint32(r.Bytes()))
			bodies = w.appendBody(bodies, r, c)
		}
	}
	if w.failed {
		return nil
	}
	out.Put(uint32(len(w.classes)), uint32(len(w.objects)))
	for _, c := range w.classes {
		out.PutText(c.Name)
		out.PutText(string(c.Innermost().Key[:]))
	}
	return slices.Concat(out, objects, bodies)
}

func (w *snapshotWriter) appendBody(bodies words.List, r object.Ref, c *Class) words.List {
	w.failed = w.failed || !c.IsArray() && c.Meta.Shape != meta.Instance || c.Meta.Flags&meta.Finalizable != 0
	start := len(bodies)
	bodies = append(bodies, bodyOf(r)...)
	body := bodies[start:]
	clear(body[:headerWords])
	for k := c; k != nil; k = k.Super {
		clear(body[headerWords:][:jdk.InjectedBytes(k.Name)/4])
	}
	for _, f := range w.omitted {
		if c.IsSubtypeOf(f.Class) {
			body[f.Offset/4] = 0
		}
	}
	eachReference(c.Meta, body, func(word *uint32) { *word = w.number(object.Ref(*word)) })
	return bodies
}

// restored is a snapshot in this run's heap.
type restored struct {
	objects []object.Handle // by number
	classes []*Class        // of the copies, which nothing may use before these are initialised
}

// restore reads a snapshot. It returns nil if the class library differs from the one that made it.
func (t *Thread) restore(in *words.List) *restored {
	classes := make([]*Class, in.Next())
	s := &restored{objects: make([]object.Handle, 1+in.Next())}
	for i := range classes {
		classes[i] = t.FindClass(BootLoader, in.Text())
		if key := in.Text(); classes[i] == nil || string(classes[i].Innermost().Key[:]) != key {
			return nil
		}
	}
	copies, copied := make([]object.Handle, 0, len(s.objects)), make([]bool, len(classes))
	for i := range s.objects[1:] {
		tag, hash, h := in.Next(), in.Next(), &s.objects[1+i]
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
				copied[tag>>2], s.classes = true, append(s.classes, c)
			}
			*h = t.allocateSized(c, int(in.Next()))
			copies = append(copies, *h)
		}
		if h.IsNull() || hash != 0 && !giveHash(h.Ref(), hash) {
			return nil
		}
	}
	for _, h := range copies {
		body := bodyOf(h.Ref())
		copy(body[headerWords:], in.Take(len(body))[headerWords:])
		eachReference(h.Ref().Class(), body, func(word *uint32) { object.Slot(mem.Of(word)).Store(s.objects[*word].Ref()) })
	}
	return s
}

// allocateSized makes an instance, or the longest array of that size.
func (t *Thread) allocateSized(c *Class, bytes int) object.Handle {
	if c.IsArray() {
		return t.NewHandle(t.allocateArray(c.Meta, (bytes-int(c.Meta.InstanceBytes))>>c.Meta.ElementShift))
	}
	return t.NewHandle(t.allocateInstance(c.Meta))
}

// giveHash reports whether the object has that identity hash now. No other thread knows the object's graph yet.
func giveHash(r object.Ref, hash uint32) bool {
	if *r.Mark()>>object.HashShift == 0 {
		atomic.OrUint32(r.Mark(), hash<<object.HashShift)
	}
	return *r.Mark()>>object.HashShift == hash
}
