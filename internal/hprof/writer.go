package hprof

import (
	"bufio"
	"encoding/binary"
	"math"
	"os"
	"time"
)

// A file is a header and then records: a tag, a time, a length and a body. Numbers are big-endian.
const (
	magic   = "JAVA PROFILE 1.0.2\x00"
	idBytes = 8

	stringRecord     = 0x01
	loadClassRecord  = 0x02
	stackFrameRecord = 0x04
	stackTraceRecord = 0x05
	segmentRecord    = 0x1C
	dumpEndRecord    = 0x2C
)

// The body of a segment is entries, which have a tag but no length.
const (
	javaFrameRoot       = 0x03
	stickyClassRoot     = 0x05
	threadRoot          = 0x08
	unknownRoot         = 0xFF
	classEntry          = 0x20
	instanceEntry       = 0x21
	objectArrayEntry    = 0x22
	primitiveArrayEntry = 0x23

	// segmentBytes is where a segment is ended, unless one entry is longer.
	segmentBytes = 1 << 26
	// maxElementsBytes is what fits a segment's length. The format has no way to hold more of an array.
	maxElementsBytes = math.MaxUint32 - 64
)

// writer keeps its first error for finish.
type writer struct {
	file    *os.File
	out     *bufio.Writer
	written int64
	segment int64 // where the body of the open segment starts, or zero
	err     error
}

func newWriter(file *os.File) *writer {
	w := &writer{file: file, out: bufio.NewWriterSize(file, 1<<20)}
	w.bytes([]byte(magic))
	w.u4(idBytes)
	w.u8(uint64(time.Now().UnixMilli()))
	return w
}

func (w *writer) bytes(data []byte) {
	_, _ = w.out.Write(data) // Flush repeats the error
	w.written += int64(len(data))
}

// number writes the low bytes of a value.
func (w *writer) number(value uint64, size int) {
	w.bytes(binary.BigEndian.AppendUint64(w.out.AvailableBuffer(), value<<(64-8*size))[:size])
}

func (w *writer) u1(value byte)   { w.number(uint64(value), 1) }
func (w *writer) u2(value int)    { w.number(uint64(value), 2) }
func (w *writer) u4(value int)    { w.number(uint64(value), 4) }
func (w *writer) u8(value uint64) { w.number(value, 8) }

func (w *writer) record(tag byte, bodyBytes int) {
	w.u1(tag)
	w.u4(0)
	w.u4(bodyBytes)
}

// entry starts an entry about an object. elementsBytes is the length of its array, if it has one.
func (w *writer) entry(tag byte, id uint64, elementsBytes int) {
	if w.written-w.segment+int64(elementsBytes) > segmentBytes {
		w.endSegment()
	}
	if w.segment == 0 {
		w.record(segmentRecord, 0)
		w.segment = w.written
	}
	w.u1(tag)
	w.u8(id)
}

func (w *writer) endSegment() {
	if w.segment != 0 && w.err == nil {
		if w.err = w.out.Flush(); w.err == nil {
			_, w.err = w.file.WriteAt(binary.BigEndian.AppendUint32(nil, uint32(w.written-w.segment)), w.segment-4)
		}
	}
	w.segment = 0
}

func (w *writer) finish() error {
	if w.endSegment(); w.err != nil {
		return w.err
	}
	w.record(dumpEndRecord, 0)
	return w.out.Flush()
}
