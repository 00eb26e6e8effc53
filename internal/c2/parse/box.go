package parse

import (
	"math"
	"strings"

	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
)

// box returns a Box for a call of valueOf in a class that has a cache, and nil for any other call.
func (p *parser) box(callee *method, args []*ir.Value) *ir.Value {
	if callee.Name != "valueOf" || len(args) != 1 || args[0].Kind == ir.Ref || args[0].Op == ir.Const || !p.EliminateAutoBox {
		return nil
	}
	least := int64(math.MinInt8)
	switch callee.ClassName {
	case "java/lang/Integer", "java/lang/Long", "java/lang/Short":
	case "java/lang/Character":
		least = 0
	default:
		return nil
	}
	holder := p.VM.FindClass(0, callee.ClassName+"$"+strings.TrimPrefix(callee.ClassName, "java/lang/")+"Cache")
	if holder == 0 || !p.VM.IsInitialised(holder) || p.Block.Freq < coldFreq {
		return nil
	}
	cache := p.Object(query.Object(p.VM.ReadStatic(p.VM.FieldNamed(holder, "cache"))))
	access := p.fieldAccess(p.VM.FieldNamed(callee.Class, "value"))
	if access.Kind != classfile.Long && !p.TypeOf(args[0]).Within(ir.RangeOf(access.Kind)) {
		return nil
	}
	v := p.F.NewValue(ir.Box, ir.Ref, args[0], cache)
	v.Aux, v.Access, v.State, v.Type = least, access, p.before(), p.receiverType(callee)
	return p.Add(v)
}

// checkpoint comes before an instruction that lets values escape. See opt.PostponeAllocations.
func (p *parser) checkpoint(escaping ...*ir.Value) {
	for _, v := range escaping {
		if mayBeNew(v) && p.Block != nil && p.Block.Freq < v.Block.Freq && p.PartialEscapeAnalysis {
			p.stop(ir.Checkpoint, p.before())
			return
		}
	}
}

// checkpointAtFork comes before a branch on a rare path. An object that escapes on one side, and is used after the sides
// have joined, can be allocated here.
func (p *parser) checkpointAtFork() {
	const rareShare = 0.5
	for _, v := range p.slots {
		if v != nil && v.Block != nil && p.Block != nil && p.PartialEscapeAtMerges && mayBeNew(v) && p.Block.Freq < rareShare*v.Block.Freq {
			p.checkpoint(v)
			return
		}
	}
}

// mayBeNew reports whether a value is an allocation, or a phi that starts with one.
func mayBeNew(v *ir.Value) bool {
	for v.Op == ir.Phi && v.Kind == ir.Ref {
		v = v.Args[0]
	}
	return v.IsAllocation()
}
