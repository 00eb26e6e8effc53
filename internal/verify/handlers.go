package verify

import (
	"slices"

	"dewar/internal/classfile"
)

// handlerSweep follows a method's exception table through its code, so that an instruction costs only its own handlers.
type handlerSweep struct {
	code            classfile.Code
	ahead, covering []int // indices in the table: by where they start, and ascending
}

func sweepHandlers(code classfile.Code) handlerSweep {
	ahead := make([]int, code.HandlerCount())
	for i := range ahead {
		ahead[i] = i
	}
	slices.SortStableFunc(ahead, func(i, j int) int { return code.Handler(i).Start - code.Handler(j).Start })
	return handlerSweep{code: code, ahead: ahead}
}

// advance returns the handlers that cover a later instruction.
func (s *handlerSweep) advance(bci int) []int {
	for ; len(s.ahead) > 0 && s.code.Handler(s.ahead[0]).Start <= bci; s.ahead = s.ahead[1:] {
		at, _ := slices.BinarySearch(s.covering, s.ahead[0])
		s.covering = slices.Insert(s.covering, at, s.ahead[0])
	}
	if len(s.covering) > 0 {
		s.covering = slices.DeleteFunc(s.covering, func(i int) bool { return !s.code.Handler(i).Covers(bci) })
	}
	return s.covering
}
