package intrinsic

import "testing"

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
