package past

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/policy"
	"dewar/internal/jit/stored"
	"dewar/internal/vm"
)

// Record is what earlier runs left for a method, and what this one has saved of it.
type Record struct {
	method *vm.Method

	history   []byte        // see stored.History
	Counts    policy.Counts // that the history covers
	savedWork uint64        // of the profile that was last saved

	variants []*Variant     // the newest first
	obstacle facts.Obstacle // the last that one of them met

	restored bool // see TakeHistory
	hadCode  bool // when the record was made; it never changes
	claimed  bool // a thread is binding variants
	recalled bool // one of them has been installed
	settled  bool // the store has variants that are no longer here: see Settle
	saved    bool // the history

	// Since the last save, a guess has failed in the method, or its variants have changed.
	trapped, changed bool
}

// Variant is one stored compilation of a method. There may be several, since code that was compiled late in a run
// needs classes that the next run has not come to when it first calls the method.
type Variant struct {
	stored.Binding
	state     variantState
	fresh     bool // compiled in this run, so that its bytes are in Go's heap and not in a file
	shareable bool
}

type variantState uint8

const (
	waiting  variantState = iota
	used                  // installed in this run, or stored by it
	foreign               // perhaps of another class of that name, in another loader
	outdated              // never of use again
)

// mostVariants bounds the stored compilations of one entry of a method.
const mostVariants = 3

// IsKnown reports whether earlier runs have left a history.
func (r *Record) IsKnown() bool { return r.history != nil }

// TakeHistory returns the history the first time, and otherwise nil.
func (r *Record) TakeHistory() *stored.History {
	if r.history == nil || r.restored {
		return nil
	}
	r.restored = true
	return stored.DecodeHistory(r.history)
}

// HadCode reports whether earlier runs have left code. It needs no lock.
func (r *Record) HadCode() bool { return r.hadCode }

// AwaitsCode reports whether the method has stored code for its calls that may yet become usable.
func (r *Record) AwaitsCode() bool {
	return slices.ContainsFunc(r.variants, func(v *Variant) bool { return v.state == waiting && v.Loop() == code.NoOSR })
}

// Claim returns the waiting variants for the entries that lack code. If there are any, no other thread gets one until Release.
// Choosing and claiming are one step: a variant that is bound again after its installation would give away the roots
// of the running code.
func (r *Record) Claim(lacksCode func(loop int) bool) (wanted []*Variant) {
	if r.claimed {
		return nil
	}
	for _, v := range r.variants {
		if v.state == waiting && lacksCode(v.Loop()) {
			wanted = append(wanted, v)
		}
	}
	r.claimed = len(wanted) != 0
	return wanted
}

// Release ends a Claim.
func (r *Record) Release() { r.claimed = false }

// Installed is told of a variant that has been bound and is in use.
func (c *Cache) Installed(r *Record, v *Variant) {
	v.state, r.recalled = used, true
	c.topic.Hit()
}

// Obstructed is told of a variant that could not be bound.
func (c *Cache) Obstructed(r *Record, v *Variant, obstacle facts.Obstacle) {
	if !r.obstacle.IsPermanent() {
		r.obstacle = obstacle
	}
	if r.method.Class.Loader.BuiltIn == vm.NotBuiltIn && (obstacle.Cause == facts.ClassChanged || obstacle.Cause == facts.BodyChanged) {
		v.state = foreign
	} else if obstacle.IsPermanent() {
		r.Outdate(v)
		if f := obstacle.Field; f != nil && f.Flags.IsStatic() && f.Kind() != classfile.Reference {
			c.distrust(f)
		}
	}
}

// Add is told of a new variant as its code is installed.
func (r *Record) Add(v *Variant) {
	if r.settled {
		v.Code = nil
		return
	}
	kept := 0
	r.changed = true
	r.variants = slices.DeleteFunc(slices.Insert(r.variants, 0, v), func(other *Variant) bool {
		if other.Loop() != v.Loop() {
			return false
		}
		if other.state != outdated {
			kept++
		}
		return other.state == outdated || kept > mostVariants
	})
}

// Outdate keeps later runs from using a variant, which may be nil.
func (r *Record) Outdate(v *Variant) {
	if v != nil {
		v.state, r.changed, r.settled = outdated, true, false
	}
}

// Trapped says that a guess has failed in the method, which later runs should know.
func (r *Record) Trapped() { r.trapped = true }

// ForgetUnloaded drops what refers to classes that have been unloaded.
func (r *Record) ForgetUnloaded() {
	if r.obstacle.IsOfUnloadedClass() {
		r.obstacle = facts.Obstacle{}
	}
	if r.claimed {
		return // Bind sees to it
	}
	for _, v := range r.variants {
		v.ForgetUnloaded()
	}
}
