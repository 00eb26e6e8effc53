package report

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/code"
	"dewar/internal/observe/listing"
	"dewar/internal/observe/sampler"
	"dewar/internal/vm"
)

// hotCall is a real call that optimised code makes, with the time that is spent in its callees' own code.
type hotCall struct {
	at      vm.Position
	code    *compilation // the latest
	cpu     milliseconds
	samples int
	callees []*vm.Method
}

// findCalls looks at short callees only, since it is their calls that cost.
func (a *analysis) findCalls() (found []finding) {
	calls := map[vm.Position]*hotCall{}
	for _, s := range a.samples {
		caller, callee := s.call()
		if caller == nil || caller.tier != sampler.Optimised || caller.BCI == sampler.NoBCI {
			continue
		}
		c := calls[caller.Position]
		if c == nil {
			c = &hotCall{at: caller.Position}
			calls[c.at] = c
		}
		if c.code, c.cpu, c.samples = caller.code, c.cpu+milliseconds(s.cpu), c.samples+1; callee != nil && !slices.Contains(c.callees, callee) {
			c.callees = append(c.callees, callee)
		}
	}
	for _, c := range calls {
		if a.isHot(c.samples, c.cpu) {
			if f := c.explain(); f.Kind != "" {
				found = append(found, f)
			}
		}
	}
	return found
}

// call returns the call that a sample's time belongs to, if any. The callee is nil while it is still being looked up.
func (s sample) call() (caller *node, callee *vm.Method) {
	switch running := s.leaf.running(); {
	case running == nil || s.tier >= sampler.Native:
	case s.leaf.dispatches():
		return s.leaf, nil
	case !loopsMuch(running.Method):
		return running.parent, running.Method
	}
	return nil, nil
}

// dispatches reports whether a frame of optimised code is at a call that goes through a table.
func (f *frame) dispatches() bool {
	if f.tier != sampler.Optimised || f.BCI == sampler.NoBCI || !isVirtual(f.Position) {
		return false
	}
	return f.code.decisions.RealCallAt(f.Position).Outcome == code.Dispatched
}

func isVirtual(p vm.Position) bool {
	op := bytecode.Op(p.Method.Code().Bytes[p.BCI])
	return op == bytecode.Invokevirtual || op == bytecode.Invokeinterface
}

func loopsMuch(m *vm.Method) bool {
	const tripsPerCall = 32
	return !m.Class.IsUnloaded() && m.Meta.BackEdges/tripsPerCall > m.Meta.Invocations
}

func (c *hotCall) explain() finding {
	f, decision := finding{Time: c.cpu, Measure: atStake, At: never, subject: c.code.code.Method}, c.code.decisions.RealCallAt(c.at)
	isMegamorphic := decision.Outcome == code.Dispatched && decision.Seen.Other > 0 || len(c.callees) > 2 && isVirtual(c.at)
	switch {
	case isMegamorphic:
		f.Kind, f.Title = megamorphicFinding, say("The call of %v in %v is megamorphic", name(listing.NamedMethod(c.at)), c.at.Method)
		f.Detail = say("The call at %v has more than two classes of receiver, so it goes through a table.", c.at)
		if decision.Seen.Total() > 0 {
			f.Detail = f.Detail.and(" The profile has %v.", decision.Seen)
		}
		f.Advice = "Group the objects by class, or give the most frequent class a call of its own."
	case len(c.callees) > 0:
		f.Kind, f.Title = inliningFinding, say("The hot call of %v was not inlined into %v", c.callees[0], c.at.Method)
		var why string
		why, f.Advice = explainRefusal(&decision, c.code.stored)
		f.Detail = say("The call is at %v. %v", c.at, why)
	}
	return f
}

func explainRefusal(call *listing.Call, stored bool) (why, advice string) {
	o := vm.Options.Optimiser
	switch {
	case stored:
		return "The caller's code came from the warm cache, which keeps no reasons.", "Run dewar report --cold to see why."
	case call.Outcome != code.Called:
		return "C2 could not tell which method it would call, or saw no gain in testing for it.", ""
	}
	switch call.Refusal {
	case "too large":
		return say("The callee has %v bytes of bytecode. C2 inlines %v that have run at a hot call, and %v at any other.",
			len(call.Callee.Code().Bytes), o.FreqInlineSize, o.MaxInlineSize)[0], "Move the callee's rare or bulky parts into other methods, or raise -XX:FreqInlineSize."
	case "has large code":
		return say("The callee already had more than %v bytes of optimised code.", o.InlineSmallCode)[0], "Split the callee, or raise -XX:InlineSmallCode."
	case "too deep":
		return say("It is below %v levels of inlined calls.", o.MaxInlineLevel)[0], "Shorten the chain of calls, or raise -XX:MaxInlineLevel."
	case "over budget":
		return "The caller had already inlined as much as one compilation may.", "Move the hot loop into a method of its own."
	case "cold":
		return "It was rare when the caller was compiled.", "Let the warm-up take the paths that real work takes."
	case "recursive":
		return "It is recursive, and one level was inlined already.", ""
	case "forbidden":
		return "An option or an annotation forbids it.", "Look at -XX:CompileCommand=dontinline and -XX:-Inline."
	}
	return "C2's reason: " + call.Refusal + ".", ""
}
