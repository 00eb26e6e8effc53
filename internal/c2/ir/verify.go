package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks a graph that has been analysed and has no replacements waiting.
func (f *Func) Verify() error {
	c := checker{defined: make([]bool, f.ValueCount())}
	for i, b := range f.Blocks {
		if err := checkEdges(b, i); err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
		for v := range b.All() {
			if err := errors.Join(checkShape(v, b), c.checkOperands(v), checkKinds(v)); err != nil {
				return fmt.Errorf("%v: %s: %w", b, v.Definition(), err)
			}
			c.defined[v.ID] = true
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				if err := c.checkUse(arg, b.Preds[i]); err != nil {
					return fmt.Errorf("%v: %s: %w", b, phi.Definition(), err)
				}
			}
		}
	}
	return nil
}

type checker struct{ defined []bool }

func checkEdges(b *Block, position int) error {
	if b.Control == nil || !b.Control.Op.Has(Controls) {
		return errors.New("no control")
	}
	successors := 0
	switch b.Control.Op {
	case Jump:
		successors = 1
	case If:
		successors = 2
	case Switch:
		successors = max(len(b.Succs), 1)
	}
	switch {
	case int(b.ID) != position:
		return errors.New("out of order")
	case len(b.Succs) != successors:
		return errors.New("wrong number of successors")
	case (position == 0) != (len(b.Preds) == 0):
		return errors.New("exactly the entry has no predecessor")
	}
	for _, succ := range b.Succs {
		if succ.PredIndex(b) < 0 || len(b.Succs) > 1 && len(succ.Preds) > 1 {
			return fmt.Errorf("the edge to %v is one-sided or critical", succ)
		}
	}
	for i, pred := range b.Preds {
		switch isBack := pred.ID >= b.ID; {
		case !slices.Contains(pred.Succs, b):
			return fmt.Errorf("the edge from %v is one-sided", pred)
		case isBack && !b.Dominates(pred) || b.IsLoopHeader() && isBack == (i == 0):
			return fmt.Errorf("the edge from %v is a second way into a loop", pred)
		}
	}
	return nil
}

func checkShape(v *Value, b *Block) error {
	want := v.Op.Info().Args
	switch {
	case v.Block != b || v.Op.IsConstant():
		return errors.New("in the wrong block")
	case v.Op == Phi && len(v.Args) != len(b.Preds),
		want != variadic && len(v.Args) != want && (!v.Op.IsAccess() || len(v.Args) != want+1):
		return errors.New("wrong number of operands")
	case v.Op.Has(Leaves|Stops) != (v.State != nil):
		return errors.New("has a state, or none, against its operation")
	case v.Op.Has(Leaves) && v.Reason == 0:
		return errors.New("has no reason")
	}
	return nil
}

func (c *checker) checkOperands(v *Value) error {
	if v.Op == Phi {
		return nil
	}
	for _, arg := range v.Args {
		if err := c.checkUse(arg, v.Block); err != nil {
			return err
		}
	}
	for s := v.State; s != nil; s = s.Caller {
		for place := range s.Own() {
			isVirtual := slices.ContainsFunc(v.State.Objects, func(o VirtualObject) bool { return o.Allocation == *place })
			if isVirtual {
				continue
			}
			if err := c.checkUse(*place, v.Block); err != nil {
				return fmt.Errorf("in its state: %w", err)
			}
		}
	}
	return nil
}

func (c *checker) checkUse(v *Value, at *Block) error {
	switch {
	case v.Op.IsConstant():
	case v.Kind == Void:
		return fmt.Errorf("%v has no result", v)
	case !c.defined[v.ID] || !v.Block.Dominates(at):
		return fmt.Errorf("%v is used where it is not defined", v)
	}
	return nil
}

func checkKinds(v *Value) error {
	if len(v.Args) < v.Op.Info().Args {
		return nil
	}
	var same []*Value // operands of the result's kind
	switch {
	case v.Op.Has(Conditional) && v.Cond != Castable && v.Args[0].Kind != v.Args[1].Kind,
		v.Op == Compare && v.Args[0].Kind != v.Args[1].Kind:
		return errors.New("compares different kinds")
	case v.Op == Store && v.Args[1].Kind != KindOf(v.Access.Kind), v.Op == Load && v.Kind != KindOf(v.Access.Kind):
		return errors.New("the access has another kind")
	case v.Op == Select:
		same = v.Args[2:]
	case v.Op >= Shl && v.Op <= RotateLeft:
		same = v.Args[:1]
	case v.Op >= Phi && v.Op <= Fma:
		same = v.Args
	}
	if slices.ContainsFunc(same, func(arg *Value) bool { return arg.Kind != v.Kind }) {
		return errors.New("an operand has another kind")
	}
	return nil
}
