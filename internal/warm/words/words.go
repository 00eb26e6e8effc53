// Package words encodes records as 32-bit words. The store's checksum and build stand in for bounds checks.
package words

import "unsafe"

// List is a record that is being written, or the rest of one that is being read.
type List []uint32

// Put appends words.
func (w *List) Put(values ...uint32) { *w = append(*w, values...) }

// PutText appends a length and the padded bytes.
func (w *List) PutText(text string) {
	start := len(*w) + 1
	*w = append(append(*w, uint32(len(text))), make([]uint32, (len(text)+3)/4)...)
	copy((*w)[start:].Bytes(), text)
}

// Take reads words.
func (w *List) Take(count int) (taken List) {
	taken, *w = (*w)[:count], (*w)[count:]
	return taken
}

// Next reads one word.
func (w *List) Next() uint32 { return w.Take(1)[0] }

// Text reads what PutText wrote, and shares its memory.
func (w *List) Text() string {
	length := int(w.Next())
	return unsafe.String(unsafe.SliceData(w.Take((length+3)/4).Bytes()), length)
}

// Bytes views the list.
func (w List) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(w))), 4*len(w))
}

// Of views a record.
func Of(data []byte) List {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4)
}
