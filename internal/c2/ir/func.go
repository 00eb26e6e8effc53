package ir

import (
	"iter"

	"dewar/internal/code"
	"dewar/internal/meta"
)

// Func is the graph of one compilation. Its storage is used again after Reset, so nothing may outlive that.
type Func struct {
	Name    string
	Method  meta.MethodID
	OSRBCI  int      // or code.NoOSR
	Blocks  []*Block // the entry first
	Loops   []*Loop  // outer before inner; made by Analyse
	Kernels []*Kernel

	Trace  *code.Trace
	Origin code.Origin // of the values that are made from now on

	values      slab[Value]
	blocks      slab[Block]
	states      slab[State]
	lists       []*Value
	constants   map[constantKey]*Value
	aliases     map[uint64]Alias
	aliasCounts [2]Alias
	members     [][]*Block // for gatherLoops
}

type constantKey struct {
	aux  int64
	op   Op
	kind Kind
}

// slab hands out numbered items from chunks that are kept.
type slab[T any] struct {
	chunks []*[chunkItems]T
	count  int32
}

const chunkItems = 128

func (s *slab[T]) next() (item *T, id int32) {
	if id = s.count; int(id/chunkItems) == len(s.chunks) {
		s.chunks = append(s.chunks, new([chunkItems]T))
	}
	s.count++
	return s.at(id), id
}

func (s *slab[T]) at(id int32) *T { return &s.chunks[id/chunkItems][id%chunkItems] }

// NewFunc returns an empty graph.
func NewFunc() *Func {
	return &Func{OSRBCI: code.NoOSR, constants: map[constantKey]*Value{}, aliases: map[uint64]Alias{}}
}

// Reset empties the graph.
func (f *Func) Reset() {
	f.Name, f.Method, f.OSRBCI = "", 0, code.NoOSR
	f.Blocks, f.Loops, f.lists = f.Blocks[:0], f.Loops[:0], f.lists[:0]
	f.values.count, f.blocks.count, f.states.count = 0, 0, 0
	f.Kernels = nil
	clear(f.constants)
	clear(f.aliases)
	f.aliasCounts = [2]Alias{}
}

// ValueCount bounds Value.ID.
func (f *Func) ValueCount() int { return int(f.values.count) }

// StateCount bounds State.ID.
func (f *Func) StateCount() int { return int(f.states.count) }

// ValueByID returns a value, which may be in no block any more.
func (f *Func) ValueByID(id int) *Value { return f.values.at(int32(id)) }

// NewBlock adds an empty block.
func (f *Func) NewBlock(freq float64) *Block {
	b, id := f.blocks.next()
	*b = Block{ID: id, Freq: freq, Phis: b.Phis[:0], Values: b.Values[:0], Preds: b.Preds[:0], Succs: b.Succs[:0]}
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewValue makes a value that is in no block yet.
func (f *Func) NewValue(op Op, kind Kind, args ...*Value) *Value {
	v, id := f.values.next()
	*v = Value{ID: id, Op: op, Kind: kind, Type: AnyOf(kind), Origin: f.Origin}
	if len(args) <= len(v.inlineArgs) {
		v.Args = append(v.inlineArgs[:0], args...)
	} else {
		v.Args = f.CopyList(args)
	}
	return v
}

// CopyValue makes a value like v that is in no block yet.
func (f *Func) CopyValue(v *Value) *Value {
	c := f.NewValue(v.Op, v.Kind, v.Args...)
	c.Cond, c.Reason, c.Aux, c.Access, c.Type, c.State = v.Cond, v.Reason, v.Aux, v.Access, v.Type, v.State
	c.Origin = v.Origin
	return c
}

// NewState makes a state like from, with its own copy of the slots.
func (f *Func) NewState(from State) *State {
	s, id := f.states.next()
	*s = from
	s.ID, s.Slots, s.Elided = id, f.CopyList(from.Slots), f.CopyList(from.Elided)
	return s
}

// CopyList copies values into the graph's storage.
func (f *Func) CopyList(values []*Value) []*Value {
	if len(values) > cap(f.lists)-len(f.lists) {
		f.lists = make([]*Value, 0, max(2*cap(f.lists), len(values), 1024))
	}
	start := len(f.lists)
	f.lists = append(f.lists, values...)
	return f.lists[start:len(f.lists):len(f.lists)]
}

// Constant returns the one value of a constant operation with this kind and Aux.
func (f *Func) Constant(op Op, kind Kind, aux int64) *Value {
	key := constantKey{aux, op, kind}
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(op, kind)
		v.Aux, v.Type.NonNull = aux, op == ConstObject
		if kind == Int || kind == Long {
			v.Type.Min, v.Type.Max = aux, aux
		}
		f.constants[key] = v
	}
	return v
}

// Const returns a Const. Only the low half of the bits of an Int or a Float counts.
func (f *Func) Const(kind Kind, bits int64) *Value {
	switch kind {
	case Int:
		bits = int64(int32(bits))
	case Float:
		bits = int64(uint32(bits))
	}
	return f.Constant(Const, kind, bits)
}

// Int returns an Int constant.
func (f *Func) Int(n int) *Value { return f.Const(Int, int64(n)) }

// Null returns the null constant.
func (f *Func) Null() *Value { return f.Const(Ref, 0) }

// Class returns a ConstClass.
func (f *Func) Class(id meta.ClassID) *Value { return f.Constant(ConstClass, Meta, int64(id)) }

// AliasOf numbers the memory at an offset in something: a class's instances, a kind of array, the static fields.
func (f *Func) AliasOf(owner, offset uint32) Alias { return f.aliasOf(owner, offset, 1) }

// BulkAliasOf is AliasOf for primitive elements and static fields: what Unsafe can reach from an array or from null.
func (f *Func) BulkAliasOf(owner, offset uint32) Alias { return f.aliasOf(owner, offset, 0) }

func (f *Func) aliasOf(owner, offset uint32, parity Alias) Alias {
	key := uint64(owner)<<32 | uint64(offset)
	a, known := f.aliases[key]
	if !known {
		f.aliasCounts[parity]++
		a = 2*f.aliasCounts[parity] + parity
		f.aliases[key] = a
	}
	return a
}

// All yields the phis, the values and the control of a block.
func (b *Block) All() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, v := range b.Phis {
			if !yield(v) {
				return
			}
		}
		for _, v := range b.Values {
			if !yield(v) {
				return
			}
		}
		yield(b.Control)
	}
}

// ResolveAll applies every replacement, to operands and to states.
func (f *Func) ResolveAll() {
	for _, b := range f.Blocks {
		for v := range b.All() {
			v.ResolveArgs()
		}
	}
	for id := range f.states.count {
		for place := range f.states.at(id).Own() {
			if (*place).replacement != nil {
				*place = (*place).Resolve()
			}
		}
	}
}

// CountUses sets Value.Uses. A state counts once, however many values share it.
func (f *Func) CountUses() {
	for id := range f.values.count {
		f.values.at(id).Uses = 0
	}
	counted := make([]bool, f.states.count)
	count := func(s *State) {
		for ; s != nil && !counted[s.ID]; s = s.Caller {
			counted[s.ID] = true
			for place := range s.Own() {
				(*place).Uses++
			}
		}
	}
	for _, b := range f.Blocks {
		for v := range b.All() {
			for _, arg := range v.Args {
				arg.Uses++
			}
			if v.State != nil {
				count(v.State)
				count(v.State.Redo)
			}
		}
	}
}
