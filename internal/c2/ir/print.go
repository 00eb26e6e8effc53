package ir

import (
	"fmt"
	"math"
	"strings"

	"dewar/internal/code"
)

// String prints the graph in the form that package irtext reads.
func (f *Func) String() string {
	var out strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&out, "%v:", b)
		if len(b.Preds) > 0 {
			fmt.Fprintf(&out, " <- %s", join(b.Preds))
		}
		fmt.Fprintf(&out, " freq=%.3g", b.Freq)
		out.WriteByte('\n')
		for v := range b.All() {
			if v != nil {
				fmt.Fprintf(&out, "  %s\n", v.Definition())
			}
		}
	}
	for i, k := range f.Kernels {
		fmt.Fprintf(&out, "# kernel %d: %v", i, k)
	}
	return out.String()
}

func join[T fmt.Stringer](items []T) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.String()
	}
	return strings.Join(names, " ")
}

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// String names the value as an operand.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "_"
	case !v.Op.IsConstant():
		return fmt.Sprintf("v%d", v.ID)
	case v.Op != Const:
		return fmt.Sprintf("%v:%#x", v.Op, v.Aux)
	case v.Kind == Ref:
		return "null"
	case v.Kind == Float:
		return fmt.Sprintf("%gF", math.Float32frombits(uint32(v.Aux)))
	case v.Kind == Double:
		return fmt.Sprintf("%gD", math.Float64frombits(uint64(v.Aux)))
	case v.Kind == Int:
		return fmt.Sprint(v.Aux)
	}
	return fmt.Sprintf("%d%c", v.Aux, v.Kind.Letter())
}

// Definition prints the value as a line of its block.
func (v *Value) Definition() string {
	var words []string
	add := func(when bool, format string, operands ...any) {
		if when {
			words = append(words, fmt.Sprintf(format, operands...))
		}
	}
	add(v.Kind != Void, "%v = %v", v, v.Kind)
	add(true, "%v", v.Op)
	add(v.Op.Has(Conditional), "%v", v.Cond)
	add(len(v.Args) > 0, "%s", join(v.Args))
	add(v.Aux != 0, "aux=%d", v.Aux)
	a := v.Access
	add(v.Op.IsAccess(), "at=%c,%d,%d,%d", a.Kind, a.Offset, a.Shift, a.Alias)
	add(a.Holder != 0, "holder=%#x", a.Holder)
	add(a.Ordered, "ordered")
	add(a.Alone, "alone")
	add(a.NoBarrier, "nobarrier")
	add(v.Reason != code.NoTrap, "reason=%s", strings.ReplaceAll(v.Reason.String(), " ", "-"))
	if b := v.Block; b != nil && v == b.Control {
		for _, c := range b.Cases {
			add(true, "case=%d,%d", c.Key, c.Succ)
		}
		add(len(b.Succs) > 0, "-> %s", join(b.Succs))
	}
	add(v.State != nil, "%v", v.State)
	return strings.Join(words, " ")
}

// String prints the frames, innermost first.
func (s *State) String() string {
	text := fmt.Sprintf("[ @%d %s", s.BCI, join(s.Slots))
	if s.Lock != nil {
		text += fmt.Sprintf(" lock=%v", s.Lock)
	}
	for _, object := range s.Elided {
		text += fmt.Sprintf(" elided=%v", object)
	}
	for _, o := range s.Objects {
		text += fmt.Sprintf(" %v={", o.Allocation)
		for _, field := range o.Fields {
			text += fmt.Sprintf("%d:%v;", field.Offset, field.Value)
		}
		text += "}"
	}
	if text = strings.TrimSpace(text) + " ]"; s.Caller != nil {
		text += " " + s.Caller.String()
	}
	return text
}
