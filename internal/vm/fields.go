package vm

import (
	"slices"
	"unsafe"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

func allocateMeta[T any](c *Class, count int) []T {
	var one T
	return mem.Slice[T](c.Metadata().Allocate(count*int(unsafe.Sizeof(one))).Addr(), count)
}

func lowAddress[T any](s []T) mem.Low { return mem.Low(mem.Of(unsafe.SliceData(s))) }

// layOutFields gives each field its place. Instance fields follow the superclass's.
func (c *Class) layOutFields() {
	c.instance.End = object.HeaderBytes
	var runs []meta.RefRun
	if c.Super != nil {
		c.instance = c.Super.instance
		runs = c.Super.Meta.Runs()
		c.Meta.RefRuns, c.Meta.RefRunCount = c.Super.Meta.RefRuns, c.Super.Meta.RefRunCount
	}
	if c.Loader == BootLoader {
		if jdk.InjectsReferences(c.Name) {
			runs = []meta.RefRun{{Offset: c.instance.End, Count: jdk.InjectedBytes(c.Name) / object.RefBytes}}
		}
		c.instance.End += jdk.InjectedBytes(c.Name)
		if count := uint32(len(c.hiddenReferences())); count != 0 {
			runs = []meta.RefRun{{Offset: c.instance.End, Count: count}}
			c.instance.End += count * object.RefBytes
		}
	}
	c.Fields, c.fieldKeys = make([]Field, len(c.File.Fields)), make([]uint32, len(c.File.Fields))
	for i := range c.Fields {
		c.Fields[i] = Field{Field: &c.File.Fields[i], Class: c, Index: int32(i)}
		c.fieldKeys[i] = signatureKey(c.File.Fields[i].Name, "")
	}
	c.placeStatics()

	if own := c.placeInstanceFields(); own.Count != 0 {
		if last := len(runs) - 1; last >= 0 && runs[last].Offset+runs[last].Count*object.RefBytes == own.Offset {
			own = meta.RefRun{Offset: runs[last].Offset, Count: runs[last].Count + own.Count}
			runs = runs[:last]
		}
		all := allocateMeta[meta.RefRun](c, len(runs)+1)
		all[copy(all, runs)] = own
		c.Meta.RefRuns, c.Meta.RefRunCount = lowAddress(all), uint32(len(all))
	}
	c.Meta.InstanceBytes = mem.AlignUp(c.instance.End, object.Alignment)
}

// placeInstanceFields returns the references that the collector traces. It gives cache lines of their own to the classes and
// primitive fields that the library marks as contended, such as the cells of a LongAdder.
func (c *Class) placeInstanceFields() meta.RefRun {
	var untraced []string
	var contended []int
	if c.Loader == BootLoader {
		if c.Name == "java/lang/ref/Reference" {
			untraced = []string{"referent", "discovered"}
		}
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.Flags.IsStatic() && f.Kind() != classfile.Reference && f.HasAnnotation(classfile.Contended) {
				contended = append(contended, i)
			}
		}
		if c.File.HasAnnotation(classfile.Contended) {
			c.instance.Pad()
			defer c.instance.Pad()
		}
	}
	return c.instance.Add(c.File.Fields, untraced, contended, func(i int, offset uint32) { c.Fields[i].Offset = offset })
}

// hiddenReferences names the fields that a boot class does not declare. They follow its jdk.InjectedBytes.
func (c *Class) hiddenReferences() (names []string) {
	for _, hidden := range Release.HiddenReferences {
		if hidden.Class == c.Name {
			names = append(names, hidden.Name)
		}
	}
	return names
}

// hiddenField returns one of those, or nil.
func (c *Class) hiddenField(name string) *Field {
	index := slices.Index(c.hiddenReferences(), name)
	if index < 0 {
		return nil
	}
	return &Field{
		Field: &classfile.Field{Member: classfile.Member{Name: name, Descriptor: "L" + classfile.ObjectName + ";"}}, Class: c,
		Offset: object.HeaderBytes + jdk.InjectedBytes(c.Name) + uint32(index)*object.RefBytes,
	}
}

func (c *Class) placeStatics() {
	primitives := 0
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Flags.IsStatic() && f.Kind() != classfile.Reference {
			primitives++
		}
	}
	nextWord := uint32(lowAddress(allocateMeta[uint64](c, primitives)))
	for i := range c.Fields {
		switch f := &c.Fields[i]; {
		case !f.Flags.IsStatic():
		case f.Kind() == classfile.Reference:
			f.Offset = uint32(c.cohort.NewSlot())
		default:
			f.Offset, nextWord = nextWord, nextWord+8
		}
	}
}

func (c *Class) shape() meta.Shape {
	if c.Loader == BootLoader {
		switch c.Name {
		case "java/lang/ref/SoftReference":
			return meta.SoftReference
		case "java/lang/ref/WeakReference":
			return meta.WeakReference
		case "java/lang/ref/FinalReference":
			return meta.FinalReference
		case "java/lang/ref/PhantomReference":
			return meta.PhantomReference
		}
	}
	if c.Super == nil {
		return meta.Instance
	}
	return c.Super.Meta.Shape
}
