// Package stream is how the VM tells of its work. A package declares a Topic for each kind of
// event that it has, and the logs and the report listen. A topic that nobody listens to costs a load and a branch.
package stream

import (
	"slices"
	"sync/atomic"
)

// Topic is one kind of event. The zero value has no listeners.
//
// Listeners run on the goroutine that emits, perhaps under its locks or with the world stopped. So they must not wait
// for a Java thread, and must turn ids into Go values before they return: a class may be unloaded afterwards.
type Topic[E any] struct{ listeners atomic.Pointer[[]func(E)] }

// On reports whether anyone listens. It guards the making of an event that is not free.
func (t *Topic[E]) On() bool { return t.listeners.Load() != nil }

// Emit calls the listeners in the order in which they came.
func (t *Topic[E]) Emit(e E) {
	if listeners := t.listeners.Load(); listeners != nil {
		for _, listen := range *listeners {
			listen(e)
		}
	}
}

// Listen adds a listener for the rest of the run.
func (t *Topic[E]) Listen(listen func(E)) {
	for {
		old, all := t.listeners.Load(), []func(E){listen}
		if old != nil {
			all = slices.Concat(*old, all)
		}
		if t.listeners.CompareAndSwap(old, &all) {
			return
		}
	}
}
