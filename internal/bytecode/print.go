package bytecode

import (
	"fmt"
	"strconv"
	"strings"

	"dewar/internal/classfile"
)

// Sprint spells the instruction at bci, as in "getfield a/B.size:I".
func Sprint(pool *classfile.Pool, code []byte, bci int) string {
	in := Decode(code, bci)
	info := Op(code[bci]).Info()
	if info.Format == FormatPrefix {
		info = in.Op.Info()
	}
	switch info.Format {
	case FormatLocal:
		return fmt.Sprint(info.Name, " ", in.Index)
	case FormatLocalValue:
		return fmt.Sprint(info.Name, " ", in.Index, in.Value)
	case FormatByteValue, FormatShortValue:
		return fmt.Sprint(info.Name, " ", in.Value)
	case FormatArrayType:
		return info.Name + " " + ArrayKind(in.Value).String()
	case FormatPoolByte, FormatPool, FormatPoolCount:
		return info.Name + " " + constantText(pool, in.Index)
	case FormatPoolDimensions:
		return fmt.Sprint(info.Name, " ", constantText(pool, in.Index), " ", in.Value)
	case FormatOffset, FormatWideOffset:
		return fmt.Sprint(info.Name, " ", in.Target)
	case FormatTable, FormatLookup:
		return info.Name + " " + switchText(DecodeSwitch(code, bci))
	}
	return info.Name
}

// Disassemble lists a method's instructions and exception table.
func Disassemble(m *classfile.Method) string {
	var text []byte
	pool, code := &m.Class().Pool, m.Code()
	for in := range All(code.Bytes) {
		text = fmt.Appendf(text, "%4d: %s\n", in.BCI, Sprint(pool, code.Bytes, in.BCI))
	}
	for _, h := range code.Handlers() {
		caught := "any"
		if h.CatchType != 0 {
			caught = pool.ClassName(h.CatchType)
		}
		text = fmt.Appendf(text, "catch %s in [%d, %d) at %d\n", caught, h.Start, h.End, h.Target)
	}
	return string(text)
}

func switchText(s Switch) string {
	cases := make([]string, 0, s.Cases+1)
	for i := range s.Cases {
		key, target := s.Case(i)
		cases = append(cases, fmt.Sprint(key, ": ", target))
	}
	return "{" + strings.Join(append(cases, fmt.Sprint("default: ", s.Default)), ", ") + "}"
}

func constantText(pool *classfile.Pool, i int) string {
	switch pool.Tag(i) {
	case classfile.TagInteger:
		return fmt.Sprint(pool.Int(i))
	case classfile.TagLong:
		return fmt.Sprint(pool.Long(i), "L")
	case classfile.TagFloat:
		return fmt.Sprint(pool.Float(i), "F")
	case classfile.TagDouble:
		return fmt.Sprint(pool.Double(i), "D")
	case classfile.TagString:
		return strconv.Quote(classfile.ToUTF8(pool.String(i)))
	case classfile.TagClass:
		return pool.ClassName(i)
	case classfile.TagMethodType:
		return pool.MethodType(i)
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		ref := pool.MemberRef(i)
		return ref.Class + "." + ref.Name + ":" + ref.Descriptor
	case classfile.TagMethodHandle:
		kind, member := pool.MethodHandle(i)
		return fmt.Sprint("handle ", kind, " ", constantText(pool, member))
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		ref := pool.DynamicRef(i)
		return fmt.Sprint("bootstrap ", ref.Bootstrap, " ", ref.Name, ":", ref.Descriptor)
	}
	return fmt.Sprint("#", i)
}
