package parse

import (
	"math"

	"dewar/internal/bytecode"
	"dewar/internal/intrinsic"
)

// The inlining policy. Sizes of methods are in bytes of the bytecode that has run, budgets in values of the graph, and
// frequencies in runs for each entry to the compiled code. The hotter a call, the larger its callee may be, and the
// larger the graph so far: early lukewarm calls must not use up what a later loop needs. A callee whose own
// optimised code is large has had its gain, and copies of it would fill the caches. Package options has more numbers.
const (
	trivialBytes = 10   // no larger than the call would be
	mostBytes    = 2000 // with the bytecode that has never run

	coldFreq = 0.01
	hotFreq  = 0.2

	budget        = 1500 // at a frequency of 1
	hotBudget     = 4000
	trivialBudget = 6000
	forcedBudget  = 20_000

	maxNesting   = 80 // with the methods that must be inlined
	maxRecursion = 1
	// mostFrameSlots bounds the interpreter frames that deoptimisation makes, which must fit in a stack's reserve.
	mostFrameSlots = 4000
)

func (m *method) mustInline() bool { return m.ForceInline || m.IsLambdaForm }

func (s *scope) nesting() (n int) {
	for ; s.caller != nil; s = s.caller {
		n++
	}
	return n
}

func (m *method) ownSlots() int {
	body := m.File.Code()
	return body.MaxLocals + body.MaxStack
}

func (s *scope) frameSlots() (n int) {
	for ; s != nil; s = s.caller {
		n += s.ownSlots()
	}
	return n
}

func (s *scope) activations(m *method) (n int) {
	for ; s != nil; s = s.caller {
		if s.ID == m.ID {
			n++
		}
	}
	return n
}

// refusal returns why a call is not inlined, or "" if it is.
func (p *parser) refusal(callee *method, freq float64) string {
	switch {
	case callee.File == nil:
		return "no bytecode"
	case callee.Intrinsic.Op != intrinsic.None && !runsItsBytecode(callee.Intrinsic.Op):
		return "has a stub"
	case callee.DontInline || !p.Inline:
		return "forbidden"
	case p.nesting() >= maxNesting || p.frameSlots()+callee.ownSlots() > mostFrameSlots:
		return "too deep"
	}
	if why := p.tooCostly(callee, freq); why != "" {
		return why
	}
	if p.planOf(callee) == nil {
		return "cannot be compiled"
	}
	return ""
}

func runsItsBytecode(op intrinsic.Op) bool {
	return op >= intrinsic.AddExact && op <= intrinsic.RemainderUnsigned
}

func (p *parser) tooCostly(callee *method, freq float64) string {
	size := p.liveBytes(callee)
	switch {
	case callee.mustInline() && p.Size < forcedBudget && (callee.IsLambdaForm || p.activations(callee) <= 2*maxRecursion):
		return ""
	case p.activations(callee) > maxRecursion:
		return "recursive"
	case size <= trivialBytes && p.Size < trivialBudget && (freq >= coldFreq || callee.history.OptimisedBytes <= p.InlineSmallCode/10):
		return ""
	case p.depth >= p.MaxInlineLevel:
		return "too deep"
	case float64(p.Size) >= min(budget*math.Sqrt(max(freq, hotFreq)), hotBudget) && (size > p.MaxInlineSize || p.Size >= hotBudget):
		return "over budget"
	case freq < coldFreq:
		return "cold"
	case callee.history.OptimisedBytes > p.InlineSmallCode:
		return "has large code"
	case size <= p.MaxInlineSize:
		return ""
	case size > p.FreqInlineSize || freq < hotFreq:
		return "too large"
	case callee.history.Profile == 0:
		return "has no profile"
	}
	return ""
}

// liveBytes measures the bytecode that parsing would reach, up to a little more than can be inlined.
func (p *parser) liveBytes(m *method) int {
	if m.liveBytes != 0 {
		return m.liveBytes
	}
	code, counts := m.File.Code().Bytes, m.history.Profile
	if m.liveBytes = len(code); len(code) <= trivialBytes || len(code) > mostBytes || counts == 0 {
		return m.liveBytes
	}
	var reached [mostBytes]bool
	m.liveBytes = 0
	var walk func(bci int)
	walk = func(bci int) {
		for !reached[bci] && m.liveBytes <= p.FreqInlineSize {
			in := bytecode.Decode(code, bci)
			reached[bci], m.liveBytes = true, m.liveBytes+min(in.Length, trivialBytes)
			if !in.Op.Has(bytecode.EndsBlock) {
				bci = in.Next()
				continue
			}
			total := 0.0
			edgesOf(code, counts, in, func(_ int, count float64) { total += count })
			edgesOf(code, counts, in, func(target int, count float64) {
				if count > 0 || total < matureCount {
					walk(target)
				}
			})
			if in.Op != bytecode.Goto {
				return
			}
			bci = in.Target
		}
	}
	walk(0)
	return m.liveBytes
}
