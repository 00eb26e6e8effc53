package jit

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/vm"
)

// disassemble lists code in Intel syntax, with the place in the bytecode of each site.
func disassemble(c *code.Installed) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s, tier %d: %d bytes, frame of %d\n", c.Name, c.Tier, len(c.Bytes), c.FrameBytes)
	for offset := 0; offset < len(c.Bytes); {
		pc := c.Start + mem.Addr(offset)
		text, length := fmt.Sprintf(".byte %#x", c.Bytes[offset]), 1
		if in, err := x86asm.Decode(c.Bytes[offset:], 64); err == nil {
			text, length = x86asm.IntelSyntax(in, uint64(pc), stubName), in.Len
		}
		offset += length
		if site := c.SiteAt(pc + mem.Addr(length)); site != nil {
			text = fmt.Sprintf("%-48s ; %s", text, describeSite(c, site))
		}
		fmt.Fprintf(&b, "  %#x  %s\n", pc, text)
	}
	return b.String()
}

func stubName(address uint64) (name string, start uint64) {
	if c := code.At(mem.Addr(address)); c != nil && c.Kind == code.Stub {
		return c.Name, uint64(c.Start)
	}
	return "", 0
}

func describeSite(c *code.Installed, site *code.Site) string {
	if c.Kind != code.Optimised {
		return fmt.Sprintf("bci %d", site.BCI)
	}
	var places []string
	if site.Reason != code.NoTrap {
		places = append(places, site.Reason.String()+":")
	}
	for i := site.State; i >= 0; i = c.States[i].Caller {
		places = append(places, fmt.Sprintf("%s@%d", vm.MethodByID(c.States[i].Method).Name, c.States[i].BCI))
	}
	return strings.Join(places, " ")
}
