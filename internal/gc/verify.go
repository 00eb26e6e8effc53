package gc

import (
	"fmt"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Corruption is the panic of a heap that fails verification. It is always a fault in the VM.
type Corruption string

func (c Corruption) Error() string { return string(c) }

// verifier walks the old space and all that is reachable from it or from a root. It shares no tracing code with
// the collectors. In the live map it marks just the first word of each object.
type verifier struct {
	*Heap
	when  string
	young []object.Ref // reached, and yet to be checked
}

func (h *Heap) verify(when string) {
	v := &verifier{Heap: h, when: when}
	defer h.clearMarks()
	for at := h.old.start; at < h.old.top; {
		ref := object.RefAt(at)
		if !v.isObject(ref, &h.old) {
			v.fail("the old space has a bad header %#016x at %#x", *mem.At[uint64](at), at)
		}
		end := at + mem.Addr(ref.Bytes())
		for card := mem.AlignUp(at, cardBytes); card < end; card += cardBytes {
			if *h.starts.entry(card) != ref {
				v.fail("the card at %#x does not lead to its object at %#x", card, at)
			}
		}
		h.live.mark(ref, object.Alignment)
		at = end
	}

	for _, slot := range h.roots.slots {
		v.checkSlot(slot, 0)
	}
	for at, end := rootArea(); at < end; at += object.RefBytes {
		v.checkSlot(object.Slot(at), 0)
	}
	for at := h.handles.weakStart; at < h.handles.weakTop; at += object.RefBytes {
		v.checkSlot(object.Slot(at), 0)
	}
	for at := h.old.start; at < h.old.top; at += mem.Addr(object.RefAt(at).Bytes()) {
		v.checkFields(object.RefAt(at))
	}
	for len(v.young) > 0 {
		ref := v.young[len(v.young)-1]
		v.young = v.young[:len(v.young)-1]
		v.checkFields(ref)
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
	if ref.Addr() >= v.youngStart() && v.needsCard(at) && cardsOf(at, at+1)[0] != mem.CardDirty {
		v.fail("%s holds the young %#x, but its card is clean", describe(slot, holder), ref.Addr())
	}
	for _, s := range v.occupied() {
		if !s.contains(ref.Addr()) {
			continue
		}
		if v.live.isMarked(ref) {
			return
		}
		if s != &v.old && v.isObject(ref, s) {
			v.live.mark(ref, object.Alignment)
			v.young = append(v.young, ref)
			return
		}
	}
	v.fail("%s holds %#x, which is not an object", describe(slot, holder), ref.Addr())
}

func (v *verifier) needsCard(slot mem.Addr) bool {
	return mem.RootsStart <= slot && slot < mem.MetaStart || v.old.start <= slot && slot < v.cardsValidTo
}

func describe(slot object.Slot, holder object.Ref) string {
	if holder == 0 {
		return fmt.Sprintf("the root at %#x", slot)
	}
	return fmt.Sprintf("offset %d of the object at %#x (class %#x, number %d)",
		mem.Addr(slot)-holder.Addr(), holder.Addr(), holder.ClassID(), holder.Class().Index)
}
