package stored

import (
	"encoding/binary"
	"math"
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/profile"
	"dewar/internal/vm"
	"dewar/internal/warm/contentkey"
)

// History is what earlier runs learned about a method. It is only advice, so it is kept when the method changes,
// and it is written in a form that later builds of dewar read: docs/stored-code.md has the format.
type History struct {
	Calls, Loops uint32
	HasCaught    bool
	codeBytes    uint64
	traps        []Trap
	cells        []cell
}

const caughtFlag = 1

// Trap is a guess that has failed.
type Trap struct {
	BCI    int
	Reason code.TrapReason
}

// cell is the profile of one instruction.
type cell struct {
	op      bytecode.Op
	counts  []uint32 // as they lie in the profile, but for the rows of classes
	classes []classCount
}

type classCount struct {
	name  string
	key   contentkey.Key
	count uint32
}

// ProfileKey names a method's History. Hidden classes share their names, so those go by their content.
func ProfileKey(m *vm.Method) contentkey.Key {
	var buffer [256]byte
	text := append(buffer[:0], m.Class.Name...)
	if m.Class.IsHidden() {
		text = append(text, m.Class.Content[:]...)
	}
	return contentkey.OfName(append(append(append(text, '.'), m.Name...), m.Descriptor...))
}

// liveCell is a cell of a profile in memory.
type liveCell struct {
	op     bytecode.Op
	counts []uint32
	rows   []profile.Row
}

// usualCells fit on the stack.
const usualCells = 128

// liveCells appends the cells of a method's profile.
func liveCells(cells []liveCell, m *vm.Method) []liveCell {
	body, p := m.Code().Bytes, profile.Of(m.Meta)
	if p == 0 {
		return cells
	}
	for bci := range body {
		switch at, op := p.Cell(bci), bytecode.Op(body[bci]); {
		case at == 0:
		case op.Has(bytecode.Switches):
			cells = append(cells, liveCell{op: op, counts: mem.Slice[uint32](at, 1+bytecode.DecodeSwitch(body, bci).Cases)})
		case op.Has(bytecode.Branches):
			cells = append(cells, liveCell{op: op, counts: mem.Slice[uint32](at, 2)})
		default:
			types := mem.At[profile.Types](at)
			cells = append(cells, liveCell{op, mem.Slice[uint32](mem.Of(&types.Other), 2), types.Rows[:]})
		}
	}
	return cells
}

// leastProfiled is the number of calls and back edges below which a profile says too little to be worth writing.
const leastProfiled = 64

// EncodeHistory writes down a method's counts, its failed guesses and its profile, if it has one.
func EncodeHistory(m *vm.Method, calls, loops uint32, traps []Trap) []byte {
	data := make([]byte, 0, 16)
	put := func(values ...int) {
		for _, v := range values {
			data = binary.AppendUvarint(data, uint64(v))
		}
	}
	putText := func(s string) { put(len(s)); data = append(data, s...) }

	flags := 0
	if m.HasCaught.Load() {
		flags |= caughtFlag
	}
	put(int(calls), int(loops), flags, len(m.Code().Bytes), len(traps))
	for _, t := range traps {
		put(t.BCI)
		putText(t.Reason.String())
	}
	cells := make([]liveCell, 0, usualCells)
	if calls+loops >= leastProfiled {
		cells = liveCells(cells, m)
	}
	data = slices.Grow(data, 24*len(cells))
	put(len(cells))
	for _, c := range cells {
		put(int(c.op), len(c.counts))
		for _, count := range c.counts {
			put(int(count))
		}
		for _, row := range c.rows {
			if row.Class != 0 {
				class := vm.ClassByID(row.Class)
				putText(class.Name)
				putText(string(class.Key[:]))
				put(int(row.Count))
			}
		}
		putText("")
	}
	return data
}

// reader gives zeros once the data has run out or is malformed.
type reader []byte

func (r *reader) number() uint64 {
	v, n := binary.Uvarint(*r)
	if n <= 0 {
		*r = nil
		return 0
	}
	*r = (*r)[n:]
	return v
}

// length reads the number of items that follow, each of which takes at least a byte.
func (r *reader) length() int { return int(min(r.number(), uint64(len(*r)))) }

func (r *reader) text() []byte {
	n := min(r.length(), len(*r))
	text := (*r)[:n]
	*r = (*r)[n:]
	return text
}

// DecodeCounts is the quick part of DecodeHistory.
func DecodeCounts(data []byte) (calls, loops uint32) {
	r := reader(data)
	return uint32(r.number()), uint32(r.number())
}

// DecodeHistory reads what EncodeHistory wrote.
func DecodeHistory(data []byte) *History {
	r := reader(data)
	h := &History{Calls: uint32(r.number()), Loops: uint32(r.number()), HasCaught: r.number()&caughtFlag != 0, codeBytes: r.number()}
	for range r.length() {
		bci, name := int(uint16(r.number())), string(r.text())
		for reason := range code.TrapReasonCount {
			if reason.String() == name {
				h.traps = append(h.traps, Trap{bci, reason})
			}
		}
	}
	h.cells = make([]cell, r.length())
	for i := range h.cells {
		c := &h.cells[i]
		c.op, c.counts = bytecode.Op(r.number()), make([]uint32, r.length())
		for j := range c.counts {
			c.counts[j] = uint32(r.number())
		}
		for name := r.text(); len(name) != 0; name = r.text() {
			class := classCount{name: string(name)}
			copy(class.key[:], r.text())
			class.count = uint32(r.number())
			c.classes = append(c.classes, class)
		}
	}
	return h
}

// HasProfile reports whether the method was profiled.
func (h *History) HasProfile() bool { return len(h.cells) != 0 }

// Traps returns the failed guesses, unless the method has changed so that their places may be wrong.
func (h *History) Traps(m *vm.Method) []Trap {
	if h.codeBytes != uint64(len(m.Code().Bytes)) {
		return nil
	}
	return h.traps
}

// Restore adds to a method's profile. If the method has changed, that is the cells before and after the change.
// Classes that are not loaded are left out, as they have no instances.
func (h *History) Restore(m *vm.Method) {
	live, old := liveCells(make([]liveCell, 0, usualCells), m), h.cells
	fits := func(l liveCell, c cell) bool { return l.op == c.op && len(l.counts) == len(c.counts) }
	for len(live) != 0 && len(old) != 0 && fits(live[0], old[0]) {
		live[0].add(old[0], m.Class.Loader)
		live, old = live[1:], old[1:]
	}
	for l, o := len(live)-1, len(old)-1; l >= 0 && o >= 0 && fits(live[l], old[o]); l, o = l-1, o-1 {
		live[l].add(old[o], m.Class.Loader)
	}
}

// addCount leaves room to go on counting.
func addCount(to *uint32, count uint32) {
	*to = uint32(min(uint64(*to)+uint64(count), math.MaxInt32/2))
}

func (l liveCell) add(c cell, loader *vm.Loader) {
	for i, count := range c.counts {
		addCount(&l.counts[i], count)
	}
	for _, seen := range c.classes {
		class := vm.ClassByKey(seen.key)
		if class == nil {
			class = loader.Find(seen.name)
		}
		if class != nil && class.State() != meta.Loaded && (class.IsArray() || class.Meta.Flags&meta.Abstract == 0) {
			l.addClass(class.ID(), seen.count)
		}
	}
}

func (l liveCell) addClass(id meta.ClassID, count uint32) {
	for i := range l.rows {
		if row := &l.rows[i]; row.Class == id || row.Class == 0 {
			row.Class = id
			addCount(&row.Count, count)
			return
		}
	}
	addCount(&l.counts[0], count)
}
