package jit

import (
	"testing"

	"dewar/internal/jit/stored"
)

func TestOnlyOneThreadGetsAVariant(t *testing.T) {
	v := &variant{Binding: stored.Binding{Code: new(stored.Code)}}
	m := &method{past: past{variants: []*variant{v}}}
	if first, second := m.claimVariants(v.Loop()), m.claimVariants(v.Loop()); len(first) != 1 || len(second) != 0 {
		t.Fatalf("two threads got %d and %d variants, want 1 and 0", len(first), len(second))
	}
	v.state, m.past.trying = used, false
	if late := m.claimVariants(v.Loop()); len(late) != 0 || m.past.trying {
		t.Fatal("a variant was given out again after its installation")
	}
}
