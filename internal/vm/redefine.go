package vm

// An agent may give a loaded class a new class file with the same members. The class and its methods stay as they are,
// so tables, links and method handles need no repair, and frames finish the code that they began. Each method whose
// body differs gets a successor, to which its entry then leads. A successor is a Method of the same Class, but its
// bytecode uses the constant pool of an edition: a Class that holds little more than the new file.

import (
	"sync/atomic"
	"time"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/bytecode/revision"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/gc"
	"dewar/internal/meta"
	"dewar/internal/verify"
	"dewar/internal/vm/ids"
	"dewar/internal/warm/contentkey"
)

// history is what agents have done to a class.
type history struct {
	successors ids.Table[Method]
	// base is the class file before retransformation.
	base atomic.Pointer[[]byte]
}

// Redefinitions counts the times that methods have been given successors.
var Redefinitions atomic.Uint32

func (c *Class) ownHistory() *history {
	c.history.CompareAndSwap(nil, new(history))
	return c.history.Load()
}

// Edition returns the holder of the constant pool that the method's bytecode uses.
func (m *Method) Edition() *Class {
	if m.edition != nil {
		return m.edition
	}
	return m.Class
}

// self is the class that c is an edition of, or c.
func (c *Class) self() *Class {
	if c.editionOf != nil {
		return c.editionOf
	}
	return c
}

// IsSuccessor reports whether an agent's redefinition made the method. Only frames and compilers see such a one.
func (m *Method) IsSuccessor() bool { return m.edition != nil }

// IsSuperseded reports whether the method's calls go to a successor.
func (m *Method) IsSuperseded() bool { return m.successor.Load() != nil }

// declared returns the member of Class.Methods that m is, or is a successor of.
func (m *Method) declared() *Method {
	if m.IsSuccessor() {
		return m.Class.DeclaredMethod(m.Name, m.Descriptor)
	}
	return m
}

func (m *Method) latest() *Method {
	for m.IsSuperseded() {
		m = m.successor.Load()
	}
	return m
}

// IsModifiable reports whether Redefine accepts the class. The runtime knows the frames of Continuation's methods.
func (c *Class) IsModifiable() bool {
	return c.File != nil && !c.IsHidden() && (c.Loader != BootLoader || c.Name != continuationClassName)
}

// Redefinition asks that a modifiable class have a new file. Without Bytes, it asks for retransformation.
type Redefinition struct {
	Class *Class
	Bytes []byte
}

// Redefine shows the files to the transformers and changes all the classes at once, or throws and changes none.
func (t *Thread) Redefine(requests []Redefinition) {
	var successors []*Method
	bases := make([][]byte, len(requests))
	for i, request := range requests {
		c := request.Class
		t.Link(c)
		d := Definition{Loader: c.Loader, Name: c.Name, Bytes: request.Bytes, ProtectionDomain: t.DomainOf(c), Redefined: c}
		if d.Retransformed = d.Bytes == nil; d.Retransformed {
			d.Bytes = c.baseFile()
		}
		bases[i] = d.Bytes
		if t.transform(&d); d.Base != nil {
			bases[i] = d.Base
		}
		successors = append(successors, t.newEdition(&d).newSuccessors()...)
	}
	if len(successors) > 0 {
		t.supersede(successors)
	}
	for i, request := range requests {
		request.Class.ownHistory().base.Store(&bases[i])
	}
}

func (c *Class) baseFile() []byte {
	if base := c.ownHistory().base.Load(); base != nil {
		return *base
	}
	return c.File.Bytes
}

func (t *Thread) newEdition(d *Definition) *Class {
	c := d.Redefined
	d.known.Content = contentkey.Of(d.Bytes, false)
	file := t.parse(d)
	obstacle := revision.Obstacle(c.File, file)
	if obstacle == "" && c == ObjectClass && !revision.SameBody(c.File.Method(classfile.ConstructorName, "()V"), file.Method(classfile.ConstructorName, "()V")) {
		obstacle = "attempted to change the constructor of Object, whose work the VM does"
	}
	if obstacle != "" {
		t.Throw("java/lang/UnsupportedOperationException", "class redefinition failed: "+obstacle)
	}
	t.throwIfError(verify.Class(file, verifierView{t, c}))
	return &Class{
		editionOf: c, File: file, pool: ids.NewSlots[constant](file.Pool.Len()),
		Meta: c.Meta, Name: c.Name, Flags: c.Flags, Kind: c.Kind, Loader: c.Loader, Package: c.Package, Super: c.Super, cohort: c.cohort,
	}
}

// newSuccessors makes a method for each body of an edition that differs from the one in use.
func (c *Class) newSuccessors() (successors []*Method) {
	class := c.editionOf
	for i := range c.File.Methods {
		file := &c.File.Methods[i]
		if declared := class.DeclaredMethod(file.Name, file.Descriptor); file.HasCode() && !revision.SameBody(declared.latest().Method, file) {
			m := &Method{Method: file, Class: class, edition: c, Meta: &class.newMetaMethods(1)[0], virtualIndex: -1}
			m.describe(m.Meta, class.ownHistory().successors.Add(m)|successorIndex)
			successors = append(successors, m)
		}
	}
	return successors
}

// supersede puts successors into use. A suspended virtual thread's frames cannot leave C1's code, and only a full
// collection tells whether there are still such frames.
func (t *Thread) supersede(successors []*Method) {
	replaced, detours := map[meta.MethodID]bool{}, make([]*code.Installed, len(successors))
	for i, m := range successors {
		for old := m.declared(); old != nil; old = old.successor.Load() {
			old.Prepare()
			replaced[old.ID()] = true
		}
		detours[i] = m.installDetour()
	}
	const attempts, pause = 5, 20 * time.Millisecond
	for range attempts {
		done := false
		t.StopTheWorld("RedefineClasses", func() {
			if done = extensions.Compiler == nil || leaveBaseline(extensions.Compiler.Redefining(replaced)); done {
				Redefinitions.Add(1)
				for i, m := range successors {
					m.takeOver(detours[i])
				}
			}
		})
		if done {
			return
		}
		t.Blocking(func() { time.Sleep(pause) })
		t.Collect(gc.Full, "Class Redefinition")
	}
	t.Throw("java/lang/UnsupportedOperationException", "class redefinition failed: a suspended virtual thread is in code that has inlined a changed method")
}

// installDetour makes the code that passes a call of another method on to m.
func (m *Method) installDetour() *code.Installed {
	var a macro.Assembler
	a.Mov(x.W32, macro.Callee, x.Imm(int32(m.ID())))
	a.JmpIndirect(x.At(macro.Callee, 0))
	detour := a.Install(code.Stub, "redefined "+classfile.ToUTF8(m.Method.String()))
	m.Class.cohort.Own(detour)
	return detour
}

func (m *Method) takeOver(detour *code.Installed) {
	for old := m.declared(); old != m; old = old.successor.Load() {
		old.successor.CompareAndSwap(nil, m)
		code.SetEntry(old.Meta, detour.Start)
	}
}
