package listing

import (
	"fmt"
	"slices"
	"strings"

	"dewar/internal/code"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

// Decisions are a code.Trace that outlives the compilation. A report keeps them for all code, so they are compact.
type Decisions struct {
	records  []record // by scope
	marks    []code.Mark
	refusals []string
}

// record is a Call.
type record struct {
	callee  *vm.Method
	seen    *Receivers // nil if there are none
	at      code.Origin
	freq    float32
	outcome code.Outcome
	refusal uint8 // in refusals
}

// Call is a code.Call.
type Call struct {
	At      vm.Position
	Callee  *vm.Method // nil if Dispatched
	Refusal string
	Seen    Receivers
	Freq    float32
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
	d := &Decisions{records: make([]record, len(trace.Calls)), marks: slices.Clone(trace.Marks)}
	for i := range trace.Calls {
		call, r := &trace.Calls[i], &d.records[i]
		r.at, r.freq, r.outcome = call.At, call.Freq, call.Outcome
		if call.Callee != 0 {
			r.callee = vm.MethodByID(call.Callee)
		}
		if call.Seen.Total() != 0 {
			r.seen = new(ReceiversOf(call.Seen))
		}
		if call.Outcome == code.Called {
			if !slices.Contains(d.refusals, call.Refusal) {
				d.refusals = append(d.refusals, call.Refusal)
			}
			r.refusal = uint8(slices.Index(d.refusals, call.Refusal))
		}
	}
	return d
}

// Calls returns the tree of calls in preorder. The root is the compiled method.
func (d *Decisions) Calls() []Call {
	calls := make([]Call, len(d.records))
	for i := range calls {
		if calls[i] = d.call(&d.records[i]); i > 0 {
			calls[i].Depth = calls[d.records[i].at.Scope-1].Depth + 1
		}
	}
	return calls
}

// RealCallAt returns the most frequent call of an instruction that was not inlined. It is zero if there is none, or d is nil.
func (d *Decisions) RealCallAt(at vm.Position) (chosen Call) {
	for i := 1; d != nil && i < len(d.records); i++ {
		if r := &d.records[i]; r.outcome >= code.Called && r.freq >= chosen.Freq && d.position(r.at) == at {
			chosen = d.call(r)
		}
	}
	return chosen
}

func (d *Decisions) call(r *record) Call {
	call := Call{Callee: r.callee, Freq: r.freq, Outcome: r.outcome}
	if r.at.Scope != 0 {
		call.At = d.position(r.at)
	}
	if r.seen != nil {
		call.Seen = *r.seen
	}
	if r.outcome == code.Called {
		call.Refusal = d.refusals[r.refusal]
	}
	return call
}

func (d *Decisions) scope(s code.Scope) *record { return &d.records[s-1] }

func (d *Decisions) position(o code.Origin) vm.Position {
	return vm.Position{Method: d.scope(o.Scope).callee, BCI: int(o.BCI)}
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
