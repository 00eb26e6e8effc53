package vm

import (
	"sync"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// linkInstruction answers a Link request.
func (t *Thread) linkInstruction(m *Method, bci int) {
	in, place := bytecode.Decode(m.Code().Bytes, bci), m.Meta.LinkAt(bci)
	var link meta.Link
	var guard *Class
	switch c := m.Edition(); in.Op {
	case bytecode.Getfield, bytecode.Putfield, bytecode.Getstatic, bytecode.Putstatic:
		f := t.ResolveField(c, in.Index)
		t.throwIfError(fieldUseProblem(m, in.Op, f))
		link, guard = fieldLink(f)
	case bytecode.Invokedynamic:
		t.linkCallSite(CallSite{m, bci}, in.Index)
		return
	case bytecode.Invokevirtual, bytecode.Invokeinterface, bytecode.Invokespecial, bytecode.Invokestatic:
		link, guard = t.linkCall(c, in)
	case bytecode.Ldc, bytecode.Ldc2W:
		link = t.linkConstant(c, in.Index)
	case bytecode.New:
		if guard = t.ResolveClass(c, in.Index); guard.Meta.Flags&meta.Abstract != 0 {
			t.Throw("java/lang/InstantiationError", guard.String())
		}
		link.Target = uint32(guard.ID())
	case bytecode.Anewarray:
		link.Target = uint32(t.ArrayOf(t.ResolveClass(c, in.Index)).ID())
	default:
		link.Target = uint32(t.ResolveClass(c, in.Index).ID())
	}
	if guard != nil {
		t.Initialise(guard)
	}
	place.Publish(guarded(link, guard))
}

func guarded(link meta.Link, guard *Class) meta.Link {
	if link.State = meta.Ready; guard != nil && !guard.IsInitialised() {
		link.State, link.Guard = meta.Guarded, guard.ID()
	}
	return link
}

// fieldLink also returns the class that an access initialises.
func fieldLink(f *Field) (meta.Link, *Class) {
	link := meta.Link{Target: f.Offset, Kind: uint8(f.Kind())}
	if f.Flags.IsVolatile() {
		link.Mode = meta.Volatile
	}
	if f.Flags.IsStatic() {
		return link, f.Class
	}
	return link, nil
}

// fieldUseProblem returns the error of an instruction in m that may not use a field as it does, or nil.
func fieldUseProblem(m *Method, op bytecode.Op, f *Field) error {
	wanted, initialiser := "non-static", classfile.ConstructorName
	wantsStatic := op == bytecode.Getstatic || op == bytecode.Putstatic
	if wantsStatic {
		wanted, initialiser = "static", classfile.InitializerName
	}
	switch {
	case f.Flags.IsStatic() != wantsStatic:
		return javaError(IncompatibleClassChangeError, "Expected %s field %s", wanted, f)
	case !f.Flags.IsFinal() || op == bytecode.Getfield || op == bytecode.Getstatic:
	case f.Class != m.Class:
		return javaError(IllegalAccessError, "Update to %s final field %s attempted from a different class (%s) than the field's declaring class", wanted, f, m.Class)
	case m.Name != initialiser && m.Class.File.Major >= classfile.Java9:
		return javaError(IllegalAccessError, "Update to %s final field %s attempted from a different method (%s) than the initializer method %s ", wanted, f, m.Name, initialiser)
	}
	return nil
}

func (t *Thread) linkCall(c *Class, in bytecode.Instruction) (meta.Link, *Class) {
	entry := t.resolveMethodEntry(c, in.Index)
	m := entry.method
	t.CheckStatic(m, in.Op == bytecode.Invokestatic)
	if in.Op == bytecode.Invokespecial {
		m = t.SelectSpecial(c, entry.class, m)
	}
	if entry.adapter != nil {
		return polymorphicLink(c, in.Index, entry), nil
	}
	return callLink(c, in.Op, entry.class, m)
}

func polymorphicLink(c *Class, index int, entry *constant) meta.Link {
	link := adapterLink(c.File.Pool.Descriptor(index), entry.adapter, entry.value)
	link.Mode = meta.CallDirect
	link.ArgSlots++
	return link
}

// callLink also returns the class that the call initialises.
func callLink(caller *Class, op bytecode.Op, named *Class, m *Method) (meta.Link, *Class) {
	link := meta.Link{Mode: meta.CallDirect, Target: uint32(m.ID()), Kind: m.Meta.Result, ArgSlots: uint8(m.Meta.ArgSlots)}
	switch op {
	case bytecode.Invokestatic:
		link.Mode = meta.CallStatic
		return link, m.Class
	case bytecode.Invokevirtual, bytecode.Invokeinterface:
		link.Mode, link.Target, link.Extra = m.Dispatch()
	}
	// The verifier lets any object pass for an interface.
	switch {
	case link.Mode == meta.CallInterface && named.IsInterface():
		link.Target, link.Extra = methodIDBytes*uint32(named.tableIndex(m)), uint32(named.ID())
	case op == bytecode.Invokeinterface: // of one of Object's methods
		link.Guard = named.ID()
	case op == bytecode.Invokespecial && caller.IsInterface() && !m.IsConstructor():
		link.Guard = caller.ID()
	}
	return link, nil
}

func adapterLink(descriptor string, adapter *Method, appendixRoot object.Handle) meta.Link {
	return meta.Link{
		State: meta.Ready, Mode: meta.CallStatic, Target: uint32(adapter.ID()), Extra: uint32(appendixRoot),
		Kind: uint8(classfile.ReturnKind(descriptor)), ArgSlots: uint8(classfile.ArgSlots(descriptor)),
	}
}

// callSites settles races to link an invokedynamic instruction, and remembers those that failed.
var callSites struct {
	sync.Mutex
	failures map[*meta.Link]linkFailure
}

type linkFailure struct {
	caller    *Class
	exception object.Handle
}

func (t *Thread) linkCallSite(site CallSite, index int) {
	c, place := site.Method.Edition(), site.Method.Meta.LinkAt(site.BCI)
	callSites.Lock()
	earlier := callSites.failures[place].exception
	callSites.Unlock()
	if earlier != 0 {
		t.repeatFailure(earlier)
	}

	var adapter *Method
	var appendix object.Handle
	exception := t.Try(func() { adapter, appendix = extensions.Dynamic.CallSite(t, site, index) })
	if exception != 0 && !linkageError.Get(t).IsInstance(exception) {
		t.Rethrow(exception)
	}

	callSites.Lock()
	defer callSites.Unlock()
	switch {
	case place.State == meta.Ready:
	case callSites.failures[place].exception != 0:
		t.Rethrow(callSites.failures[place].exception)
	case exception != 0:
		callSites.failures[place] = linkFailure{c, c.cohort.NewRoot(exception)}
		t.Rethrow(exception)
	default:
		c.need(adapter.Class)
		place.Publish(adapterLink(c.File.Pool.Descriptor(index), adapter, c.cohort.NewRoot(appendix)))
	}
}

// nullRoot is a root slot that stays null.
var nullRoot object.Slot

func (t *Thread) linkConstant(c *Class, index int) meta.Link {
	kind := c.File.Pool.ConstantKind(index)
	switch {
	case kind == classfile.Reference:
		root := t.ResolveConstant(c, index)
		if root == 0 {
			root = object.Handle(nullRoot)
		}
		return meta.Link{Kind: uint8(kind), Target: uint32(root)}
	case c.File.Pool.Tag(index) == classfile.TagDynamic:
		value, _ := t.Unbox(t.ResolveConstant(c, index))
		return numberLink(kind, uint64(value))
	}
	return numberLink(kind, c.File.Pool.Bits(index))
}

func numberLink(kind classfile.Kind, bits uint64) meta.Link {
	return meta.Link{Kind: uint8(kind.OnStack()), Target: uint32(bits), Extra: uint32(bits >> 32)}
}
