package parse

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// A trusted final field counts as memory that never changes, so what one access has seen holds for all later ones.
// That is untrue while a constructor has yet to assign it. Such accesses stay in place, and nothing is learnt from them.

// isConstructing reports whether the present instruction is within a constructor of a class.
func (s *scope) isConstructing(class meta.ClassID) bool {
	for ; s != nil; s = s.caller {
		if s.Class == class && s.Name == classfile.ConstructorName {
			return true
		}
	}
	return false
}

// assignsAgain reports whether a putfield of the same name can follow the present one, as it cannot in code from javac.
func (s *scope) assignsAgain() bool {
	pool, reached := s.File.Class().Pool, []*flow.Block(nil)
	name := pool.MemberRef(s.in.Index).Name
	var search func(b *flow.Block, from int) bool
	search = func(b *flow.Block, from int) bool {
		for bci := from; bci < b.End; {
			in := bytecode.Decode(s.plan.Code.Bytes, bci)
			if bci = in.Next(); in.Op == bytecode.Putfield && pool.MemberRef(in.Index).Name == name {
				return true
			}
		}
		return slices.ContainsFunc(s.plan.successors(b), func(next *flow.Block) bool {
			if slices.Contains(reached, next) {
				return false
			}
			reached = append(reached, next)
			return search(next, next.Start)
		})
	}
	return search(s.block, s.in.Next())
}
