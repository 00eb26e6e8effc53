package jit

import (
	"slices"

	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

// Nothing here keeps a class alive, except optimised code while it has a frame. C1's code refers only to what
// its method's links do, so it lives as long as the method's class.

// VisitCode implements vm.Compiler.
func (j *JIT) VisitCode(running map[*code.Installed]bool, needed func(*vm.Class), weak func(object.Slot)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range j.sweeper.installed {
		switch o := c.Owner.(*owner); {
		case c.Kind != code.Optimised:
		case running[c]:
			for _, class := range o.classes {
				needed(class)
			}
		default:
			for root := range o.facts.OwnRoots {
				weak(object.Slot(root))
			}
		}
	}
}

// ClassesUnloaded implements vm.Compiler.
func (j *JIT) ClassesUnloaded() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.discard(func(c *code.Installed) bool {
		o := c.Owner.(*owner)
		return o.method.isUnloaded() || slices.ContainsFunc(o.classes, (*vm.Class).IsUnloaded) || hasLostConstant(o.facts)
	})
	for _, q := range [...]*queue{&j.baseline, &j.optimising} {
		q.tasks = slices.DeleteFunc(q.tasks, func(t *task) bool { return t.method.isUnloaded() })
	}
	j.scout.forgetUnloaded()
	j.sweeper.records = slices.DeleteFunc(j.sweeper.records, (*method).isUnloaded)
	isGone := func(id meta.ClassID) bool { return id.Get().Reached != 0 && vm.ClassByID(id).IsUnloaded() }
	for _, m := range j.sweeper.records {
		if m.Meta.Profile != 0 {
			profile.Of(m.Meta).Forget(m.Code().Bytes, isGone)
		}
		m.past.ForgetUnloaded()
	}
	j.cache.ForgetUnloaded()
}

func (m *method) isUnloaded() bool { return m.Class.IsUnloaded() }

func hasLostConstant(r *facts.Record) bool {
	for root := range r.OwnRoots {
		if root.IsNull() {
			return true
		}
	}
	return false
}

// renewing replaces a compiler after classes have been unloaded, since it may keep what it has learned by their ids,
// and likewise after methods have been redefined.
func renewing(newCompiler func() compiler) func() compiler {
	return func() compiler {
		unloadings, redefinitions, compile := vm.Unloadings.Load(), vm.Redefinitions.Load(), newCompiler()
		return func(t *task) {
			t.unloadings, t.redefinitions = vm.Unloadings.Load(), vm.Redefinitions.Load()
			if t.unloadings != unloadings || t.redefinitions != redefinitions {
				unloadings, redefinitions, compile = t.unloadings, t.redefinitions, newCompiler()
			}
			compile(t)
		}
	}
}

// metUnloading reports whether the compiler may have seen a class go, with its constants turning null.
func (t *task) metUnloading() bool { return t.unloadings != vm.Unloadings.Load() }
