package vm

import (
	"dewar/internal/abi"
	"dewar/internal/interp"
	"dewar/internal/meta"
)

// A Prelude is Go code that runs at each call of a library method. Unless it answers, the method's bytecode runs next.
type Prelude func(t *Thread, args []Value) (result Value, answered bool)

// HasPrelude reports whether the runtime must see each call, so that the method cannot be inlined.
func (m *Method) HasPrelude() bool {
	return m.Class.Loader == BootLoader && extensions.Prelude(m) != nil || m.Class.State() != meta.Loaded && m.isUnbalanced()
}

func (t *Thread) callWithPrelude(ctx *abi.Context, m *Method, args []Value) *abi.Context {
	if result, answered := m.prelude(t, args); answered {
		return m.returning(ctx, result)
	}
	ctx = t.callContext(ctx.SP()-abi.SlotBytes, m, args)
	ctx.PC = interp.Entry(m.Meta)
	return ctx
}

// Before makes a Prelude that never answers.
func Before(run func(t *Thread, args []Value)) Prelude {
	return func(t *Thread, args []Value) (Value, bool) {
		run(t, args)
		return 0, false
	}
}
