package classtest

import (
	"slices"
	"strconv"
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
)

// Code assembles a Code attribute. Statements are separated by " | " or newlines:
//
//	loop:                                  a label
//	iinc 1 -1 | ifne loop                  instructions; wide is added where needed
//	ldc 7 | ldc text | ldc2_w 7 | new a/B  constants
//	getfield a/B name I                    member references
//	tableswitch default 3 a 4 b            either kind of switch
//	.catch start end handler [a/B]         an exception table entry
//	.frame I a/B ^label / null             a stack map for this place: locals / stack
//	.bytes 202 0                           raw bytes
//
// Stack map types are top, I, F, D, J, null, uninit (for this), ^label (of a new) and class names.
func (b *Builder) Code(maxStack, maxLocals int, source string, attributes ...[]byte) []byte {
	labels := map[string]int{}
	var a assembler
	for range 2 { // the first pass finds the labels
		a = assembler{Builder: b, labels: labels, lastFrame: -1}
		for statement := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == '|' || r == '\n' }) {
			a.statement(strings.Fields(statement))
		}
	}
	if len(a.frames) > 0 {
		attributes = append(attributes, b.Attribute("StackMapTable", classwriter.Table(a.frames)))
	}
	return b.Attribute("Code", slices.Concat(U2(maxStack, maxLocals), classwriter.U4(len(a.code)), a.code, classwriter.Table(a.handlers), classwriter.Table(attributes)))
}

type assembler struct {
	*Builder
	labels           map[string]int
	code             []byte
	handlers, frames [][]byte
	lastFrame        int
}

func number(word string) int { return must(strconv.Atoi(word)) }

func (a *assembler) statement(words []string) {
	if len(words) == 0 {
		return
	}
	switch head, args := words[0], words[1:]; {
	case strings.HasSuffix(head, ":"):
		a.labels[strings.TrimSuffix(head, ":")] = len(a.code)
		a.statement(args)
	case head == ".bytes":
		for _, word := range args {
			a.code = append(a.code, byte(number(word)))
		}
	case head == ".catch":
		caught := 0
		if len(args) > 3 {
			caught = a.Class(args[3])
		}
		a.handlers = append(a.handlers, U2(a.labels[args[0]], a.labels[args[1]], a.labels[args[2]], caught))
	case head == ".frame":
		const fullFrame = 255
		locals, stack := args, []string(nil)
		if i := slices.Index(args, "/"); i >= 0 {
			locals, stack = args[:i], args[i+1:]
		}
		a.frames = append(a.frames, slices.Concat([]byte{fullFrame}, U2(len(a.code)-a.lastFrame-1), a.types(locals), a.types(stack)))
		a.lastFrame = len(a.code)
	default:
		a.code = append(a.code, a.instruction(opNamed(head), args)...)
	}
}

func (a *assembler) types(words []string) []byte {
	const itemObject, itemUninitialized = 7, 8
	var items [][]byte
	for _, word := range words {
		if tag := slices.Index([]string{"top", "I", "F", "D", "J", "null", "uninit"}, word); tag >= 0 {
			items = append(items, []byte{byte(tag)})
		} else if label, ok := strings.CutPrefix(word, "^"); ok {
			items = append(items, append([]byte{itemUninitialized}, U2(a.labels[label])...))
		} else {
			items = append(items, append([]byte{itemObject}, U2(a.Class(word))...))
		}
	}
	return classwriter.Table(items)
}

func opNamed(name string) bytecode.Op {
	for op := range bytecode.Op(bytecode.OpCount) {
		if op.String() == name {
			return op
		}
	}
	panic("classtest: no instruction " + name)
}

func (a *assembler) instruction(op bytecode.Op, args []string) []byte {
	var operands []byte
	switch op.Info().Format {
	case bytecode.FormatLocal, bytecode.FormatLocalValue, bytecode.FormatByteValue, bytecode.FormatArrayType:
		wide := []byte{byte(bytecode.Wide), byte(op)}
		needsWide := false
		for _, word := range args {
			n := number(word)
			operands, wide = append(operands, byte(n)), append(wide, U2(n)...)
			needsWide = needsWide || n != int(int8(n))
		}
		if needsWide {
			return wide
		}
	case bytecode.FormatShortValue:
		operands = U2(number(args[0]))
	case bytecode.FormatPoolByte:
		operands = []byte{byte(a.constant(op, args))}
	case bytecode.FormatPool:
		operands = U2(a.constant(op, args))
	case bytecode.FormatPoolCount:
		operands = append(U2(a.constant(op, args)), byte(1+classfile.ArgSlots(args[2])), 0)
	case bytecode.FormatPoolDimensions:
		operands = append(U2(a.Class(args[0])), byte(number(args[1])))
	case bytecode.FormatOffset:
		operands = U2(a.offset(args[0]))
	case bytecode.FormatWideOffset:
		operands = classwriter.U4(a.offset(args[0]))
	case bytecode.FormatTable, bytecode.FormatLookup:
		operands = a.switchOperands(op, args[0], args[1:])
	}
	return append([]byte{byte(op)}, operands...)
}

func (a *assembler) offset(label string) int { return a.labels[label] - len(a.code) }

func (a *assembler) constant(op bytecode.Op, args []string) int {
	n, err := strconv.Atoi(args[0])
	switch {
	case op == bytecode.Invokeinterface:
		return a.Ref(classfile.TagInterfaceMethodref, args[0], args[1], args[2])
	case op.Has(bytecode.Invokes):
		return a.Ref(classfile.TagMethodref, args[0], args[1], args[2])
	case len(args) == 3:
		return a.Ref(classfile.TagFieldref, args[0], args[1], args[2])
	case op == bytecode.Ldc2W:
		return a.Entry(classfile.TagLong, append(classwriter.U4(n>>32), classwriter.U4(n)...))
	case op.Info().Normal != bytecode.Ldc:
		return a.Class(args[0])
	case err == nil:
		return a.Entry(classfile.TagInteger, classwriter.U4(n))
	}
	return a.Entry(classfile.TagString, U2(a.UTF8(args[0])))
}

func (a *assembler) switchOperands(op bytecode.Op, defaultLabel string, cases []string) []byte {
	operands := append(make([]byte, 3-len(a.code)%4), classwriter.U4(a.offset(defaultLabel))...)
	if op == bytecode.Tableswitch {
		operands = slices.Concat(operands, classwriter.U4(number(cases[0])), classwriter.U4(number(cases[len(cases)-2])))
	} else {
		operands = append(operands, classwriter.U4(len(cases)/2)...)
	}
	for pair := range slices.Chunk(cases, 2) {
		if op == bytecode.Lookupswitch {
			operands = append(operands, classwriter.U4(number(pair[0]))...)
		}
		operands = append(operands, classwriter.U4(a.offset(pair[1]))...)
	}
	return operands
}
