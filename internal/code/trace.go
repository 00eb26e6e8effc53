package code

import (
	"math"

	"dewar/internal/meta"
	"dewar/internal/profile"
)

// Trace is what a compiler says of its work when somebody watches: what it did with each call, and which bytecode
// each stretch of machine code came from. It is not stored. A nil Trace records nothing.
type Trace struct {
	// Calls are in the order of parsing. The first stands for the compiled method itself.
	Calls []Call
	Marks []Mark // sorted by PC
}

// Scope names the body of the compiled method or of an inlined one: it is an index of Trace.Calls, plus one.
type Scope uint16

// RootScope is the compiled method's.
const RootScope Scope = 1

// Origin is an instruction of a scope. One without a scope is unknown.
type Origin struct {
	Scope Scope
	BCI   uint16
}

// Mark says that the code from an offset on comes from an instruction.
type Mark struct {
	PC uint32
	Origin
}

// Call is a compiler's decision about a call. An instruction has one for each receiver that it tests for.
type Call struct {
	At      Origin
	Callee  meta.MethodID // zero if Dispatched
	Outcome Outcome
	Refusal string        // why a Called method was not inlined
	Freq    float32       // runs for each entry to the code; zero if the compiler does not know
	Seen    profile.Types // the receivers in the profile
}

// Outcome is what became of a call.
type Outcome uint8

// The outcomes.
const (
	Inlined    Outcome = iota
	Expanded           // as an intrinsic
	Called             // directly
	Dispatched         // through a table
)

// Begin empties the trace for the compilation of a method. It keeps its memory.
func (t *Trace) Begin(root meta.MethodID) {
	t.Calls, t.Marks = append(t.Calls[:0], Call{Callee: root, Freq: 1}), t.Marks[:0]
}

// AddCall records a decision. The scope of an Inlined call is then the LatestScope.
func (t *Trace) AddCall(c Call) {
	if t != nil && c.At.Scope != 0 && len(t.Calls) < math.MaxUint16 {
		t.Calls = append(t.Calls, c)
	}
}

// LatestScope is zero once the trace has no room for more.
func (t *Trace) LatestScope() Scope {
	if t == nil || len(t.Calls) == math.MaxUint16 {
		return 0
	}
	return Scope(len(t.Calls))
}

// Mark records the origin of the code that is about to be emitted at an offset. Unknown origins extend the last one.
func (t *Trace) Mark(offset int, o Origin) {
	if t != nil && o.Scope != 0 {
		t.mark(Mark{uint32(offset), o})
	}
}

// EndMarks says that the code from an offset on is the rare paths, which only their Sites explain.
func (t *Trace) EndMarks(offset int) {
	if t != nil {
		t.mark(Mark{PC: uint32(offset)})
	}
}

func (t *Trace) mark(m Mark) {
	if last := len(t.Marks) - 1; last >= 0 && t.Marks[last].PC == m.PC {
		t.Marks = t.Marks[:last]
	}
	if last := len(t.Marks) - 1; last < 0 || t.Marks[last].Origin != m.Origin {
		t.Marks = append(t.Marks, m)
	}
}
