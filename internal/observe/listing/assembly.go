package listing

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/observe/printable"
	"dewar/internal/vm"
)

// Instruction is one line of assembly, in Intel's syntax.
type Instruction struct {
	Offset, End uint32
	Text        string
	// Note names the class or the method in an operand, or the guess that fails here.
	Note string
	// Origin is innermost first. It is empty if it is unknown, or the same as the last instruction's.
	Origin []vm.Position
}

// Instructions disassembles the code.
func (c *Code) Instructions(yield func(Instruction) bool) {
	symbols, sites := map[uint32]string{}, c.sites
	for _, s := range c.symbols {
		if s.method != nil {
			symbols[s.offset] = MethodName(s.method)
		} else {
			symbols[s.offset] = "class " + ClassName(s.class)
		}
	}
	var last []vm.Position
	for offset := uint32(0); int(offset) < len(c.Bytes); {
		in := c.decode(offset)
		origin := c.AppendOrigin(nil, offset)
		for ; offset < in.End; offset++ {
			in.Note = cmp.Or(symbols[offset], in.Note)
		}
		for ; len(sites) > 0 && sites[0].PC <= in.End; sites = sites[1:] {
			if origin = c.AppendSite(nil, &sites[0]); sites[0].Kind == code.NullFault {
				in.Note = "implicit null check"
			} else if sites[0].Reason != code.NoTrap {
				in.Note = "trap: " + sites[0].Reason.String()
			}
		}
		if !slices.Equal(origin, last) {
			in.Origin, last = origin, origin
		}
		if !yield(in) {
			return
		}
	}
}

func (c *Code) decode(offset uint32) Instruction {
	in, err := x86asm.Decode(c.Bytes[offset:], 64)
	if err != nil || in.Op == 0 {
		return Instruction{Offset: offset, End: offset + 1, Text: fmt.Sprintf(".byte %#x", c.Bytes[offset])}
	}
	decoded := Instruction{Offset: offset, End: offset + uint32(in.Len), Text: x86asm.IntelSyntax(in, uint64(c.Start)+uint64(offset), nil)}
	if distance, isJump := in.Args[0].(x86asm.Rel); isJump {
		if target := code.At(c.Start + mem.Addr(decoded.End) + mem.Addr(distance)); target != nil && target.Kind == code.Stub {
			decoded.Note = "stub: " + printable.Name(target.Name)
		}
	}
	return decoded
}
