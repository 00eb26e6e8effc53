package past

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/policy"
	"dewar/internal/jit/stored"
	"dewar/internal/meta"
	"dewar/internal/vm"
	"dewar/internal/warm/store"
)

// NewVariant makes fresh code ready for the store at once, on the compiler's thread, so that little is left for the exit.
// It returns nil if the code is not to be stored.
func (c *Cache) NewVariant(namer *stored.Namer, compiled *code.Compiled, record *facts.Record) *Variant {
	if !c.Store.Writable() {
		return nil
	}
	c.topic.Miss()
	if f := stored.FindPrivate(record); f != nil {
		c.distrust(f)
		return nil
	}
	symbolic, err := namer.Symbolise(compiled, record, c.sharedEnd)
	if err != nil {
		return nil
	}
	return &Variant{Binding: stored.Binding{Code: symbolic}, state: used, fresh: true, shareable: isShareable(symbolic, record)}
}

// isShareable picks the class library's code, but not if it dispatches on a receiver:
// another program's classes would make its profile misleading.
func isShareable(c *stored.Code, record *facts.Record) bool {
	return c.IsOfBootClasses() &&
		!slices.ContainsFunc(record.Links, func(l facts.Link) bool { return l.Mode == meta.CallVirtual || l.Mode == meta.CallInterface })
}

// SaveCode stores a method's variants if they have changed, and reports whether they had.
func (c *Cache) SaveCode(r *Record) bool {
	if !r.changed {
		return false
	}
	r.changed = false
	var data []byte
	for _, v := range r.variants {
		switch {
		case v.state == outdated:
		case data == nil:
			data = slices.Clip(v.Bytes())
		default:
			data = append(data, v.Bytes()...)
		}
	}
	if key := c.codeKey(r.method); data == nil {
		c.Store.Delete(store.Code, key, store.Program)
	} else {
		c.Store.Put(store.Code, key, data, store.Program)
	}
	return true
}

// Settle follows SaveCode in a long run, and lets go of the variants that this run has compiled, which take ten times the room
// of their code. A method's variants are stored together, so from then on it stores no more, unless one becomes outdated.
func (r *Record) Settle() {
	r.variants = slices.DeleteFunc(r.variants, func(v *Variant) bool {
		if v.fresh {
			v.Code, r.settled = nil, r.settled || v.state != outdated
		}
		return v.fresh
	})
}

// ShareCode gives a variant, which may be nil, to other programs unless they have one. It reports whether it did.
func (c *Cache) ShareCode(r *Record, v *Variant) bool {
	key := c.codeKey(r.method)
	if v == nil || v.Code == nil || !v.shareable || c.Store.WritesAOT() || c.Store.GetIn(store.Shared, store.Code, key) != nil {
		return false
	}
	c.Store.Put(store.Code, key, v.Bytes(), store.Shared)
	return true
}

// ShareHistory gives other programs a method's history unless they have one.
func (c *Cache) ShareHistory(m *vm.Method, encode func() []byte) {
	if key := stored.ProfileKey(m); c.Store.GetIn(store.Shared, store.Profile, key) == nil {
		c.Store.Put(store.Profile, key, encode(), store.Shared)
	}
}

// SaveHistory stores a method's history if that says enough that is new. Its profile covers so much work.
func (c *Cache) SaveHistory(r *Record, work uint64, isWarm bool, encode func() []byte) {
	isSlight := !isWarm || !c.Store.WantsDetail() && work < policy.Trustworthy/10
	if isSlight && !r.trapped && len(r.variants) == 0 && !r.settled {
		return
	}
	// A profile that has not grown by half says nothing new.
	if known := max(r.Counts.Work(), r.savedWork); (r.IsKnown() || r.saved) && !r.trapped && work <= known+known/2 {
		return
	}
	c.Store.Put(store.Profile, stored.ProfileKey(r.method), encode(), store.Program)
	r.savedWork, r.saved, r.trapped = work, true, false
}

// Explain notes why none of a method's stored code was used, if it had some and the obstacle was permanent, or was not.
func (c *Cache) Explain(r *Record, permanent bool) {
	if r.recalled || !r.obstacle.Exists() || r.obstacle.IsPermanent() != permanent {
		return
	}
	reason := r.obstacle.String()
	if r.obstacle.Cause == facts.BodyChanged && r.obstacle.Method == r.method {
		reason = "it changed"
	}
	c.topic.Reject(classfile.ToUTF8(r.method.Class.String()+"."+r.method.Name), classfile.ToUTF8(reason))
}
