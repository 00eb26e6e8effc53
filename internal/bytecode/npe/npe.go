// Package npe words the message of a NullPointerException that an instruction raised (JEP 358).
// Programs and their tests compare these messages, so the wording is exactly HotSpot's.
package npe

import (
	"cmp"
	"strconv"
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// maxDetail is how many steps of an access path are spelt out.
const maxDetail = 5

// Message explains, in modified UTF-8, a null reference met by the instruction at bci. It is "" if
// that instruction cannot meet one, as when the program constructed the exception itself.
func Message(m *classfile.Method, bci int) string {
	d := describer{m, m.Code(), &m.Class().Pool}
	if bci < 0 || bci >= len(d.code.Bytes) {
		return ""
	}
	in := bytecode.Decode(d.code.Bytes, bci)
	action := d.action(in)
	if action == "" {
		return ""
	}
	// The reference is always the instruction's deepest operand.
	pops, _ := in.Effect(d.pool)
	stack := originsAt(m, bci)
	if len(stack) < pops {
		return action
	}
	null := stack[len(stack)-pops]
	switch path := d.path(null, maxDetail); {
	case path == "":
		return action
	case null.Op.Has(bytecode.Invokes):
		return action + ` because the return value of "` + path + `" is null`
	default:
		return action + ` because "` + path + `" is null`
	}
}

type describer struct {
	method *classfile.Method
	code   classfile.Code
	pool   *classfile.Pool
}

func (d *describer) action(in bytecode.Instruction) string {
	switch in.Op {
	case bytecode.Iaload, bytecode.Laload, bytecode.Faload, bytecode.Daload,
		bytecode.Aaload, bytecode.Baload, bytecode.Caload, bytecode.Saload:
		return "Cannot load from " + elementName(in.Op.Kind()) + " array"
	case bytecode.Iastore, bytecode.Lastore, bytecode.Fastore, bytecode.Dastore,
		bytecode.Aastore, bytecode.Bastore, bytecode.Castore, bytecode.Sastore:
		return "Cannot store to " + elementName(in.Op.Kind()) + " array"
	case bytecode.Arraylength:
		return "Cannot read the array length"
	case bytecode.Athrow:
		return "Cannot throw exception"
	case bytecode.Monitorenter:
		return "Cannot enter synchronized block"
	case bytecode.Monitorexit:
		return "Cannot exit synchronized block"
	case bytecode.Getfield:
		return `Cannot read field "` + d.pool.MemberRef(in.Index).Name + `"`
	case bytecode.Putfield:
		return `Cannot assign field "` + d.pool.MemberRef(in.Index).Name + `"`
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokeinterface:
		if ref := d.pool.MemberRef(in.Index); ref.Name != classfile.ConstructorName {
			return `Cannot invoke "` + methodName(ref) + `"`
		}
	}
	return ""
}

// path spells the expression that made a value, or gives "" if it cannot.
func (d *describer) path(o *origin, detail int) string {
	if o == nil || detail == 0 {
		return ""
	}
	switch o.Op {
	case bytecode.Iload, bytecode.Aload:
		return d.localName(o)
	case bytecode.AconstNull:
		return "null"
	case bytecode.IconstM1, bytecode.Iconst0, bytecode.Iconst1, bytecode.Iconst2, bytecode.Iconst3,
		bytecode.Iconst4, bytecode.Iconst5, bytecode.Bipush, bytecode.Sipush:
		return strconv.Itoa(o.Value)
	case bytecode.Iaload, bytecode.Aaload:
		return cmp.Or(d.path(o.operands[0], detail-1), "<array>") + "[" + cmp.Or(d.path(o.operands[1], detail), "...") + "]"
	case bytecode.Getstatic:
		ref := d.pool.MemberRef(o.Index)
		return className(ref.Class) + "." + ref.Name
	case bytecode.Getfield:
		name := d.pool.MemberRef(o.Index).Name
		if holder := d.path(o.operands[0], detail-1); holder != "" {
			return holder + "." + name
		}
		return name
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface:
		return methodName(d.pool.MemberRef(o.Index))
	}
	return ""
}

func (d *describer) localName(load *origin) string {
	for v := range d.code.LocalVariables() {
		if v.Slot == load.Index && v.Start <= load.BCI && load.BCI <= v.Start+v.Length {
			return v.Name
		}
	}
	if !load.reassigned {
		slot, position := 0, 1
		if !d.method.Flags.IsStatic() {
			if load.Index == 0 {
				return "this"
			}
			slot++
		}
		for kind := range classfile.ArgKinds(d.method.Descriptor) {
			if slot += kind.Slots(); load.Index < slot {
				return "<parameter" + strconv.Itoa(position) + ">"
			}
			position++
		}
	}
	return "<local" + strconv.Itoa(load.Index) + ">"
}

func elementName(kind classfile.Kind) string {
	switch kind {
	case classfile.Byte:
		return "byte/boolean"
	case classfile.Reference:
		return "object"
	}
	return kind.String()
}

func className(name string) string {
	if name == classfile.ObjectName || name == "java/lang/String" {
		return strings.TrimPrefix(name, "java/lang/")
	}
	return classfile.ExternalName(name)
}

// methodName shortens parameter types by prefix, so StringBuilder loses its package there too.
func methodName(ref classfile.MemberRef) string {
	args := ", " + classfile.SourceArgs(ref.Descriptor)
	args = strings.ReplaceAll(args, ", java.lang.Object", ", Object")
	args = strings.ReplaceAll(args, ", java.lang.String", ", String")
	return className(ref.Class) + "." + ref.Name + "(" + args[2:] + ")"
}
