// Package pprof writes processor profiles in the format of github.com/google/pprof (profile.proto). That library would
// bring regular expressions that are compiled at the start of every program, so only the tests use it.
package pprof

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"time"
)

// Line is a frame of a stack.
type Line struct {
	Function, File string
	Number         int
}

// message is an encoded protocol buffer.
type message []byte

func (m message) number(field int, value uint64) message {
	return binary.AppendUvarint(append(m, byte(field<<3)), value)
}

func (m message) nested(field int, value []byte) message {
	const lengthDelimited = 2
	return append(binary.AppendUvarint(append(m, byte(field<<3|lengthDelimited)), uint64(len(value))), value...)
}

// The fields of a Profile. Those of the small messages in it are numbered in place.
const (
	sampleTypeField = 1
	sampleField     = 2
	mappingField    = 3
	locationField   = 4
	functionField   = 5
	stringField     = 6
	timeField       = 9
	durationField   = 10
)

// Profile is encoded as it grows.
type Profile struct {
	body      message
	strings   map[string]uint64
	functions map[Line]uint64
	locations map[Line]uint64
}

// New begins the profile of a run.
func New(began time.Time, length time.Duration) *Profile {
	p := &Profile{strings: map[string]uint64{}, functions: map[Line]uint64{}, locations: map[Line]uint64{}}
	p.text("")
	for _, kind := range [...][2]string{{"samples", "count"}, {"cpu", "nanoseconds"}} {
		p.add(sampleTypeField, message{}.number(1, p.text(kind[0])).number(2, p.text(kind[1])))
	}
	// This says that the one mapping has its names already, so that pprof looks for no executable.
	const id, fileName, hasFunctions, hasFileNames, hasLines = 1, 5, 7, 8, 9
	p.add(mappingField, message{}.number(id, 1).number(fileName, p.text("java")).number(hasFunctions, 1).number(hasFileNames, 1).number(hasLines, 1))
	p.body = p.body.number(timeField, uint64(began.UnixNano())).number(durationField, uint64(length))
	return p
}

func (p *Profile) add(field int, value []byte) { p.body = p.body.nested(field, value) }

func (p *Profile) text(s string) uint64 {
	index, known := p.strings[s]
	if !known {
		index = uint64(len(p.strings))
		p.strings[s] = index
		p.add(stringField, []byte(s))
	}
	return index
}

// Location returns the number by which Add knows a frame.
func (p *Profile) Location(line Line) uint64 {
	if p.locations[line] != 0 {
		return p.locations[line]
	}
	function := Line{Function: line.Function, File: line.File}
	if p.functions[function] == 0 {
		const id, name, fileName = 1, 2, 4
		p.functions[function] = uint64(len(p.functions) + 1)
		p.add(functionField, message{}.number(id, p.functions[function]).number(name, p.text(line.Function)).number(fileName, p.text(line.File)))
	}
	const id, mapping, lines = 1, 2, 4
	p.locations[line] = uint64(len(p.locations) + 1)
	p.add(locationField, message{}.number(id, p.locations[line]).number(mapping, 1).
		nested(lines, message{}.number(1, p.functions[function]).number(2, uint64(max(line.Number, 0)))))
	return p.locations[line]
}

// Add records a sample, whose stack of locations is innermost first.
func (p *Profile) Add(stack []uint64, cpu time.Duration, tier string) {
	const locations, values, labels = 1, 2, 3
	var packed []byte
	for _, location := range stack {
		packed = binary.AppendUvarint(packed, location)
	}
	p.add(sampleField, message{}.nested(locations, packed).number(values, 1).number(values, uint64(cpu)).
		nested(labels, message{}.number(1, p.text("tier")).number(2, p.text(tier))))
}

// Bytes returns the content of a file.
func (p *Profile) Bytes() []byte {
	var file bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed) // only a bad level is an error, and a Buffer has none
	_, _ = compressor.Write(p.body)
	_ = compressor.Close()
	return file.Bytes()
}
