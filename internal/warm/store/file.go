package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"iter"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A file is a log of records with two hash tables, mapped read-only:
//
//	header | records | base table | records | (old recent table) | records | recent table
//
// A save appends records and a new table of all that came after the base table, and then overwrites the header.
// Nothing else is ever overwritten, so readers take no lock, and a writer that dies leaves the file as it was.
type file struct {
	header
	data    []byte
	tables  [2]table // recent, base
	damaged atomic.Bool
}

type header struct {
	Magic      [8]byte
	JDK, Build Key
	Tables     [2]extent // recent, base
	Bytes      uint64
	_          uint32
	Sum        uint32
}

type extent struct{ Offset, Slots uint64 }

// A table is probed linearly. A slot is zero, or the upper half of a name's hash and a record's offset in words.
type table struct {
	slots []uint64
	read  []atomic.Uint32 // a bit for each slot whose record this run has checked
}

// record precedes a value, which is padded to a word.
type record struct {
	Sum uint32 // of the rest, from name on, and the value
	Day uint32 // when a run was last known to use it
	name
	Deleted uint16
	Bytes   uint32
}

const (
	magic        = "dewar\x00\x00\x01" // the last byte is the version of the layout
	wordBytes    = 8
	headerBytes  = int(unsafe.Sizeof(header{}))
	recordBytes  = int(unsafe.Sizeof(record{}))
	offsetMask   = 1<<32 - 1
	maxFileBytes = 4 << 30
)

var (
	errFormat   = errors.New("not a cache file that this dewar can read")
	errDamaged  = errors.New("truncated or damaged")
	errTooLarge = errors.New("larger than the limit of 4 GiB")
)

func bytesOf[T any](p *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)) }

func (h *header) sum() uint32 { return crc32.ChecksumIEEE(bytesOf(h)[:unsafe.Offsetof(h.Sum)]) }

func (r *record) sum(value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(bytesOf(r)[unsafe.Offsetof(r.name):]), crc32.IEEETable, value)
}

func (n name) hash() uint64 {
	const odd = 0x9E3779B97F4A7C15
	h := (binary.LittleEndian.Uint64(n.Key[:]) ^ uint64(n.Kind)<<8 ^ uint64(n.Scope)) * odd
	h = (h ^ h>>32 ^ binary.LittleEndian.Uint64(n.Key[8:])) * odd
	return h ^ h>>32
}

func readHeader(fd int) (h header, err error) {
	// The header is read before the size, which a concurrent save makes larger first.
	n, err := unix.Pread(fd, bytesOf(&h), 0)
	var stat unix.Stat_t
	if err == nil {
		err = unix.Fstat(fd, &stat)
	}
	switch {
	case err != nil:
	case string(h.Magic[:]) != magic:
		err = errFormat
	case n < headerBytes || h.Sum != h.sum() || h.Bytes > uint64(stat.Size):
		err = errDamaged
	case h.Bytes > maxFileBytes:
		err = errTooLarge
	}
	return h, err
}

func mapBytes(fd int, h *header) ([]byte, error) {
	return unix.Mmap(fd, 0, int(h.Bytes), unix.PROT_READ, unix.MAP_SHARED)
}

// readFile gets the bytes from mapBytes or copyBytes. It does not keep the descriptor.
func readFile(fd int, bytes func(int, *header) ([]byte, error)) (f *file, err error) {
	f = &file{}
	if f.header, err = readHeader(fd); err != nil {
		return nil, err
	}
	if f.data, err = bytes(fd, &f.header); err != nil {
		return nil, err
	}
	for i, e := range f.Tables {
		if e.Offset > f.Bytes || e.Slots > (f.Bytes-e.Offset)/wordBytes {
			f.unmap()
			return nil, errDamaged
		}
		if e.Slots > 0 {
			f.tables[i] = table{unsafe.Slice((*uint64)(unsafe.Pointer(&f.data[e.Offset])), e.Slots), make([]atomic.Uint32, e.Slots/32+1)}
		}
	}
	return f, nil
}

func (f *file) unmap() { _ = unix.Munmap(f.data) }

// at returns the record that a slot points to, unchecked, or nil if it lies outside the file.
func (f *file) at(slot uint64) (*record, []byte) {
	start := int(slot&offsetMask)*wordBytes + recordBytes
	if start <= len(f.data) {
		r := (*record)(unsafe.Pointer(&f.data[start-recordBytes]))
		if end := start + int(r.Bytes); end <= len(f.data) {
			return r, f.data[start:end:end]
		}
	}
	f.damaged.Store(true)
	return nil, nil
}

// find returns the newest slot for a name, or a nil table.
func (f *file) find(n name) (*table, uint64) {
	return f.probe(n, func(slot uint64) bool {
		r, _ := f.at(slot)
		return r != nil && r.name == n
	})
}

// probe offers the slots that have a name's hash, the newest first, and returns the one that is accepted.
func (f *file) probe(n name, accept func(slot uint64) bool) (*table, uint64) {
	hash := n.hash()
	for i := range f.tables {
		t := &f.tables[i]
		for probe := range uint64(len(t.slots)) {
			index := (hash + probe) & uint64(len(t.slots)-1)
			slot := t.slots[index]
			if slot == 0 {
				break
			}
			if slot>>32 == hash>>32 && accept(slot) {
				return t, index
			}
		}
	}
	return nil, 0
}

func (t *table) wasRead(index uint64) bool { return t.read[index/32].Load()&(1<<(index%32)) != 0 }

func (f *file) wasRead(n name) bool {
	t, index := f.find(n)
	return t != nil && t.wasRead(index)
}

func (f *file) get(n name) []byte {
	t, index := f.find(n)
	if t == nil {
		return nil
	}
	r, value := f.at(t.slots[index])
	if !t.wasRead(index) {
		if r.Sum != r.sum(value) {
			f.damaged.Store(true)
			return nil
		}
		t.read[index/32].Or(1 << (index % 32))
	}
	if r.Deleted != 0 {
		return nil
	}
	return value
}

// records yields the slots of a table with their unchecked records.
func (f *file) records(t *table) iter.Seq2[uint64, *record] {
	return func(yield func(uint64, *record) bool) {
		for _, slot := range t.slots {
			if slot == 0 {
				continue
			}
			if r, _ := f.at(slot); r != nil && !yield(slot, r) {
				return
			}
		}
	}
}
