package intrinsic

import (
	"testing"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
)

func bootClass(t *testing.T, name string) *classfile.Class {
	t.Helper()
	found, err := jdk.Find()
	if err != nil {
		t.Skip(err)
	}
	image, err := found.OpenImage()
	if err != nil {
		t.Fatal(err)
	}
	data, err := image.Class("java.base", name)
	if err != nil {
		t.Fatal(err)
	}
	class, err := classfile.Parse(data, classfile.Options{Name: name, Trusted: true})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return class
}

func TestEveryRowNamesAMethodOfTheJDK(t *testing.T) {
	for _, c := range classes {
		methods := bootClass(t, c.name).Methods
		for _, r := range c.rows {
			found := false
			for i := range methods {
				m := &methods[i]
				found = found || m.Name == r.name && (m.Descriptor == r.descriptor || r.descriptor == polymorphic)
			}
			if !found {
				t.Errorf("no method %s.%s%s", c.name, r.name, r.descriptor)
			}
		}
	}
}

func TestUnsafeNames(t *testing.T) {
	const place = "(" + object + "J"
	for _, c := range []struct {
		name, descriptor string
		want             Intrinsic
	}{
		{"getInt", place + ")I", Intrinsic{UnsafeGet, 'I', Plain}},
		{"getReferenceAcquire", place + ")" + object, Intrinsic{UnsafeGet, 'L', Acquire}},
		{"putDoubleVolatile", place + "D)V", Intrinsic{UnsafePut, 'D', Volatile}},
		{"getLongUnaligned", place + ")J", Intrinsic{UnsafeGet, 'J', Plain}},
		{"getAndAddLong", place + "J)J", Intrinsic{UnsafeGetAndAdd, 'J', Volatile}},
		{"weakCompareAndSetIntPlain", place + "II)Z", Intrinsic{UnsafeCompareAndSet, 'I', Plain}},
		{"compareAndExchangeReferenceRelease", place + object + object + ")" + object, Intrinsic{UnsafeCompareExchange, 'L', Release}},
		{"loadFence", "()V", Intrinsic{Fence, 0, Acquire}},
		{"fullFence", "()V", Intrinsic{Fence, 0, Volatile}},
		{"getInt", "(J)I", Intrinsic{}},
		{"getLongUnaligned", place + "Z)J", Intrinsic{}},
		{"getAndAddFloat", place + "F)F", Intrinsic{}},
		{"getAndBitwiseOrInt", place + "I)I", Intrinsic{}},
		{"putLongParts", place + "II)V", Intrinsic{}},
	} {
		if got := Lookup(unsafeClass, c.name, c.descriptor); got != c.want {
			t.Errorf("%s%s is %+v, want %+v", c.name, c.descriptor, got, c.want)
		}
	}
}
