package listing

import (
	"fmt"
	"strings"

	"dewar/internal/code"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

// Decisions are a code.Trace that outlives the compilation.
type Decisions struct {
	// Calls are a tree in preorder. The root is the compiled method.
	Calls []Call
	marks []code.Mark
}

// Call is a code.Call.
type Call struct {
	At      vm.Position
	Callee  *vm.Method // nil if Dispatched
	Refusal string
	Seen    Receivers
	Freq    float32
	caller  code.Scope
	Depth   uint8
	Outcome code.Outcome
}

// Receivers are a profile.Types.
type Receivers struct {
	Classes [2]*vm.Class // the more frequent first; nil in an unused row
	Counts  [2]uint32
	Other   uint32
}

// ReceiversOf looks up the classes of a profile's cell.
func ReceiversOf(seen profile.Types) Receivers {
	r := Receivers{Other: seen.Other}
	for i, row := range seen.Rows {
		if row.Class != 0 {
			r.Classes[i], r.Counts[i] = vm.ClassByID(row.Class), row.Count
		}
	}
	return r
}

// Total is the number of objects that were seen.
func (r Receivers) Total() uint64 { return uint64(r.Counts[0]) + uint64(r.Counts[1]) + uint64(r.Other) }

// String gives the share of each class, as in "a.B 60%, a.C 30%, others 10%".
func (r Receivers) String() string {
	var parts []string
	add := func(name string, count uint32) {
		if count != 0 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", name, 100*float64(count)/float64(r.Total())))
		}
	}
	for i, class := range r.Classes {
		if class != nil {
			add(ClassName(class), r.Counts[i])
		}
	}
	add("others", r.Other)
	return strings.Join(parts, ", ")
}

// DecisionsOf reads a trace while its ids are valid. It returns nil for nil.
func DecisionsOf(trace *code.Trace) *Decisions {
	if trace == nil {
		return nil
	}
	d := &Decisions{Calls: make([]Call, len(trace.Calls)), marks: trace.Marks}
	for i, from := range trace.Calls {
		call := &d.Calls[i]
		*call = Call{Refusal: from.Refusal, Seen: ReceiversOf(from.Seen), Freq: from.Freq, caller: from.At.Scope, Outcome: from.Outcome}
		if from.Callee != 0 {
			call.Callee = vm.MethodByID(from.Callee)
		}
		if i > 0 {
			call.At, call.Depth = d.position(from.At), d.scope(from.At.Scope).Depth+1
		}
	}
	return d
}

func (d *Decisions) scope(s code.Scope) *Call { return &d.Calls[s-1] }

func (d *Decisions) position(o code.Origin) vm.Position {
	return vm.Position{Method: d.scope(o.Scope).Callee, BCI: int(o.BCI)}
}

// Name is the callee's, or else that of the method which the instruction names.
func (c *Call) Name() string {
	if c.Callee == nil {
		return NamedMethod(c.At)
	}
	return MethodName(c.Callee)
}

// Verdict says in a few words what became of the call.
func (c *Call) Verdict() string {
	return [...]string{code.Inlined: "inline", code.Expanded: "intrinsic", code.Called: c.Refusal, code.Dispatched: "virtual call"}[c.Outcome]
}
