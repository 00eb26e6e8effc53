package snapshot

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
	"dewar/internal/warm/words"
)

const numbersPerPage = 16 << 10

// Writer collects the objects of a snapshot. Its user must meet no safepoint.
type Writer struct {
	statics map[object.Ref]*vm.Field // the objects that are found again by a field
	omitted []*vm.Field              // are written as null
	failed  bool

	numbers map[object.Ref]*[numbersPerPage]uint32 // the objects lie close together
	objects []object.Ref
	classes []*vm.Class
}

// NewWriter takes the classes whose static fields will be set from the snapshot, and so cannot name its objects.
func NewWriter(dependents []string, omitted []*vm.Field) *Writer {
	w := &Writer{statics: map[object.Ref]*vm.Field{}, omitted: omitted, numbers: map[object.Ref]*[numbersPerPage]uint32{}}
	loaders := vm.BootLoader.Find("java/lang/ClassLoader").Meta // which the library asks for only after the snapshot is in place
	for _, c := range vm.DefinedClasses() {
		if !c.IsInitialised() || c.Loader != vm.BootLoader || c.IsHidden() || slices.Contains(dependents, c.Name) {
			continue
		}
		w.keepHash(c.Mirror().Ref())
		for i := range c.Fields {
			if f := &c.Fields[i]; isConstantObject(f) {
				// An enum constant is best found through its own class.
				if r := object.Slot(f.Addr(0)).Load(); r != 0 && !r.Class().IsSubtypeOf(loaders) && (w.statics[r] == nil || r.ClassID() == c.ID()) {
					w.statics[r] = f
					w.keepHash(r)
				}
			}
		}
	}
	for _, r := range vm.Literals() { // a warm run skips some of the code that names them
		w.Number(r)
	}
	return w
}

// isConstantObject reports whether a field is static, and holds one object from the initialisation of its class on.
// The empty layer and configuration are not final only so that an archive could set them.
func isConstantObject(f *vm.Field) bool {
	return f.Flags.IsStatic() && f.Kind() == classfile.Reference && (f.Flags.IsFinal() || f.Name == "EMPTY_LAYER" || f.Name == "EMPTY_CONFIGURATION")
}

// keepHash adds an object that has an identity hash, which a warm run would otherwise draw from the program's sequence.
func (w *Writer) keepHash(r object.Ref) {
	if *r.Mark()>>object.HashShift != 0 {
		w.Number(r)
	}
}

// Number adds an object to the snapshot.
func (w *Writer) Number(r object.Ref) uint32 {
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

func (w *Writer) classNumber(c *vm.Class) uint32 {
	index := slices.Index(w.classes, c)
	if index < 0 {
		w.failed = w.failed || c.Loader != vm.BootLoader || c.Innermost().IsHidden() || c.IsPrimitive()
		index, w.classes = len(w.classes), append(w.classes, c)
	}
	return uint32(index)
}

// Finish returns nil if the graph holds something that cannot be stored.
func (w *Writer) Finish() (out words.List) {
	const likelyWords = 32 << 10
	objects, bodies := make(words.List, 0, likelyWords), make(words.List, 0, 2*likelyWords)
	for i := 0; i < len(w.objects); i++ {
		r := w.objects[i]
		c, hash := vm.ClassByID(r.ClassID()), *r.Mark()>>object.HashShift
		describe := func(kind objectKind, c *vm.Class) { objects.Put(w.classNumber(c)<<2|kind, hash) }
		if c == vm.StringClass && vm.IsInterned(r) {
			describe(internedObject, c)
			objects.PutText(string(vm.AppendString(nil, r)))
		} else if c == vm.ClassClass {
			describe(mirrorObject, vm.ClassByID(*object.Field[meta.ClassID](r, object.MirrorClassOffset)))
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

func (w *Writer) appendBody(bodies words.List, r object.Ref, c *vm.Class) words.List {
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
	eachReference(c.Meta, body, func(word *uint32) { *word = w.Number(object.Ref(*word)) })
	return bodies
}
