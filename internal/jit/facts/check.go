package facts

import (
	"fmt"
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Obstacle is a fact of an earlier run that does not hold in this one. The zero Obstacle is none.
type Obstacle struct {
	Cause  Cause
	Name   string     // of a class
	Method *vm.Method // with BCI
	BCI    int
	Field  *vm.Field
}

// Cause is the kind of an Obstacle.
type Cause uint8

// The causes. Those before ClassChanged may pass as the program goes on.
const (
	ClassMissing Cause = iota + 1
	ClassUnlinked
	ClassUninitialised
	InstructionUnlinked
	ValueUnset
	TargetNotUnique // yet, or any more

	ClassChanged
	BodyChanged
	LinkChanged
	ValueChanged
)

// Exists reports whether there is an obstacle.
func (o Obstacle) Exists() bool { return o.Cause != 0 }

// IsPermanent reports whether waiting is of no use.
func (o Obstacle) IsPermanent() bool { return o.Cause >= ClassChanged }

// IsOfUnloadedClass reports whether the obstacle can no longer be described.
func (o Obstacle) IsOfUnloadedClass() bool {
	return o.Method != nil && o.Method.Class.IsUnloaded() || o.Field != nil && o.Field.Class.IsUnloaded()
}

func (o Obstacle) String() string {
	class, value := classfile.ExternalName(o.Name), "a constant"
	if o.Field != nil {
		value = o.Field.String()
	}
	switch o.Cause {
	case ClassMissing:
		return "needs " + class + ", which was not loaded"
	case ClassUnlinked:
		return "needs " + class + ", which was not linked"
	case ClassUninitialised:
		return "needs " + class + ", which was not initialised"
	case InstructionUnlinked:
		return fmt.Sprintf("needs the instruction at %d of %s.%s, which did not run", o.BCI, o.Method.Class, o.Method.Name)
	case ValueUnset:
		return "folded " + value + ", which was not set"
	case TargetNotUnique:
		return fmt.Sprintf("inlined %s.%s as the only method of its kind in %s, which it is not", o.Method.Class, o.Method.Name, class)
	case ClassChanged:
		return "needs " + class + ", and that class has changed"
	case BodyChanged:
		return "inlined " + class + "." + o.Method.Name + ", and " + class + " changed"
	case LinkChanged:
		return fmt.Sprintf("needs the instruction at %d of %s.%s, which now links to something else", o.BCI, o.Method.Class, o.Method.Name)
	}
	return "folded " + value + ", which has another value"
}

// Checker finds out whether a Record from an earlier run holds. It skips what an earlier Check has passed.
// The ids in the record are of this run, and its objects have no roots.
type Checker struct {
	Record
	// Edited says that some class has its old layout but another key.
	Edited bool

	bodies, links, catches, names, initialised int

	refs []object.Ref // of Objects, as of the last Check
}

// Check returns the first fact that does not hold. It may allocate, but not once it has begun to look at objects.
func (c *Checker) Check(t *vm.Thread) Obstacle {
	for ; c.initialised < len(c.Initialised); c.initialised++ {
		if class := vm.ClassByID(c.Initialised[c.initialised]); !t.InitialiseQuietly(class) {
			return Obstacle{Cause: ClassUninitialised, Name: class.Name}
		}
	}
	for ; c.bodies < len(c.Bodies); c.bodies++ {
		if m := vm.MethodByID(c.Bodies[c.bodies]); !t.LinkQuietly(m.Class) {
			return Obstacle{Cause: ClassUnlinked, Name: m.Class.Name}
		}
	}
	for ; c.links < len(c.Links); c.links++ {
		if o := c.Links[c.links].check(t); o.Exists() {
			return o
		}
	}
	for ; c.catches < len(c.Catches); c.catches++ {
		if o := c.Catches[c.catches].check(); o.Exists() {
			return o
		}
	}
	for ; c.names < len(c.Names); c.names++ {
		if o := c.Names[c.names].check(); o.Exists() {
			return o
		}
	}
	for _, s := range c.Selections {
		if c.Edited && Select(vm.ClassByID(s.Class), vm.MethodByID(s.Resolved)) != vm.MethodByID(s.Selected) { // or else the keys prove it
			return Obstacle{Cause: ClassChanged, Name: vm.ClassByID(s.Class).Name}
		}
	}
	for _, u := range c.UniqueTargets {
		selected := vm.MethodByID(u.Selected)
		if t.LinkQuietly(selected.Class); !u.isUnique() {
			return Obstacle{Cause: TargetNotUnique, Name: vm.ClassByID(u.Class).Name, Method: selected}
		}
	}
	return c.checkReads()
}

// LinkAhead returns the link of an instruction, which need not have run.
func LinkAhead(t *vm.Thread, m *vm.Method, bci int) (meta.Link, Obstacle) {
	if !t.LinkQuietly(m.Class) {
		return meta.Link{}, Obstacle{Cause: ClassUnlinked, Name: m.Class.Name}
	}
	m.Prepare()
	link, uninitialised := t.LinkAhead(m, bci)
	switch {
	case uninitialised != nil:
		return link, Obstacle{Cause: ClassUninitialised, Name: uninitialised.Name}
	case link.State == meta.Unlinked:
		return link, Obstacle{Cause: InstructionUnlinked, Method: m, BCI: bci}
	}
	return link, Obstacle{}
}

func (l *Link) check(t *vm.Thread) Obstacle {
	if o := l.checkTarget(t); o.Exists() {
		return o
	}
	if l.findHolder() != l.Holder {
		return Obstacle{Cause: ClassChanged, Name: vm.ClassByID(l.Holder).Name}
	}
	return Obstacle{}
}

func (l *Link) checkTarget(t *vm.Thread) Obstacle {
	if m := l.Method.Get(); m.Links != 0 && m.LinkAt(int(l.BCI)).Snapshot() == l.Link {
		return Obstacle{}
	}
	m := vm.MethodByID(l.Method)
	now, obstacle := LinkAhead(t, m, int(l.BCI))
	switch {
	case obstacle.Exists():
		return obstacle
	case now.State < l.State:
		return Obstacle{Cause: ClassUninitialised, Name: vm.ClassByID(now.Guard).Name}
	case !now.MeansTheSameAs(l.Link):
		return Obstacle{Cause: LinkChanged, Method: m, BCI: int(l.BCI)}
	}
	return Obstacle{}
}

func (c Catch) check() Obstacle {
	m := vm.MethodByID(c.Method)
	return compareClasses(m.Class.ResolvedClass(m.Code().Handler(int(c.Handler)).CatchType), vm.ClassByID(c.Class))
}

func (n Name) check() Obstacle {
	loader, wanted := vm.BootLoader, vm.ClassByID(n.Class)
	if n.From != 0 {
		loader = vm.ClassByID(n.From).Loader
	}
	return compareClasses(loader.Find(wanted.Name), wanted)
}

func compareClasses(found, wanted *vm.Class) Obstacle {
	switch found {
	case wanted:
		return Obstacle{}
	case nil:
		return Obstacle{Cause: ClassMissing, Name: wanted.Name}
	}
	return Obstacle{Cause: ClassChanged, Name: wanted.Name}
}

func (c *Checker) checkReads() Obstacle {
	c.refs = append(c.refs[:0], make([]object.Ref, len(c.Objects))...)
	for _, read := range c.Reads {
		var base object.Ref
		owner := read.Class
		if read.Source == Field {
			base, owner = c.refs[read.Base-1], c.Objects[read.Base-1].Class
		}
		if read.Source == Static && !vm.ClassByID(owner).IsInitialised() {
			return Obstacle{Cause: ClassUninitialised, Name: vm.ClassByID(owner).Name}
		}
		now := read.Load(base)
		if c.agrees(read, now) && !c.mayNowChange(read) {
			continue
		}
		o := Obstacle{Cause: ValueChanged}
		if now == 0 && read.Source == Field {
			o.Cause = ValueUnset
		}
		if read.Source == Field || read.Source == Static {
			o.Field = vm.ClassByID(owner).FieldAt(read.Offset)
		}
		return o
	}
	return Obstacle{}
}

// mayNowChange reports whether an edit has given a class a method that assigns the static field which was read.
func (c *Checker) mayNowChange(read Read) bool {
	return c.Edited && read.Source == Static && vm.ClassByID(read.Class).FieldAt(read.Offset).MayBeAssignedLate()
}

// agrees also holds objects to being the same, or not, as they were.
func (c *Checker) agrees(read Read, now int64) bool {
	if read.Kind != classfile.Reference || read.Value == 0 || now == 0 {
		return now == read.Value
	}
	ref, known := object.Ref(now), &c.refs[read.Value-1]
	if *known == 0 && ref.ClassID() == c.Objects[read.Value-1].Class && !slices.Contains(c.refs, ref) {
		*known = ref
	}
	return *known == ref
}

// Root gives an object a root slot, straight after a Check that passed.
func (c *Checker) Root(o Object) object.Handle {
	constant := &c.Objects[o-1]
	if constant.Root == 0 {
		constant.Root, constant.Owned = vm.Heap.NewGlobal(c.refs[o-1]), true
	}
	return constant.Root
}

// Addr returns where a place is, given the object that is its Base.
func (p Place) Addr(base object.Ref) mem.Addr {
	if p.Source == Mirror {
		return p.Class.Get().Mirror.Addr()
	}
	return base.Addr() + mem.Addr(p.Offset)
}

// Load returns what the place holds now. A reference comes as its object.Ref.
func (r Read) Load(base object.Ref) int64 {
	switch r.Kind {
	case classfile.Reference, ClassIDKind, MethodIDKind:
		return int64(*mem.At[uint32](r.Addr(base)))
	}
	return int64(vm.LoadPrimitive(r.Kind, r.Addr(base)))
}
