package jit

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"dewar/internal/c2"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/policy"
	"dewar/internal/vm"
)

func (m *method) name() string { return classfile.ExternalName(m.Class.Name) + "::" + m.Name }

// logLine prints HotSpot's columns: milliseconds, task, flags (% loop, s synchronized, ! handlers), tier, method.
func logLine(id int, m *method, tier policy.Tier, loop int, remark string) {
	flags, at := []byte("    "), ""
	if loop != code.NoOSR && tier == policy.Optimised {
		flags[0], at = '%', fmt.Sprintf(" @ %d", loop)
	}
	if m.Flags.IsSynchronized() {
		flags[1] = 's'
	}
	if m.Code().HandlerCount() != 0 {
		flags[2] = '!'
	}
	line := fmt.Sprintf("%7d %4d %s   %d       %s%s (%d bytes)   %s", vm.Uptime().Milliseconds(), id, flags, tier, m.name(), at, len(m.Code().Bytes), remark)
	fmt.Println(classfile.ToUTF8(strings.TrimRight(line, " ")))
}

func (j *JIT) logOutcome(t *task, c *code.Installed, err error) {
	if j.options.PrintCompilation {
		remark := ""
		if err != nil {
			remark = "COMPILE SKIPPED: " + err.Error()
		}
		if bailout, ok := errors.AsType[*c2.Bailout](err); ok && bailout.Stack != nil {
			remark += "\n" + string(bailout.Stack)
		}
		logLine(t.id, t.method, t.tier, t.loop, remark)
	}
	if c != nil && j.options.PrintAssembly.Matches(t.method.Class.Name, t.method.Name) {
		_, _ = os.Stdout.WriteString(disassemble(c))
	}
}

func (j *JIT) logRecalled(t *task) {
	if j.options.PrintCompilation {
		logLine(t.id, t.method, t.tier, t.loop, "from the cache")
	}
}

func (j *JIT) logRetired(c *code.Installed, cause string) {
	if j.options.PrintCompilation {
		o := c.Owner.(*owner)
		logLine(o.id, o.method, policy.Optimised, c.OSRBCI, "made not entrant: "+cause)
	}
}

func (j *JIT) logTrap(c *code.Installed, reason code.TrapReason, in *method, bci int) {
	if j.options.PrintCompilation {
		j.logRetired(c, fmt.Sprintf("%s in %s @ %d", reason, in.name(), bci))
	}
}
