package store

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math/bits"
	"os"
	"slices"
	"time"
	"unsafe"
)

const (
	// A file is rewritten once what was appended outweighs what it began with, and this much.
	minRewriteBytes = 1 << 20
	// A rewrite drops the records that no run is known to have used for this long.
	staleDays = 30
)

// entry is a record on its way to a file.
type entry struct {
	name
	value []byte // nil deletes
	day   uint32
	order uint64 // records that were put together stay together
}

func dayOf(t time.Time) uint32 { return uint32(t.Unix() / (24 * 60 * 60)) }

// writer appends records and then a table.
type writer struct {
	file   *os.File
	out    *bufio.Writer
	header header
	slots  map[name]uint64 // offsets in words
}

func newWriter(to *os.File, h header) *writer {
	return &writer{to, bufio.NewWriterSize(io.NewOffsetWriter(to, int64(h.Bytes)), 64<<10), h, map[name]uint64{}}
}

// write leaves errors to the flush.
func (w *writer) write(data []byte) {
	n, _ := w.out.Write(data)
	w.header.Bytes += uint64(n)
}

// finish writes entries and one of the tables, and commits them by writing the header.
func (w *writer) finish(entries []entry, table int) error {
	var padding [wordBytes]byte
	r := new(record)
	for _, e := range entries {
		*r = record{Day: e.day, name: e.name, Bytes: uint32(len(e.value))}
		if e.value == nil {
			r.Deleted = 1
		}
		r.Sum = r.sum(e.value)
		w.slots[e.name] = w.header.Bytes / wordBytes
		w.write(bytesOf(r))
		w.write(e.value)
		w.write(padding[:-len(e.value)&(wordBytes-1)])
	}
	slots := make([]uint64, 1<<bits.Len(uint(len(w.slots)*3/2)))
	mask := uint64(len(slots) - 1)
	for n, offset := range w.slots {
		hash := n.hash()
		index := hash & mask
		for slots[index] != 0 {
			index = (index + 1) & mask
		}
		slots[index] = hash&^offsetMask | offset
	}
	w.header.Tables[table] = extent{w.header.Bytes, uint64(len(slots))}
	w.write(unsafe.Slice((*byte)(unsafe.Pointer(&slots[0])), len(slots)*wordBytes))
	if err := w.out.Flush(); err != nil {
		return err
	}
	w.header.Sum = w.header.sum()
	_, err := w.file.WriteAt(bytesOf(&w.header), 0)
	return err
}

// appendTo adds entries to the file that old maps.
func appendTo(to *os.File, old *file, entries []entry) error {
	w := newWriter(to, old.header)
	for slot, r := range old.records(&old.tables[0]) {
		w.slots[r.name] = slot & offsetMask
	}
	err := w.finish(entries, 0)
	if err != nil {
		_ = to.Truncate(int64(old.Bytes)) // gives the space back; no reader looks beyond its header's size
	}
	return err
}

// replace writes a whole file beside path and renames it.
func (s *Store) replace(path, temporary string, mode os.FileMode, entries []entry) error {
	_ = os.Remove(temporary)
	to, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	h := header{Magic: [8]byte([]byte(magic)), JDK: KeyOf(s.config.JDK), Build: s.build, Bytes: uint64(headerBytes)}
	if err = newWriter(to, h).finish(entries, 1); err == nil && s.WritesAOT() {
		err = to.Sync() // or a power cut could leave neither the user's old file nor the new
	}
	if err = errors.Join(err, to.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

func sizeOf(entries []entry) (bytes int64) {
	for _, e := range entries {
		bytes += int64(recordBytes + len(e.value) + 3*wordBytes)
	}
	return bytes
}

func (s *Store) needsRewrite(old *file, scope Scope, entries []entry) bool {
	base, after := int64(old.Tables[1].Offset), int64(old.Bytes)+sizeOf(entries)
	first := s.files[scope]
	return old.Build != s.build || old.damaged.Load() || first != nil && first.damaged.Swap(false) ||
		after-base > max(base, minRewriteBytes) || after > s.config.fileLimit()
}

// survivors returns the records of old that a rewrite keeps beside the new entries, in their old order.
func (s *Store) survivors(old *file, scope Scope, entries []entry) (kept []entry) {
	seen, today, first := map[name]bool{}, dayOf(s.config.now()), s.files[scope]
	for _, e := range entries {
		seen[e.name] = true
	}
	for i := range old.tables {
		for slot, r := range old.records(&old.tables[i]) {
			if seen[r.name] || r.Kind >= firstTied && old.Build != s.build {
				continue
			}
			seen[r.name] = true
			e := entry{r.name, old.get(r.name), r.Day, slot & offsetMask}
			if first != nil && first.wasRead(r.name) {
				e.day = today
			}
			if e.value != nil && e.day+staleDays >= today {
				kept = append(kept, e)
			}
		}
	}
	// Room is left for appending, or a full file would be rewritten at every save.
	if excess := sizeOf(kept) + sizeOf(entries) - s.config.fileLimit()*3/4; excess > 0 {
		slices.SortFunc(kept, func(a, b entry) int { return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.order, b.order)) })
		for ; excess > 0 && len(kept) > 0; kept = kept[1:] {
			excess -= sizeOf(kept[:1])
		}
	}
	slices.SortFunc(kept, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	return kept
}
