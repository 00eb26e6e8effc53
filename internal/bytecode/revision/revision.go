// Package revision compares two class files of one class, as an agent that replaces one by the other needs.
package revision

import (
	"bytes"
	"slices"
	"strconv"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// Obstacle says why a loaded class cannot take the code of another file, in HotSpot's words, or else returns "".
func Obstacle(loaded, next *classfile.Class) string {
	sameField := func(a, b classfile.Field) bool {
		return a.Name == b.Name && a.Descriptor == b.Descriptor && a.Flags == b.Flags
	}
	switch {
	case loaded.SuperName != next.SuperName || !slices.Equal(loaded.Interfaces, next.Interfaces):
		return "attempted to change superclass or interfaces"
	case loaded.Flags != next.Flags:
		return "attempted to change the class modifiers"
	case !slices.Equal(relations(loaded), relations(next)):
		return "attempted to change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute"
	case !slices.EqualFunc(loaded.Fields, next.Fields, sameField):
		return "attempted to change the schema (add/remove fields)"
	}
	for i := range next.Methods {
		m := &next.Methods[i]
		if old := loaded.Method(m.Name, m.Descriptor); old == nil {
			return "attempted to add a method"
		} else if old.Flags != m.Flags {
			return "attempted to change method modifiers"
		}
	}
	if len(next.Methods) < len(loaded.Methods) {
		return "attempted to delete a method"
	}
	return ""
}

// relations lists, in a fixed order, what the attributes that may not change say.
func relations(c *classfile.Class) []string {
	facts := []string{"host " + c.Pool.ClassName(c.NestHost())}
	for _, member := range c.NestMembers() {
		facts = append(facts, "member "+c.Pool.ClassName(member))
	}
	for _, subclass := range c.PermittedSubclasses() {
		facts = append(facts, "permits "+c.Pool.ClassName(subclass))
	}
	for i, component := range c.RecordComponents() {
		facts = append(facts, strconv.Itoa(i)+" "+component.Name+" "+component.Descriptor+" "+component.Signature())
	}
	slices.Sort(facts)
	return facts
}

// SameBody reports whether two methods that have code differ at most in the numbering of their constant pools.
func SameBody(a, b *classfile.Method) bool {
	x, y, files := a.Code(), b.Code(), filePair{a.Class(), b.Class(), map[[2]int]bool{}}
	sameHandler := func(g, h classfile.Handler) bool {
		return g.Start == h.Start && g.End == h.End && g.Target == h.Target && files.sameEntry(g.CatchType, h.CatchType)
	}
	if len(x.Bytes) != len(y.Bytes) || !slices.EqualFunc(x.Handlers(), y.Handlers(), sameHandler) {
		return false
	}
	for in := range bytecode.All(x.Bytes) {
		other := bytecode.Decode(y.Bytes, in.BCI)
		if in.Op != other.Op || in.Length != other.Length || x.Line(in.BCI) != y.Line(in.BCI) {
			return false
		}
		if in.Op.Has(bytecode.Links) {
			if in.Value != other.Value || !files.sameEntry(in.Index, other.Index) {
				return false
			}
		} else if !bytes.Equal(x.Bytes[in.BCI:in.Next()], y.Bytes[in.BCI:in.Next()]) {
			return false
		}
	}
	return true
}

type filePair struct {
	a, b *classfile.Class
	// met holds the dynamic entries that have been compared, or are being so: one may be among its own arguments.
	met map[[2]int]bool
}

func (f filePair) sameEntry(i, j int) bool {
	p, q := &f.a.Pool, &f.b.Pool
	if i == 0 || j == 0 {
		return i == j
	}
	if p.Tag(i) != q.Tag(j) {
		return false
	}
	switch p.Tag(i) {
	case classfile.TagClass:
		return p.ClassName(i) == q.ClassName(j)
	case classfile.TagString:
		return p.String(i) == q.String(j)
	case classfile.TagMethodType:
		return p.MethodType(i) == q.MethodType(j)
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		r, s := p.MemberRef(i), q.MemberRef(j)
		return r.Class == s.Class && r.Name == s.Name && r.Descriptor == s.Descriptor
	case classfile.TagMethodHandle:
		kind, member := p.MethodHandle(i)
		otherKind, otherMember := q.MethodHandle(j)
		return kind == otherKind && f.sameEntry(member, otherMember)
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		return f.sameDynamic(i, j)
	}
	return p.Bits(i) == q.Bits(j)
}

func (f filePair) sameDynamic(i, j int) bool {
	if f.met[[2]int{i, j}] {
		return true
	}
	f.met[[2]int{i, j}] = true
	r, s := f.a.Pool.DynamicRef(i), f.b.Pool.DynamicRef(j)
	g, h := f.a.BootstrapMethod(r.Bootstrap), f.b.BootstrapMethod(s.Bootstrap)
	return r.Name == s.Name && r.Descriptor == s.Descriptor && f.sameEntry(g.Handle, h.Handle) && slices.EqualFunc(g.Arguments, h.Arguments, f.sameEntry)
}
