package gc

import (
	"iter"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// span is a range of addresses.
type span struct{ start, end mem.Addr }

func (s span) bytes() int    { return int(s.end - s.start) }
func (s span) isEmpty() bool { return s.end <= s.start }

// everywhere holds every slot.
func everywhere() span { return span{0, mem.HeapEnd} }

// runAt returns the slots of an object that a class's i-th run describes.
func runAt(class *meta.Class, i uint32, at mem.Addr) (start, end mem.Addr) {
	run := mem.At[meta.RefRun](class.RefRuns.Addr() + mem.Addr(i)*8)
	start = at + mem.Addr(run.Offset)
	return start, start + mem.Addr(run.Count)*object.RefBytes
}

// elements returns the slots of a reference array.
func elements(array object.Ref) (start, end mem.Addr) {
	return mem.Addr(array.Element(0)), mem.Addr(array.Element(array.Length()))
}

// sizeOf is Ref.Bytes for inner loops, which have the class at hand.
func sizeOf(ref object.Ref, class *meta.Class) mem.Addr {
	size := mem.Addr(class.InstanceBytes)
	if class.Shape-meta.PrimitiveArray <= meta.ObjectArray-meta.PrimitiveArray {
		size = (size + mem.Addr(ref.Length())<<(class.ElementShift&3) + object.Alignment - 1) &^ (object.Alignment - 1)
	}
	return size
}

// runsBeyondClass counts, by shape, the runs of slots that a class does not list.
var runsBeyondClass = [8]uint32{
	meta.ObjectArray: 1, meta.SoftReference: 2, meta.WeakReference: 2, meta.FinalReference: 2, meta.PhantomReference: 2,
}

// slotsOf yields the runs of an object's slots, strong or not, as far as they are within a span.
func (h *Heap) slotsOf(ref object.Ref, class *meta.Class, within span) iter.Seq2[mem.Addr, mem.Addr] {
	return func(yield func(start, end mem.Addr) bool) {
		for i := range class.RefRunCount + runsBeyondClass[class.Shape&7] {
			var start, end mem.Addr
			switch {
			case i < class.RefRunCount:
				start, end = runAt(class, i, ref.Addr())
			case class.Shape == meta.ObjectArray:
				start, end = elements(ref)
			default:
				start = mem.Addr(h.references.slots(ref)[(i-class.RefRunCount)&1])
				end = start + object.RefBytes
			}
			if !yield(max(start, within.start), min(end, within.end)) {
				return
			}
		}
	}
}

// A gap is unused memory between objects. Its header has no class, and its length in place of the mark word.
func writeGap(s span) {
	if !s.isEmpty() {
		*mem.At[uint64](s.start) = uint64(s.bytes() / object.Alignment)
	}
}

func gapBytes(gap object.Ref) mem.Addr { return mem.Addr(*gap.Mark()) * object.Alignment }

// survivors yields the objects of the survivor space.
func (h *Heap) survivors(yield func(object.Ref, *meta.Class) bool) {
	for at := h.from.start; at < h.from.top; {
		if ref := object.RefAt(at); ref.ClassID() == 0 {
			at += gapBytes(ref)
		} else if at += sizeOf(ref, ref.Class()); !yield(ref, ref.Class()) {
			return
		}
	}
}

// objectsIn yields the old objects that overlap a span, which begins a card. With markedOnly it reads no other
// header, and so is safe beside running threads, and among dead objects whose classes are gone.
func (h *Heap) objectsIn(s span, markedOnly bool) iter.Seq2[object.Ref, *meta.Class] {
	return func(yield func(object.Ref, *meta.Class) bool) {
		at := s.start
		if first := *h.old.starts.entry(at); first != 0 && (!markedOnly || h.live.isMarked(object.RefAt(at))) {
			at = first.Addr()
		}
		for at < s.end {
			ref := object.RefAt(at)
			switch {
			case markedOnly && !h.live.isMarked(ref):
				at = h.live.next(liveBits, at, s.end)
			case at%cardBytes == 0 && *h.old.starts.entry(at) == 0:
				at += cardBytes // of a hole
			case ref.ClassID() == 0:
				at += gapBytes(ref)
			default:
				class := ref.Class()
				if at += sizeOf(ref, class); !yield(ref, class) {
					return
				}
			}
		}
	}
}

// objectStarts is a table that holds, for each card of the old space, the object or gap that covers its first byte,
// or null if the card is part of a hole.
type objectStarts mem.Addr

func (t objectStarts) entry(a mem.Addr) *object.Ref {
	return mem.At[object.Ref](mem.Addr(t) + a>>mem.CardShift*object.RefBytes)
}

func (t objectStarts) record(start, end mem.Addr) {
	for card := (start + cardBytes - 1) &^ (cardBytes - 1); card < end; card += cardBytes {
		*t.entry(card) = object.RefAt(start)
	}
}

// entries returns those of a span of whole cards.
func (t objectStarts) entries(s span) []object.Ref {
	return mem.Slice[object.Ref](mem.Of(t.entry(s.start)), s.bytes()/cardBytes)
}
