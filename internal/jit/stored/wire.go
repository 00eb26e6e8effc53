package stored

import (
	"encoding/binary"
	"unsafe"
)

// Stored code is read only by the build that wrote it, so a record is a series of arrays of plain structs
// as they lie in memory, each after its length and aligned to 8 bytes. Reading copies nothing.
const wireAlignment = 8

// wire writes or reads a record, so that one function can describe it for both.
type wire struct {
	data    []byte
	reading bool
}

func array[T any](w *wire, items *[]T) {
	var one T
	size := int(unsafe.Sizeof(one))
	if !w.reading {
		w.data = binary.LittleEndian.AppendUint64(w.data, uint64(len(*items)))
		w.data = append(w.data, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*items))), size*len(*items))...)
		w.data = append(w.data, make([]byte, -len(w.data)&(wireAlignment-1))...)
		return
	}
	count := int(binary.LittleEndian.Uint64(w.data))
	body := w.data[wireAlignment:][:size*count]
	if *items = nil; count != 0 {
		*items = unsafe.Slice((*T)(unsafe.Pointer(&body[0])), count)
	}
	w.data = w.data[wireAlignment+(len(body)+wireAlignment-1)&^(wireAlignment-1):]
}

func single[T any](w *wire, item *T) {
	items := []T{*item}
	array(w, &items)
	*item = items[0]
}
