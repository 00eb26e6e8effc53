package parse

import (
	"dewar/internal/code"
	"dewar/internal/meta"
)

func (s *scope) origin() code.Origin { return code.Origin{Scope: s.traced, BCI: uint16(s.in.BCI)} }

// describeCall begins the trace's record of the present instruction's call.
func (p *parser) describeCall(callee meta.MethodID) code.Call {
	if p.F.Trace == nil || p.Block == nil {
		return code.Call{}
	}
	return code.Call{At: p.origin(), Callee: callee, Freq: float32(p.Block.Freq), Seen: p.seenTypes()}
}

func (p *parser) traceCall(call code.Call, outcome code.Outcome, refusal string) {
	call.Outcome, call.Refusal = outcome, refusal
	p.F.Trace.AddCall(call)
}
