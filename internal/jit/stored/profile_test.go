package stored

import (
	"fmt"
	"reflect"
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/vm"
	"dewar/internal/warm/contentkey"
)

// firstFormat must stay readable for good: users keep it in their AOT files.
const firstFormat = "\xe8\x07\x05\x01\x14" + // calls, back edges, flags, bytes of code
	"\x02" + "\x03\x0anull check" + "\x04\x07unknown" +
	"\x02" +
	"\x99\x01\x02\x01\xe7\x07\x00" + // ifeq
	"\xb6\x01\x02\x09\x00" + "\x03a/B\x100123456789abcdef\x2a" + "\x00" // invokevirtual

func TestFirstFormatIsRead(t *testing.T) {
	want := &History{
		Calls: 1000, Loops: 5, HasCaught: true, codeBytes: 20, traps: []Trap{{3, code.TrapNullCheck}},
		cells: []cell{
			{op: bytecode.Ifeq, counts: []uint32{1, 999}},
			{bytecode.Invokevirtual, []uint32{9, 0}, []classCount{{"a/B", contentkey.Key([]byte("0123456789abcdef")), 42}}},
		},
	}
	if got := DecodeHistory([]byte(firstFormat)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// FuzzHistory checks that no record causes a Go panic, or makes more than its bytes could describe.
func FuzzHistory(f *testing.F) {
	for length := range len(firstFormat) {
		f.Add([]byte(firstFormat[:length]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		h := DecodeHistory(data)
		size := len(h.traps) + len(h.cells)
		for _, c := range h.cells {
			size += len(c.counts) + len(c.classes)
		}
		if size > 2*len(data) {
			t.Errorf("%d bytes gave %d items", len(data), size)
		}
	})
}

// The key is part of the format: XXH3-128 of "class.name(descriptor)", with the high half first.
func TestProfileKeyIsStable(t *testing.T) {
	m := &vm.Method{
		Method: &classfile.Method{Member: classfile.Member{Name: "run", Descriptor: "()V"}},
		Class:  &vm.Class{Name: "a/B", Meta: new(meta.Class)},
	}
	if got := fmt.Sprintf("%x", ProfileKey(m)); got != "00e317f53522d76859785c1fed76d09a" {
		t.Errorf("got %s", got)
	}
}
