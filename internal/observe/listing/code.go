package listing

import (
	"cmp"
	"slices"

	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// Code is a copy of a method's installed code, with all that is needed to explain it.
type Code struct {
	Method *vm.Method
	Start  mem.Addr
	Bytes  []byte

	decisions *Decisions // nil for stored code
	optimised bool
	sites     []code.Site
	states    []state
	symbols   []symbol
}

// state is a code.FrameState.
type state struct {
	vm.Position
	caller int32
}

// symbol is the method or the class whose address is at an offset in the code.
type symbol struct {
	offset uint32
	method *vm.Method
	class  *vm.Class
}

// Copy must run while the code cannot be freed.
func Copy(c *code.Installed, d *Decisions) *Code {
	copied := &Code{
		Method: vm.MethodByID(c.Method), Start: c.Start, Bytes: slices.Clone(c.Bytes),
		decisions: d, optimised: c.Kind == code.Optimised, sites: c.Sites, states: make([]state, len(c.States)),
	}
	for i := range c.States {
		s := &c.States[i]
		copied.states[i] = state{vm.Position{Method: vm.MethodByID(s.Method), BCI: int(s.BCI)}, s.Caller}
	}
	for _, r := range c.Relocations {
		switch r.Kind {
		case code.RelocMethod, code.RelocDirectCall:
			copied.symbols = append(copied.symbols, symbol{offset: r.Offset, method: vm.MethodByID(meta.MethodID(r.Target))})
		case code.RelocClass:
			copied.symbols = append(copied.symbols, symbol{offset: r.Offset, class: vm.ClassByID(meta.ClassID(r.Target))})
		}
	}
	return copied
}

// AppendOrigin appends the frames that the instruction at an offset works for, innermost first.
// It appends none in stored code and on rare paths, where only sites have an origin.
func (c *Code) AppendOrigin(frames []vm.Position, offset uint32) []vm.Position {
	if c.decisions == nil {
		return frames
	}
	marks := c.decisions.marks
	after, _ := slices.BinarySearchFunc(marks, offset+1, func(m code.Mark, pc uint32) int { return cmp.Compare(m.PC, pc) })
	if after == 0 || marks[after-1].Scope == 0 {
		return frames
	}
	for origin := marks[after-1].Origin; origin.Scope != 0; origin = c.decisions.scope(origin.Scope).at {
		frames = append(frames, c.decisions.position(origin))
	}
	return frames
}

// AppendSite appends the frames of one of the code's sites, innermost first.
func (c *Code) AppendSite(frames []vm.Position, site *code.Site) []vm.Position {
	if !c.optimised {
		return append(frames, vm.Position{Method: c.Method, BCI: int(site.BCI)})
	}
	for i := site.State; i >= 0; i = c.states[i].caller {
		frames = append(frames, c.states[i].Position)
	}
	return frames
}

// Calls returns the tree of calls. Of stored code it has only the inlined methods in which the code can stop.
func (c *Code) Calls() []Call {
	if c.decisions != nil {
		return c.decisions.Calls()
	}
	var paths [][]vm.Position
	for i := range c.sites {
		path := c.AppendSite(nil, &c.sites[i])
		slices.Reverse(path)
		paths = append(paths, path)
	}
	return appendInlined([]Call{{Callee: c.Method}}, paths, 1)
}

// appendInlined takes paths of frames, outermost first, that agree up to a depth.
func appendInlined(calls []Call, paths [][]vm.Position, depth int) []Call {
	var found []Call
	below := map[Call][][]vm.Position{}
	for _, path := range paths {
		if len(path) > depth {
			call := Call{At: path[depth-1], Callee: path[depth].Method, Depth: uint8(depth)}
			if below[call] = append(below[call], path); len(below[call]) == 1 {
				found = append(found, call)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Call) int { return a.At.BCI - b.At.BCI })
	for _, call := range found {
		calls = appendInlined(append(calls, call), below[call], depth+1)
	}
	return calls
}
