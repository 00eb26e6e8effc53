package gc

import (
	"cmp"
	"fmt"
	"slices"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Corruption is the panic of a heap that fails verification. It is always a fault in the VM.
type Corruption string

func (c Corruption) Error() string { return string(c) }

// verifier walks the old space and all that is reachable from it or from a root. It shares no tracing code with
// the collectors. In a map of its own it marks just the first word of each object.
//
// Once a cycle has finished marking, only marked objects count, so a reference to any other shows a fault in marking.
type verifier struct {
	*Heap
	when             string
	unchecked, young []object.Ref // found, and yet to be checked
}

func (h *Heap) verify(when string) {
	v := &verifier{Heap: h, when: when}
	defer func() {
		for _, s := range h.occupied() {
			clear(h.verified.words(s.filled()))
		}
	}()
	v.walkOld()
	v.checkHoles()

	for _, slot := range h.roots.slots {
		v.checkSlot(slot, 0)
	}
	for at, end := rootArea(); at < end; at += object.RefBytes {
		v.checkSlot(object.Slot(at), 0)
	}
	for at := h.handles.weakStart; at < h.handles.weakTop; at += object.RefBytes {
		v.checkSlot(object.Slot(at), 0)
	}
	for _, ref := range v.unchecked {
		v.checkFields(ref)
	}
	for len(v.young) > 0 {
		ref := v.young[len(v.young)-1]
		v.young = v.young[:len(v.young)-1]
		v.checkFields(ref)
	}
}

func (v *verifier) walkOld() {
	old, markedOnly := &v.old, v.cycle.phase.knowsTheDead()
	for at := old.start; at < old.top; {
		ref := object.RefAt(at)
		var end mem.Addr
		switch {
		case markedOnly && !v.live.isMarked(ref):
			at = v.live.next(liveBits, at, old.top)
			continue
		case !markedOnly && at%cardBytes == 0 && *old.starts.entry(at) == 0:
			at += cardBytes
			continue
		case !markedOnly && ref.ClassID() == 0 && *ref.Mark() != 0:
			end = at + gapBytes(ref)
		case !v.isObject(ref, &old.space):
			v.fail("the old space has a bad header %#016x at %#x", *mem.At[uint64](at), at)
		default:
			end = at + mem.Addr(ref.Bytes())
			v.verified.mark(ref, object.Alignment)
			v.unchecked = append(v.unchecked, ref)
		}
		if markedOnly && v.live.next(deadBits, at, end) != end {
			v.fail("the object at %#x is only partly marked", at)
		}
		for card := cardEnd(at); card < end; card += cardBytes {
			if *old.starts.entry(card) != ref {
				v.fail("the card at %#x does not lead to its object at %#x", card, at)
			}
		}
		at = end
	}
	if v.cycle.phase == resting && v.live.next(liveBits, old.start, old.top) != old.top {
		v.fail("marks are left from the last collection")
	}
}

func (v *verifier) checkHoles() {
	var holes []span
	for k := range v.old.holes.classes {
		for _, entry := range v.old.holes.classes[k].entries() {
			holes = append(holes, holeOf(entry))
		}
	}
	slices.SortFunc(holes, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	bytes, lastEnd := 0, v.old.start
	for _, hole := range holes {
		if hole.start < lastEnd || hole.end > v.old.top || slices.Max(v.old.starts.entries(hole)) != 0 || v.evacuation.isChosen(hole.start) {
			v.fail("the hole from %#x to %#x is not free", hole.start, hole.end)
		}
		bytes, lastEnd = bytes+hole.bytes(), hole.end
	}
	if v.old.unsweptEnd == 0 && bytes != v.old.holeBytes {
		v.fail("the holes have %d bytes, not %d", bytes, v.old.holeBytes)
	}
}

func (v *verifier) fail(format string, args ...any) {
	panic(Corruption(fmt.Sprintf("heap verification %s GC(%d): ", v.when, v.Collections()) + fmt.Sprintf(format, args...)))
}

func (v *verifier) isObject(ref object.Ref, s *space) bool {
	id := ref.ClassID()
	if id < mem.MetaStart || int(id-mem.MetaStart) >= mem.Meta.Span() || id%16 != 0 || id.Get().Shape > meta.PhantomReference {
		return false
	}
	return ref.Bytes() >= object.HeaderBytes && ref.Bytes() <= int(s.top-ref.Addr())
}

func (v *verifier) checkFields(ref object.Ref) {
	class := ref.Class()
	for _, run := range class.Runs() {
		for i := range run.Count {
			v.checkSlot(ref.Slot(run.Offset+i*object.RefBytes), ref)
		}
	}
	if class.Shape == meta.ObjectArray {
		for i := range ref.Length() {
			v.checkSlot(ref.Element(i), ref)
		}
	} else if class.Shape >= meta.SoftReference {
		for _, slot := range v.references.slots(ref) {
			v.checkSlot(slot, ref)
		}
	}
}

// checkSlot checks a field of holder, or a root if that is null.
func (v *verifier) checkSlot(slot object.Slot, holder object.Ref) {
	ref, at := slot.Load(), mem.Addr(slot)
	if ref == 0 {
		return
	}
	inOld := v.old.contains(at)
	if (inOld || mem.Roots.Contains(at)) && cardsOf(at, at+1)[0] != mem.CardDirty {
		if v.IsYoung(ref) {
			v.fail("%s holds the young %#x, but its card is clean", describe(slot, holder), ref.Addr())
		}
		if e := &v.evacuation; inOld && v.cycle.phase == evacuating && *e.rankAt(ref.Addr()) > *e.listedWith(at) && !v.cycle.revisit.has(at) {
			v.fail("%s holds %#x, which is to move, but its card is not remembered", describe(slot, holder), ref.Addr())
		}
	}
	for _, s := range v.occupied() {
		if !s.contains(ref.Addr()) {
			continue
		}
		if v.verified.isMarked(ref) {
			return
		}
		if s != &v.old.space && v.isObject(ref, s) {
			v.verified.mark(ref, object.Alignment)
			v.young = append(v.young, ref)
			return
		}
	}
	v.fail("%s holds %#x, which is not an object or was not marked", describe(slot, holder), ref.Addr())
}

func describe(slot object.Slot, holder object.Ref) string {
	if holder == 0 {
		return fmt.Sprintf("the root at %#x", slot)
	}
	return fmt.Sprintf("offset %d of the object at %#x (class %#x, number %d)",
		mem.Addr(slot)-holder.Addr(), holder.Addr(), holder.ClassID(), holder.Class().Index)
}
