// Package pprof writes processor profiles in the format of github.com/google/pprof (profile.proto).
//
// That library compiles regular expressions at the start of every program, and Google's protobuf reads the executable
// then, so only the tests use them. Easyproto does nothing until it is called.
package pprof

import (
	"bytes"
	"compress/gzip"
	"time"

	"github.com/VictoriaMetrics/easyproto"
)

// Line is a frame of a stack.
type Line struct {
	Function, File string
	Number         int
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

// onlyMapping is the id of the mapping that all locations are in.
const onlyMapping = 1

// Profile is encoded as it grows.
type Profile struct {
	encoded   []byte
	encoder   easyproto.Marshaler
	body      *easyproto.MessageMarshaler // the fields that follow those encoded
	strings   map[string]uint64
	functions map[Line]uint64
	locations map[Line]uint64
}

// New begins the profile of a run.
func New(began time.Time, length time.Duration) *Profile {
	p := &Profile{strings: map[string]uint64{}, functions: map[Line]uint64{}, locations: map[Line]uint64{}}
	p.body = p.encoder.MessageMarshaler()
	p.text("")
	for _, kind := range [...][2]string{{"samples", "count"}, {"cpu", "nanoseconds"}} {
		addNumbers(p.body, sampleTypeField, p.text(kind[0]), p.text(kind[1]))
	}
	// This says that the mapping has its names already, so that pprof looks for no executable.
	const fileName, hasFunctions, hasFileNames, hasLines = 5, 7, 8, 9
	name := p.text("java")
	mapping := addNumbers(p.body, mappingField, onlyMapping)
	mapping.AppendUint64(fileName, name)
	for _, field := range [...]uint32{hasFunctions, hasFileNames, hasLines} {
		mapping.AppendBool(field, true)
	}
	p.body.AppendInt64(timeField, began.UnixNano())
	p.body.AppendInt64(durationField, int64(length))
	return p
}

// addNumbers adds a message whose fields from 1 on are these numbers.
func addNumbers(parent *easyproto.MessageMarshaler, field uint32, numbers ...uint64) *easyproto.MessageMarshaler {
	message := parent.AppendMessage(field)
	for i, number := range numbers {
		message.AppendUint64(uint32(i+1), number)
	}
	return message
}

func (p *Profile) text(s string) uint64 {
	index, known := p.strings[s]
	if !known {
		index = uint64(len(p.strings))
		p.strings[s] = index
		p.body.AppendString(stringField, s)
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
		const noSystemName = 0
		p.functions[function] = uint64(len(p.functions) + 1)
		addNumbers(p.body, functionField, p.functions[function], p.text(line.Function), noSystemName, p.text(line.File))
	}
	const lines = 4
	p.locations[line] = uint64(len(p.locations) + 1)
	location := addNumbers(p.body, locationField, p.locations[line], onlyMapping)
	addNumbers(location, lines, p.functions[function], uint64(max(line.Number, 0)))
	return p.locations[line]
}

// Add records a sample, whose stack of locations is innermost first.
func (p *Profile) Add(stack []uint64, cpu time.Duration, tier string) {
	const locations, values, labels = 1, 2, 3
	key, value := p.text("tier"), p.text(tier)
	sample := p.body.AppendMessage(sampleField)
	sample.AppendUint64s(locations, stack)
	sample.AppendInt64s(values, []int64{1, int64(cpu)})
	addNumbers(sample, labels, key, value)

	// The encoder takes many times the room of its output, so it is given one sample at a time.
	p.encoded = p.encoder.Marshal(p.encoded)
	p.encoder.Reset()
	p.body = p.encoder.MessageMarshaler()
}

// Bytes returns the content of a file.
func (p *Profile) Bytes() []byte {
	var file bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed) // only a bad level is an error, and a Buffer has none
	_, _ = compressor.Write(p.encoder.Marshal(p.encoded))
	_ = compressor.Close()
	return file.Bytes()
}
