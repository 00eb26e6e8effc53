package loop

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// bulkTrips is how many trips of vector code or of a bulk routine take about as long as one ordinary trip.
const bulkTrips = 16

// replaceIdiom hands a loop that only fills or copies array elements to a bulk routine.
func (e *editor) replaceIdiom(s Settings) (changed bool) {
	const leastTrips = 24 // to pay for the call
	work := slices.DeleteFunc(e.work(), func(v *ir.Value) bool { return v.Op.IsPure() })
	if len(work) == 0 || e.trips < leastTrips || e.otherExits || !e.onlyCounts() {
		return false
	}
	store := work[len(work)-1]
	if store.Op != ir.Store || isRaw(store) || e.direction(store) == 0 {
		return false
	}
	value := store.Args[1]
	isStoreCheck := func(v *ir.Value) bool {
		return v.Op == ir.Guard && v.Cond == ir.Storable && v.Args[0] == store.Args[0] && v.Args[1] == value
	}
	switch {
	case s.Fills && len(work) == 1 && e.isInvariant(value):
		e.inStrips(1, s.StripTrips*bulkTrips, func(count *ir.Value) {
			e.bulk(ir.FillElements, store, store.Args[0], e.lowestIndex(store, count), count, value)
			e.advance(count)
		})
	case s.Copies && work[0] == value && value.Op == ir.Load && e.direction(value) == e.direction(store) && sameElements(value, store) &&
		(len(work) == 2 || len(work) == 3 && isStoreCheck(work[1])):
		e.inStrips(1, s.StripTrips*bulkTrips, func(count *ir.Value) {
			from, to := value.Args[0], store.Args[0]
			if len(work) == 3 {
				e.require(fold.Is(e.ClassOf(from), ir.Eq, e.ClassOf(to)), unlikely)
			}
			e.requireApart(value, store, count)
			e.bulk(ir.CopyElements, store, from, e.lowestIndex(value, count), to, e.lowestIndex(store, count), count)
			e.advance(count)
		})
	default:
		return false
	}
	return true
}

func (e *editor) bulk(op ir.Op, store *ir.Value, args ...*ir.Value) {
	v := e.F.NewValue(op, ir.Void, args...)
	v.Access = store.Access
	e.Add(v)
}

// lowestIndex computes the least index that an access has in the next count trips.
func (e *editor) lowestIndex(access, count *ir.Value) *ir.Value {
	if e.direction(access) > 0 {
		return e.now(access.Index())
	}
	return e.after(access.Index(), e.WithConst(ir.Add, count, -1))
}
