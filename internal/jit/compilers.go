package jit

import (
	"errors"
	"fmt"

	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/view"
)

func (j *JIT) newBaselineCompiler() compiler {
	return func(t *task) {
		compiled, err := j.attempt(func() (*code.Compiled, error) { return nil, errors.New("C1 is not connected yet") })
		j.finish(t, compiled, nil, err)
	}
}

func (j *JIT) newOptimisingCompiler() compiler {
	v := view.NewOptimising(adviser{j})
	return func(t *task) {
		compiled, err := j.attempt(func() (*code.Compiled, error) { return nil, errors.New("C2 is not connected yet") })
		v.Finish(func(record *facts.Record) bool { return j.finish(t, compiled, record, err) })
	}
}

// attempt turns a compiler's panic into an error, since the program can go on without the code.
// With -XX:+VerifyIR the fault is what is wanted.
func (j *JIT) attempt(compile func() (*code.Compiled, error)) (compiled *code.Compiled, err error) {
	if !j.options.VerifyIR {
		defer func() {
			if fault := recover(); fault != nil {
				compiled, err = nil, fmt.Errorf("internal error: %v", fault)
			}
		}()
	}
	return compile()
}
