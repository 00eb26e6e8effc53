package stubs_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

func double(v float64) int64 { return int64(math.Float64bits(v)) }

func TestArithmetic(t *testing.T) {
	negativeZero := double(math.Copysign(0, -1))
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		for _, c := range []struct {
			class, name, descriptor string
			args                    []any
			want                    int64
		}{
			{"Math", "abs", "(I)I", []any{-5}, 5},
			{"Math", "abs", "(J)J", []any{int64(math.MinInt64)}, math.MinInt64},
			{"Math", "min", "(II)I", []any{3, -4}, 1<<32 - 4},
			{"Math", "max", "(JJ)J", []any{int64(-1), int64(1 << 40)}, 1 << 40},
			{"Math", "min", "(DD)D", []any{double(0), negativeZero}, negativeZero},
			{"Math", "abs", "(F)F", []any{int(math.Float32bits(-2))}, int64(math.Float32bits(2))},
			{"Math", "sqrt", "(D)D", []any{double(9)}, double(3)},
			{"Math", "ceil", "(D)D", []any{double(-0.5)}, negativeZero},
			{"Math", "rint", "(D)D", []any{double(2.5)}, double(2)},
			{"Math", "fma", "(DDD)D", []any{double(0.1), double(10), double(-1)}, double(math.FMA(0.1, 10, -1))},
			{"Math", "multiplyHigh", "(JJ)J", []any{int64(-1), int64(5)}, -1},
			{"Math", "unsignedMultiplyHigh", "(JJ)J", []any{int64(-1), int64(5)}, 4},
			{"Integer", "numberOfLeadingZeros", "(I)I", []any{0}, 32},
			{"Long", "bitCount", "(J)I", []any{int64(-2)}, 63},
			{"Short", "reverseBytes", "(S)S", []any{0x01ff}, 0xffffff01},
			{"Character", "reverseBytes", "(C)C", []any{0x01ff}, 0xff01},
			{"Integer", "compress", "(II)I", []any{0xabcd, 0xf0f0}, 0xac},
			{"Integer", "compareUnsigned", "(II)I", []any{-1, 1}, 1},
			{"Long", "compareUnsigned", "(JJ)I", []any{int64(1), int64(-1)}, 1<<32 - 1},
			{"Double", "longBitsToDouble", "(J)D", []any{double(1.5)}, double(1.5)},
		} {
			if got := int64(m.Static("java/lang/"+c.class, c.name, c.descriptor)(c.args...)); got != c.want {
				m.Errorf("%s%v = %#x, want %#x", c.name, c.args, got, c.want)
			}
		}
	})
}

func TestUnsafe(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		const offset = int64(16)
		o := m.Object(m.Class(nil), 0)
		call := func(name, rest string, values ...any) uint64 {
			return m.Method("jdk/internal/misc/Unsafe", name, "("+stubtest.ObjectType+"J"+rest, 0)(append([]any{stubtest.Null, o, offset}, values...)...)
		}
		call("putLongVolatile", "J)V", int64(-1<<40))
		m.Expect(call("compareAndSetLong", "JJ)Z", int64(0), int64(5)), 0, "a wrong guess")
		m.Expect(call("compareAndSetLong", "JJ)Z", int64(-1<<40), int64(0xfe)), 1, "a right guess")
		m.Expect(call("getByte", ")B"), -2, "byte")
		m.Expect(call("getBoolean", ")Z"), 1, "boolean")
		m.Expect(call("getAndAddByte", "B)B", 3), -2, "adding")
		m.Expect(call("compareAndExchangeInt", "II)I", 9, 9), 1, "the witness")
		stubtest.CleanCards()
		m.Expect(call("getAndSetReference", stubtest.ObjectType+")"+stubtest.ObjectType, o), 1, "swapping")
		if slot := o.Slot(uint32(offset)); slot.Load() != o || !stubtest.IsDirty(slot) {
			m.Error("the reference is missing or on a clean card")
		}
	})
}

