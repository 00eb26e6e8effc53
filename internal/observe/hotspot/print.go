package hotspot

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"dewar/internal/c2"
	"dewar/internal/code"
	"dewar/internal/jit"
	"dewar/internal/mem"
	"dewar/internal/observe/listing"
	"dewar/internal/observe/printable"
	"dewar/internal/options"
	"dewar/internal/vm"
)

// startPrinting serves the -XX:+Print flags, which write to the standard output.
func startPrinting(o *options.Options, compiler *jit.JIT) {
	if o.PrintCompilation || o.PrintInlining || o.PrintAssembly != "" || o.DumpIR != "" {
		jit.Compilations.Listen(func(e jit.Compilation) { _, _ = os.Stdout.WriteString(describeCompilation(o, e)) })
	}
	if o.PrintCompilation {
		jit.Deoptimisations.Listen(func(e jit.Deoptimisation) {
			_, _ = os.Stdout.WriteString(compilationLine(e.Request, "made not entrant: "+describeCause(e)))
		})
	}
	if o.PrintCodeCache {
		vm.Exits.Listen(func(int) { printCodeCache(compiler.Status()) })
	}
}

func describeCompilation(o *options.Options, e jit.Compilation) string {
	var b strings.Builder
	withCalls := e.Code != nil && e.Trace != nil && (o.PrintInlining || o.DumpIR.Matches(e.Method.Class.Name, e.Method.Name))
	if o.PrintCompilation || withCalls && len(e.Trace.Calls) > 1 {
		b.WriteString(compilationLine(e.Request, remarkOn(e)))
	}
	if withCalls {
		writeInlining(&b, listing.DecisionsOf(e.Trace).Calls()[1:])
	}
	b.WriteString(assemblyOf(o, e))
	return b.String()
}

func remarkOn(e jit.Compilation) string {
	switch bailout, _ := errors.AsType[*c2.Bailout](e.Err); {
	case e.Stored:
		return "from the cache"
	case bailout != nil && bailout.Stack != nil:
		return "COMPILE SKIPPED: " + printable.Text(e.Err.Error()) + "\n" + string(bailout.Stack)
	case e.Err != nil:
		return "COMPILE SKIPPED: " + printable.Text(e.Err.Error())
	}
	return ""
}

func describeCause(e jit.Deoptimisation) string {
	cause := e.Cause
	if e.Trap != nil {
		at := e.TrapFrames()[0]
		cause = fmt.Sprintf("%s in %s @ %d", cause, listing.MethodName(at.Method), at.BCI)
	}
	if e.Class != nil {
		cause += " (" + listing.ClassName(e.Class) + ")"
	}
	return cause
}

// compilationLine has HotSpot's columns: milliseconds, task, flags (% loop, s synchronized, ! handlers), tier, method.
func compilationLine(r jit.Request, remark string) string {
	flags, at := []byte("    "), ""
	if r.Loop != code.NoOSR {
		flags[0], at = '%', fmt.Sprintf(" @ %d", r.Loop)
	}
	if r.Method.Flags.IsSynchronized() {
		flags[1] = 's'
	}
	if r.Method.Code().HandlerCount() != 0 {
		flags[2] = '!'
	}
	line := fmt.Sprintf("%7d %4d %s   %d       %s%s (%d bytes)   %s",
		vm.Uptime().Milliseconds(), r.ID, flags, r.Tier, listing.MethodName(r.Method), at, len(r.Method.Code().Bytes), remark)
	return strings.TrimRight(line, " ") + "\n"
}

func writeInlining(b *strings.Builder, calls []listing.Call) {
	const margin = 28
	for _, call := range calls {
		size, verdict, indent := 0, call.Verdict(), margin+2*int(call.Depth)
		if call.Callee != nil {
			size = len(call.Callee.Code().Bytes)
		}
		switch call.Outcome {
		case code.Expanded:
			verdict = "(" + verdict + ")"
		case code.Called, code.Dispatched:
			verdict = "failed to inline: " + verdict
		}
		if call.Freq != 0 {
			verdict += fmt.Sprintf("   freq=%.3g", call.Freq)
		}
		fmt.Fprintf(b, "%*s@ %d   %s (%d bytes)   %s\n", indent, "", call.At.BCI, call.Name(), size, verdict)
		for i, class := range call.Seen.Classes {
			if class != nil {
				fmt.Fprintf(b, "%*s \\-> TypeProfile (%d/%d counts) = %s\n", indent, "", call.Seen.Counts[i], call.Seen.Total(), printable.Name(class.Name))
			}
		}
	}
}

// assemblyOf is empty unless PrintAssembly matches the method.
func assemblyOf(o *options.Options, e jit.Compilation) string {
	m, c := e.Method, e.Code
	if c == nil || !o.PrintAssembly.Matches(m.Class.Name, m.Name) {
		return ""
	}
	var b strings.Builder
	start, end := uint64(c.Start), uint64(c.Start)+uint64(len(c.Bytes))
	fmt.Fprintf(&b, "\nCompiled method (%s) %s", compilerName(e.Tier), compilationLine(e.Request, remarkOn(e)))
	for _, part := range [...]string{"total in heap", "main code"} {
		fmt.Fprintf(&b, " %-14s [0x%016x,0x%016x] = %d\n", part, start, end, len(c.Bytes))
	}
	fmt.Fprintf(&b, "[Disassembling for mach='amd64']\n[Verified Entry Point]\n  # {method} {0x%016x} '%s' '%s' in '%s'\n",
		m.ID(), printable.Name(m.Name), printable.Name(m.Descriptor), printable.Name(m.Class.Name))
	for in := range listing.Copy(c, listing.DecisionsOf(e.Trace)).Instructions {
		text := fmt.Sprintf("  0x%016x:   %s", start+uint64(in.Offset), in.Text)
		for _, comment := range commentsOn(in) {
			fmt.Fprintf(&b, "%-68s ;%s\n", text, comment)
			text = ""
		}
		if text != "" {
			b.WriteString(text + "\n")
		}
	}
	return b.String()
}

func commentsOn(in listing.Instruction) (comments []string) {
	if in.Note != "" {
		comments = append(comments, "   {"+in.Note+"}")
	}
	for i, p := range in.Origin {
		if i == 0 {
			comments = append(comments, "*"+listing.Bytecode(p))
		}
		comment := fmt.Sprintf(" - %s@%d", listing.MethodName(p.Method), p.BCI)
		if line := p.Line(); line >= 0 {
			comment += fmt.Sprintf(" (line %d)", line)
		}
		comments = append(comments, comment)
	}
	return comments
}

func compilerName(tier int) string {
	if tier == 4 {
		return "c2"
	}
	return "c1"
}

func segmentLines() (lines []string) {
	for _, segment := range mem.CodeSegments {
		lines = append(lines, fmt.Sprintf("%s: used=%dKb max_used=%dKb", segment.Name(), segment.Used()>>10, segment.Span()>>10))
	}
	return lines
}

func printCodeCache(s jit.Status) {
	used := mem.CodeUsed()
	fmt.Printf("%s\nCodeCache: size=%dKb used=%dKb free=%dKb\n nmethods=%d sweeps=%d freed=%dKb full_count=%d\n",
		strings.Join(segmentLines(), "\n"), s.LimitBytes>>10, used>>10, max(s.LimitBytes-used, 0)>>10, s.Installed, s.Sweeps, s.SweptBytes>>10, s.FullRefusals)
}
