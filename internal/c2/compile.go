// Package c2 is the optimising compiler: it parses bytecode into a graph, runs the passes, and emits machine code.
package c2

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"dewar/internal/c2/amd64"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/parse"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/options"
)

// Compiler holds working memory, which it reuses. It serves one goroutine.
type Compiler struct {
	// Trace is that of the next compilation, or nil.
	Trace *code.Trace

	options *options.Options
	f       *ir.Func
	builder fold.Builder
	backend amd64.Backend
	dump    io.Writer // nil unless this method is to be dumped
	phase   string
}

// NewCompiler returns a compiler that follows the options.
func NewCompiler(o *options.Options) *Compiler { return &Compiler{options: o, f: ir.NewFunc()} }

// Bailout says why a method was not compiled.
type Bailout struct {
	Reason string
	// Stack is set if the compiler itself was at fault.
	Stack []byte
}

func (b *Bailout) Error() string { return b.Reason }

// Compile compiles a method, to be entered by a call if osrBCI is code.NoOSR and otherwise at that loop.
// An error is a *Bailout.
func (c *Compiler) Compile(vm query.VM, id meta.MethodID, osrBCI int) (compiled *code.Compiled, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case parse.Unsupported:
			err = &Bailout{Reason: string(cause)}
		default:
			err = &Bailout{Reason: fmt.Sprintf("internal error in %s: %v", c.phase, cause), Stack: debug.Stack()}
			c.backend = amd64.Backend{}
		}
	}()
	m := vm.Method(id)
	c.f.Reset()
	c.f.Name, c.f.Method, c.f.OSRBCI = classfile.ExternalName(m.ClassName)+"::"+m.Name, id, osrBCI
	c.f.Trace, c.f.Origin = c.Trace, code.Origin{}
	c.builder.Start(c.f, vm)
	settings := parse.Settings{Optimiser: c.options.Optimiser, Inline: c.options.Inline}
	if c.dump = nil; c.options.DumpIR.Matches(m.ClassName, m.Name) {
		text := new(strings.Builder)
		defer func() { _, _ = os.Stdout.WriteString(text.String()) }() // at once, so that threads do not interleave
		c.dump = text
	}
	c.run("parse", func() bool {
		parse.Parse(&c.builder, settings)
		c.f.Analyse()
		return true
	})
	c.optimise()
	c.phase = "the back end"
	c.f.CountUses()
	for id := range c.f.ValueCount() {
		if v := c.f.ValueByID(id); v.Op == ir.ConstObject && v.Uses > 0 {
			v.Aux = int64(vm.Root(query.Object(v.Aux)))
		}
	}
	c.backend.ExplicitNullChecks, c.backend.KeepOrder = !c.options.ImplicitNullChecks, !c.options.Optimiser.BlockLayoutByFrequency
	return c.backend.Emit(c.f, c.options.VerifyIR), nil
}

// run runs a phase, and then dumps and verifies the graph if asked to.
func (c *Compiler) run(name string, phase func() bool) (changed bool) {
	c.phase, c.f.Origin = name, code.Origin{}
	changed = phase()
	if c.dump != nil {
		_, _ = fmt.Fprintf(c.dump, "--- %s after %s\n%v", c.f.Name, name, c.f)
	}
	if c.options.VerifyIR {
		if err := c.f.Verify(); err != nil {
			panic(err)
		}
	}
	return changed
}
