package stored

import (
	"math/bits"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/jit/facts"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// A program may keep a key or a password in a static final field, and C2 folds what it reads through one.
// Such values must not reach a file.

// FindPrivate returns the program's static field through which a compilation read data of this run, or nil.
// The objects of the record must still have their roots.
func FindPrivate(record *facts.Record) *vm.Field {
	type path struct {
		start *vm.Field    // nil unless it is a static field of the program
		text  facts.Object // the String that the object is, or is the content of
	}
	paths := make([]path, len(record.Objects)+1)
	for _, read := range record.Reads {
		from, holder := paths[read.Base], read.Class
		if read.Source == facts.Field {
			holder = record.Objects[read.Base-1].Class
		} else if read.Source == facts.Static && vm.ClassByID(holder).MayBeEdited() {
			from.start = vm.ClassByID(holder).FieldAt(read.Offset)
		}
		switch {
		case from.start == nil || read.Value == 0:
		case read.Kind == classfile.Reference:
			if record.Objects[read.Value-1].Class == vm.StringClass.ID() {
				from.text = facts.Object(read.Value)
			}
			paths[read.Value] = from
		case holder.Get().IsArray() && read.Offset == object.LengthOffset:
		case from.text != 0:
			if !isInterned(record.Handle(from.text)) {
				return from.start
			}
		case !describesCode(vm.ClassByID(holder)) && !isPlain(read.Value):
			return from.start
		}
	}
	return nil
}

func isInterned(s object.Handle) (is bool) {
	vm.WithHeap(func() { is = !s.IsNull() && vm.IsInterned(s.Ref()) })
	return is
}

// describesCode reports whether the fields of a class hold flags, offsets and ids, and not what the program has bound.
func describesCode(c *vm.Class) bool {
	return c == vm.ClassClass || c.Loader == vm.BootLoader && !strings.Contains(c.Name, "$Species_") &&
		(strings.HasPrefix(c.Name, "java/lang/invoke/") || strings.HasPrefix(c.Name, "jdk/internal/") || strings.HasPrefix(c.Name, "sun/invoke/"))
}

// isPlain accepts the numbers that tell next to nothing: flags, small sizes and offsets, and masks of adjacent bits.
func isPlain(n int64) bool {
	const small = 1000
	run := uint64(n) >> bits.TrailingZeros64(uint64(n))
	return n > -small && n < small || run&(run+1) == 0
}
