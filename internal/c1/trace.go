package c1

import (
	"dewar/internal/code"
	"dewar/internal/meta"
)

// traceInstruction marks the code that follows. What C1 inlines is too short to be told from its call.
func (c *Compiler) traceInstruction(bci int) {
	c.Trace.Mark(c.a.Offset(), code.Origin{Scope: code.RootScope, BCI: uint16(bci)})
}

// traceCall records the calls of the compiled method itself.
func (c *Compiler) traceCall(l meta.Link, outcome code.Outcome) {
	if c.Trace == nil || c.id.Get() != c.method {
		return
	}
	call := code.Call{At: code.Origin{Scope: code.RootScope, BCI: uint16(c.bci)}, Callee: meta.MethodID(l.Target), Outcome: outcome}
	switch outcome {
	case code.Dispatched:
		call.Callee = 0
	case code.Called:
		call.Refusal = "not trivial"
	}
	c.Trace.AddCall(call)
}
