package randomjava

import (
	"strconv"
	"strings"

	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
)

// listBytecode gives each instruction a line, and each local its slot.
func listBytecode(text string) string {
	var out strings.Builder
	slots, free := map[string]int{}, 0
	for statement := range strings.SplitSeq(text, ",") {
		words := strings.Fields(statement)
		for ; len(words) > 0 && strings.HasSuffix(words[0], ":"); words = words[1:] {
			out.WriteString(words[0] + "\n")
		}
		if len(words) == 0 {
			continue
		}
		switch count, _ := strconv.Atoi(words[len(words)-1]); words[0] {
		case ".local", ".skip":
			slots[words[1]], free = free, free+count
		case ".free":
			free = slots[words[1]]
		case ".method":
			out.WriteString(strings.Join(words, " ") + "\n")
			free = 0
		default:
			if usesLocal(words) {
				words[1] = strconv.Itoa(slots[words[1]])
			}
			out.WriteString("    " + strings.Join(words, " ") + "\n")
		}
	}
	return out.String()
}

func usesLocal(words []string) bool {
	return len(words) > 1 && (words[0][1:] == "load" || words[0][1:] == "store" || words[0] == "iinc" || words[0] == "ret")
}

// assemble makes a class of version 49, which needs no stack maps and may have subroutines.
func assemble(class, listing string) []byte {
	const maxStack = 64
	flags := map[string]classfile.Flags{"static": classfile.AccStatic, "synchronized": classfile.AccStatic | classfile.AccSynchronized}
	b := classtest.New(classfile.Java5)
	b.Name, b.Super = class, "Driver"
	b.Method(classfile.AccPublic, "<init>", "()V", b.Code(1, 1, "aload_0 | invokespecial Driver <init> ()V | return"))
	for _, method := range strings.Split(listing, ".method ")[1:] {
		heading, code, _ := strings.Cut(method, "\n")
		words := strings.Fields(heading)
		locals := 1 + classfile.ArgSlots(words[2])
		for line := range strings.Lines(code) {
			if instruction := strings.Fields(line); usesLocal(instruction) {
				slot, _ := strconv.Atoi(instruction[1])
				locals = max(locals, slot+2)
			}
		}
		b.Method(flags[words[0]], words[1], words[2], b.Code(maxStack, locals, code))
	}
	return b.Bytes()
}
