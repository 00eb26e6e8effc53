package stored

import (
	"reflect"
	"testing"

	"dewar/internal/code"
	"dewar/internal/jit/facts"
)

// A table that is added to the code or to the facts, but not to transfer, would be dropped in silence.
func TestEveryTableIsStored(t *testing.T) {
	var written Code
	for _, holder := range []any{&written.compiled, &written.record} {
		fields := reflect.ValueOf(holder).Elem()
		for _, table := range fields.Fields() {
			if table.Kind() == reflect.Slice {
				table.Set(reflect.MakeSlice(table.Type(), 3, 3))
			}
		}
	}
	written.kinship, written.compiled.Entries = 7, nil // the entries are of C1 code only
	written.compiled.Kind, written.compiled.Tier, written.compiled.OSRBCI, written.compiled.FrameBytes = code.Optimised, 4, code.NoOSR, 24

	written.data = written.appendTo(nil)
	read, rest := Read(written.data)
	if len(rest) != 0 || !reflect.DeepEqual(read, &written) {
		t.Errorf("read %+v with %d bytes left, wrote %+v", read, len(rest), &written)
	}
}

func TestMappingLeavesTheOriginal(t *testing.T) {
	record := facts.Record{Names: []facts.Name{{From: 0, Class: 2}}}
	got := mapRecord(record, func(_ addressKind, from uint32) uint32 { return from + 100 })
	if got.Names[0] != (facts.Name{From: 0, Class: 102}) || record.Names[0].Class != 2 {
		t.Errorf("mapped to %v, leaving %v", got.Names, record.Names)
	}
}
