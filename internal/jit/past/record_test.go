package past

import (
	"testing"

	"dewar/internal/jit/stored"
)

func newVariant(state variantState, fresh bool) *Variant {
	return &Variant{Binding: stored.Binding{Code: new(stored.Code)}, state: state, fresh: fresh}
}

func TestOnlyOneThreadGetsAVariant(t *testing.T) {
	v, always := newVariant(waiting, false), func(int) bool { return true }
	r := &Record{variants: []*Variant{v}}
	if first, second := r.Claim(always), r.Claim(always); len(first) != 1 || len(second) != 0 {
		t.Fatalf("two threads got %d and %d variants, want 1 and 0", len(first), len(second))
	}
	v.state = used
	r.Release()
	if late := r.Claim(always); len(late) != 0 || r.claimed {
		t.Fatal("a variant was given out again after its installation")
	}
}

func TestASettledMethodHoldsNoCodeAndKeepsWhatItHasStored(t *testing.T) {
	loaded, saved, late, mended := newVariant(waiting, false), newVariant(used, true), newVariant(used, true), newVariant(used, true)
	r := &Record{variants: []*Variant{saved, loaded}}
	r.Settle()
	if r.Add(late); saved.Code != nil || late.Code != nil || loaded.Code == nil || len(r.variants) != 1 || r.changed {
		t.Fatalf("only the variant from the file should be left, with nothing to save: %+v", r)
	}
	r.Outdate(saved)
	if r.Add(mended); mended.Code == nil || len(r.variants) != 2 || !r.changed {
		t.Fatalf("the variant whose guess has failed should be replaced: %+v", r)
	}
}
