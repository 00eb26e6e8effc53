package layout

import (
	"math/rand/v2"
	"slices"
	"testing"

	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
)

func field(name, descriptor string) classfile.Field {
	return classfile.Field{Member: classfile.Member{Name: name, Descriptor: descriptor}}
}

func TestOrderOfFields(t *testing.T) {
	fields := []classfile.Field{field("b", "B"), field("weak", "[I"), field("strong", "[I"), field("j", "J"), field("i", "I"), field("s", "J")}
	fields[5].Flags = classfile.AccStatic
	l, offsets := Instance{End: 12}, make([]uint32, len(fields))
	traced := l.Add(fields, []string{"weak"}, nil, func(i int, offset uint32) { offsets[i] = offset })
	if want := []uint32{32, 28, 24, 16, 12, 0}; !slices.Equal(offsets, want) || l.End != 33 || traced != (meta.RefRun{Offset: 24, Count: 1}) {
		t.Errorf("offsets %v, want %v; end %d; traced %v", offsets, want, l.End, traced)
	}
}

func TestFieldsOfAHierarchyAreAlignedAndApart(t *testing.T) {
	random, descriptors := rand.New(rand.NewPCG(1, 2)), []string{"Z", "S", "I", "J", "D", "[I"}
	for range 200 {
		l, used := Instance{End: object.HeaderBytes}, map[uint32]bool{}
		for range 5 {
			fields := make([]classfile.Field, random.IntN(5))
			for i := range fields {
				fields[i] = field("f", descriptors[random.IntN(len(descriptors))])
			}
			l.Add(fields, nil, nil, func(i int, offset uint32) {
				bytes := uint32(1) << classfile.SizeShift(fields[i].Kind())
				for at := offset; at < offset+bytes; at++ {
					if used[at] || offset%bytes != 0 || at < object.HeaderBytes || at >= l.End {
						t.Fatalf("a field of type %s is at %d, with the end at %d", fields[i].Descriptor, offset, l.End)
					}
					used[at] = true
				}
			})
		}
	}
}
