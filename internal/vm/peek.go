package vm

import (
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// LinkAhead is PeekLink that also does whatever else a program cannot tell from linking later.
// It returns the class that must be initialised first, if that is what keeps the link Unlinked.
func (t *Thread) LinkAhead(m *Method, bci int) (meta.Link, *Class) {
	if link := m.PeekLink(bci); link.State != meta.Unlinked {
		return link, nil
	}
	in, pool := bytecode.Decode(m.Code().Bytes, bci), &m.Edition().File.Pool
	switch pool.Tag(in.Index) {
	case classfile.TagString:
		if m.Edition().hasString(in.Index) {
			m.Meta.LinkAt(bci).Publish(guarded(t.linkConstant(m.Edition(), in.Index), nil))
		}
	case classfile.TagInvokeDynamic:
		t.linkCallSiteQuietly(CallSite{m, bci}, in.Index)
	case classfile.TagClass:
		if element := m.Edition().ResolvedClass(in.Index); element != nil && in.Op == bytecode.Anewarray {
			t.ArrayOf(element)
		}
	}
	if _, guard, ok := m.linkQuietly(in); ok && guard != nil && !t.InitialiseQuietly(guard) {
		return meta.Link{}, guard
	}
	return m.PeekLink(bci), nil
}

// PeekLink is for compilers: it returns the link of an instruction of a prepared method. If the instruction has not run,
// it links it where that is sure to succeed and needs no Java code. Any goroutine may call it.
func (m *Method) PeekLink(bci int) meta.Link {
	place := m.Meta.LinkAt(bci)
	link := place.Snapshot()
	if link.State == meta.Guarded && ClassByID(link.Guard).IsInitialised() {
		link.State = meta.Ready
		place.Publish(link)
	}
	if link.State != meta.Unlinked {
		return link
	}
	link, guard, ok := m.linkQuietly(bytecode.Decode(m.Code().Bytes, bci))
	if !ok || guard != nil && !guard.IsInitialised() {
		return meta.Link{}
	}
	link.State = meta.Ready
	place.Publish(link)
	return link
}

func (m *Method) linkQuietly(in bytecode.Instruction) (link meta.Link, guard *Class, ok bool) {
	c := m.Edition()
	switch in.Op {
	case bytecode.Getfield, bytecode.Putfield, bytecode.Getstatic, bytecode.Putstatic:
		f := c.PeekField(in.Index)
		if ok = f != nil && fieldUseProblem(m, in.Op, f) == nil; ok {
			link, guard = fieldLink(f)
		}
	case bytecode.Invokevirtual, bytecode.Invokeinterface, bytecode.Invokespecial, bytecode.Invokestatic:
		return c.peekCall(in)
	case bytecode.Ldc, bytecode.Ldc2W:
		return c.peekConstant(in.Index)
	case bytecode.Invokedynamic:
	default:
		named := c.ResolvedClass(in.Index)
		if named != nil && in.Op == bytecode.Anewarray {
			named = named.ExistingArray()
		}
		if in.Op == bytecode.New {
			guard = named
		}
		if ok = named != nil && (guard == nil || guard.Meta.Flags&meta.Abstract == 0); ok {
			link.Target = uint32(named.ID())
		}
	}
	return link, guard, ok
}

func (c *Class) peekCall(in bytecode.Instruction) (link meta.Link, guard *Class, ok bool) {
	callee, entry := c.PeekMethod(in.Index), c.pool.At(in.Index)
	switch {
	case callee == nil || entry == nil || entry.method == nil || callee.Flags.IsStatic() != (in.Op == bytecode.Invokestatic):
		return link, nil, false
	case entry.adapter != nil:
		return polymorphicLink(c, in.Index, entry), nil, in.Op == bytecode.Invokevirtual
	case in.Op == bytecode.Invokespecial:
		var err error
		if callee, err = selectSpecial(c, entry.class, callee); err != nil || !needsNoConstraint(callee.Descriptor, c.Loader, callee.Class.Loader) && callee != entry.method {
			return link, nil, false
		}
	}
	link, guard = callLink(c, in.Op, entry.class, callee)
	return link, guard, true
}

func (c *Class) peekConstant(index int) (link meta.Link, guard *Class, ok bool) {
	switch pool := &c.File.Pool; pool.Tag(index) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return numberLink(pool.ConstantKind(index), pool.Bits(index)), nil, true
	case classfile.TagClass:
		if named := c.ResolvedClass(index); named != nil {
			return meta.Link{Kind: uint8(classfile.Reference), Target: uint32(named.Mirror())}, nil, true
		}
	}
	return link, nil, false
}

// PeekField is ResolveField if that needs no Java code and is sure to succeed, and otherwise nil.
func (c *Class) PeekField(index int) *Field {
	if entry := c.pool.At(index); entry != nil {
		return entry.field
	}
	ref := c.File.Pool.MemberRef(index)
	named := c.ResolvedClass(ref.ClassIndex)
	if f := named.FindField(ref.Name, ref.Descriptor); f != nil && c.surelyMayUse(named, f.Class, &f.Member) {
		c.pool.Settle(index, &constant{class: named, field: f})
		return f
	}
	return nil
}

// PeekMethod is ResolveMethod if that needs no Java code and is sure to succeed, and otherwise nil.
func (c *Class) PeekMethod(index int) *Method {
	if entry := c.pool.At(index); entry != nil {
		return entry.method
	}
	ref := c.File.Pool.MemberRef(index)
	named := c.ResolvedClass(ref.ClassIndex)
	if named == nil || named.IsInterface() != (c.File.Pool.Tag(index) == classfile.TagInterfaceMethodref) {
		return nil
	}
	if m := named.FindMethod(ref.Name, ref.Descriptor); m != nil && c.surelyMayUse(named, m.Class, &m.Member) {
		if !m.IsPolymorphic() {
			c.pool.Settle(index, &constant{class: named, method: m})
		}
		return m
	}
	return nil
}

func (c *Class) surelyMayUse(named, owner *Class, member *classfile.Member) bool {
	var noThread *Thread
	return noThread.mayAccess(c, named, owner, member.Flags) && needsNoConstraint(member.Descriptor, c.Loader, owner.Loader)
}
