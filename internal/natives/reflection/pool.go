package reflection

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var (
	poolClass = vm.KnownClass{Name: "jdk/internal/reflect/ConstantPool"}
	poolOwner = vm.KnownField{Class: "jdk/internal/reflect/ConstantPool", Name: "constantPoolOop"}
)

func constantPool(t *vm.Thread, c *vm.Class) object.Handle {
	pool := poolClass.New(t)
	poolOwner.SetObject(pool, c.Mirror())
	return pool
}

// checkEntry checks that an index is in range and, if any tags are given, that the entry has one of them.
func checkEntry(t *vm.Thread, pool *classfile.Pool, index int, tags ...classfile.Tag) {
	if index <= 0 || index >= pool.Len() {
		t.Throw(vm.IllegalArgumentException, "Constant pool index out of bounds")
	}
	if len(tags) != 0 && !slices.Contains(tags, pool.Tag(index)) {
		t.Throw(vm.IllegalArgumentException, "Wrong type at constant pool index")
	}
}

// An entryReader reads an entry of a class's pool.
type entryReader func(t *vm.Thread, c *vm.Class, index int) vm.Value

func (read entryReader) of(tags ...classfile.Tag) vm.Native {
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		c, index := classArg(t, args[1]), int(args[2].Int())
		checkEntry(t, &c.File.Pool, index, tags...)
		return read(t, c, index)
	}
}

// poolNative has the accessors that annotations are parsed with, which is all that the class library calls.
func poolNative(name string) vm.Native {
	bits := entryReader(func(_ *vm.Thread, c *vm.Class, i int) vm.Value { return vm.Value(c.File.Pool.Bits(i)) })
	switch name {
	case "getSize0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return vm.Int(int32(classArg(t, args[1]).File.Pool.Len()))
		}
	case "getTagAt0":
		return entryReader(func(_ *vm.Thread, c *vm.Class, i int) vm.Value { return vm.Value(c.File.Pool.Tag(i)) }).of()
	case "getIntAt0":
		return bits.of(classfile.TagInteger)
	case "getLongAt0":
		return bits.of(classfile.TagLong)
	case "getFloatAt0":
		return bits.of(classfile.TagFloat)
	case "getDoubleAt0":
		return bits.of(classfile.TagDouble)
	case "getClassAt0":
		return entryReader(loadable).of(classfile.TagClass)
	case "getStringAt0":
		return entryReader(loadable).of(classfile.TagString)
	case "getUTF8At0":
		return entryReader(func(t *vm.Thread, c *vm.Class, i int) vm.Value {
			return vm.Object(t.NewString(c.File.Pool.UTF8(i)))
		}).of(classfile.TagUTF8)
	}
	return memberPoolNative(name)
}

func loadable(t *vm.Thread, c *vm.Class, index int) vm.Value {
	return vm.Object(t.ResolveConstant(c, index))
}

// memberPoolNative has the accessors that agents and serialisers reach by opening the package.
func memberPoolNative(name string) vm.Native {
	const field, method, interfaceMethod = classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref
	switch name {
	case "getClassAtIfLoaded0":
		return entryReader(func(_ *vm.Thread, c *vm.Class, i int) vm.Value {
			if named := c.ResolvedClass(i); named != nil {
				return vm.Object(named.Mirror())
			}
			return 0
		}).of(classfile.TagClass)
	case "getMethodAt0":
		return entryReader(memberAt).of(method, interfaceMethod)
	case "getMethodAtIfLoaded0":
		return entryReader(memberIfLoaded).of(method, interfaceMethod)
	case "getFieldAt0":
		return entryReader(memberAt).of(field)
	case "getFieldAtIfLoaded0":
		return entryReader(memberIfLoaded).of(field)
	case "getClassRefIndexAt0":
		return entryReader(func(_ *vm.Thread, c *vm.Class, i int) vm.Value {
			return vm.Int(int32(c.File.Pool.MemberRef(i).ClassIndex))
		}).of(field, method, interfaceMethod)
	case "getNameAndTypeRefIndexAt0":
		return entryReader(func(_ *vm.Thread, c *vm.Class, i int) vm.Value {
			return vm.Int(int32(c.File.Pool.NameAndTypeIndex(i)))
		}).of(field, method, interfaceMethod, classfile.TagInvokeDynamic)
	case "getMemberRefInfoAt0":
		return entryReader(func(t *vm.Thread, c *vm.Class, i int) vm.Value {
			ref := c.File.Pool.MemberRef(i)
			return stringArray(t, ref.Class, ref.Name, ref.Descriptor)
		}).of(field, method, interfaceMethod)
	case "getNameAndTypeRefInfoAt0":
		return entryReader(func(t *vm.Thread, c *vm.Class, i int) vm.Value {
			name, descriptor := c.File.Pool.NameAndType(i)
			return stringArray(t, name, descriptor)
		}).of(classfile.TagNameAndType)
	}
	return nil
}

func stringArray(t *vm.Thread, texts ...string) vm.Value {
	return vm.Object(vm.NewArrayOf(t, vm.StringClass, texts, t.NewString))
}

func memberAt(t *vm.Thread, c *vm.Class, index int) vm.Value {
	ref := c.File.Pool.MemberRef(index)
	named := t.ResolveClass(c, ref.ClassIndex)
	if c.File.Pool.Tag(index) == classfile.TagFieldref {
		return vm.Object(NewField(t, t.LookUpField(nil, named, ref.Name, ref.Descriptor)))
	}
	return vm.Object(NewExecutable(t, t.LookUpMethod(nil, named, ref.Name, ref.Descriptor)))
}

func memberIfLoaded(t *vm.Thread, c *vm.Class, index int) vm.Value {
	if c.ResolvedClass(c.File.Pool.MemberRef(index).ClassIndex) == nil {
		return 0
	}
	return memberAt(t, c, index)
}