func TestCopySwapped(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		const place, from = stubtest.ObjectType + "J", 101
		copySwapped, start := m.Method("jdk/internal/misc/Unsafe", "copySwapMemory0", "("+place+place+"JJ)V", 0), int64(object.ElementsOffset(0))
		for _, size := range [...]int{2, 4, 8} {
			for bytes := 0; bytes < 100; bytes += size {
				for _, to := range [...]int{0, from - 1, from, from + 1, from + bytes - 1, from + bytes + 1} {
					before := stubtest.Random[byte](m, 400, 256)
					array, want := stubtest.Array(m, before), slices.Clone(before)
					result := copySwapped(stubtest.Null, array, start+from, array, start+int64(to), int64(bytes), int64(size))
					if to > from && to < from+bytes {
						m.Expect(result, stubtest.FellBack, "backwards", size, bytes, to)
					} else {
						for i := range bytes {
							want[to+i] = before[from+(i^(size-1))]
						}
					}
					if !slices.Equal(object.Elements[byte](array), want) {
						m.Fatalf("%d bytes to %d, in elements of %d", bytes, to, size)
					}
				}
			}
		}
	})
}

func TestIdentityHashKeepsTheLock(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		hash, o := m.Static("java/lang/System", "identityHashCode", "("+stubtest.ObjectType+")I"), m.Object(m.Class(nil), 0)
		*o.Mark() = object.Locked
		const drawn = 270369 >> object.HashShift // xorshift32 of 1
		m.Expect(hash(o), drawn, "first")
		m.Expect(hash(o), drawn, "second")
		m.Expect(uint64(*o.Mark()), drawn<<object.HashShift|object.Locked, "the mark")
		m.Expect(hash(stubtest.Null), 0, "null")
	})
}

func TestClone(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		clone, class := m.Method("java/lang/Object", "clone", "()"+stubtest.ObjectType, 0), m.Class(nil)
		o := m.Object(class, 77)
		m.Expect(clone(o), stubtest.FellBack, "not Cloneable")
		class.Flags = meta.Cloneable
		for _, original := range []object.Ref{o, stubtest.Array(m, make([]int64, 77))} {
			*original.Mark() = object.Locked
			*object.Field[int64](original, 16) = 5
			copied := object.Ref(clone(original))
			if copied == original || *copied.Mark() != 0 || copied.Class() != original.Class() ||
				copied.Length() != 77 || *object.Field[int64](copied, 16) != 5 {
				m.Errorf("bad copy %#x of %#x", copied, original)
			}
		}
	})
}

func TestClock(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		before := time.Now().UnixMilli()
		now := int64(m.Static("java/lang/System", "currentTimeMillis", "()J")())
		if now < before || now > time.Now().UnixMilli() {
			m.Errorf("the time is %d, after %d", now, before)
		}
	})
}

func TestPowerOfOneHalfIsTheRoot(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		pow := m.Static("java/lang/Math", "pow", "(DD)D")
		m.Expect(pow(double(math.Copysign(0, -1)), double(0.5)), 0, "the root of -0")
		for i := range 5000 {
			base := float64(i) / 7
			m.Expect(pow(double(base), double(0.5)), int(double(math.Sqrt(base))), "the root of", base)
		}
	})
}

func TestPowLeavesToJavaWhatCDoesOtherwise(t *testing.T) {
	const signallingNaN = int64(0x7ff0_0000_0000_0001)
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		pow := m.Static("java/lang/Math", "pow", "(DD)D")
		m.Expect(pow(signallingNaN, double(0)), stubtest.FellBack, "NaN to the power 0")
		m.Expect(pow(double(-1), double(math.Inf(1))), stubtest.FellBack, "-1 to an infinite power")
		if got := int64(pow(double(-2), double(3))); got != double(-8) {
			m.Errorf("-2 cubed is %#x", got)
		}
	})
}
