package stubs

import (
	"math"
	"testing"
	"time"

	"dewar/internal/meta"
	"dewar/internal/object"
)

func double(v float64) int64 { return int64(math.Float64bits(v)) }

func TestArithmetic(t *testing.T) {
	negativeZero := double(math.Copysign(0, -1))
	onMachine(t, func(m *machine) {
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
			if got := int64(m.static("java/lang/"+c.class, c.name, c.descriptor)(c.args...)); got != c.want {
				m.Errorf("%s%v = %#x, want %#x", c.name, c.args, got, c.want)
			}
		}
	})
}

func TestUnsafe(t *testing.T) {
	onMachine(t, func(m *machine) {
		const offset = int64(16)
		o := m.object(m.class(nil), 0)
		call := func(name, rest string, values ...any) uint64 {
			return m.method("jdk/internal/misc/Unsafe", name, "("+objectType+"J"+rest, 0)(append([]any{null, o, offset}, values...)...)
		}
		call("putLongVolatile", "J)V", int64(-1<<40))
		m.expect(call("compareAndSetLong", "JJ)Z", int64(0), int64(5)), 0, "a wrong guess")
		m.expect(call("compareAndSetLong", "JJ)Z", int64(-1<<40), int64(0xfe)), 1, "a right guess")
		m.expect(call("getByte", ")B"), -2, "byte")
		m.expect(call("getBoolean", ")Z"), 1, "boolean")
		m.expect(call("getAndAddByte", "B)B", 3), -2, "adding")
		m.expect(call("compareAndExchangeInt", "II)I", 9, 9), 1, "the witness")
		cleanCards()
		m.expect(call("getAndSetReference", objectType+")"+objectType, o), 1, "swapping")
		if slot := o.Slot(uint32(offset)); slot.Load() != o || !isDirty(slot) {
			m.Error("the reference is missing or on a clean card")
		}
	})
}

func TestIdentityHashKeepsTheLock(t *testing.T) {
	onMachine(t, func(m *machine) {
		hash, o := m.static("java/lang/System", "identityHashCode", "("+objectType+")I"), m.object(m.class(nil), 0)
		*o.Mark() = object.Locked
		const drawn = 270369 >> object.HashShift // xorshift32 of 1
		m.expect(hash(o), drawn, "first")
		m.expect(hash(o), drawn, "second")
		m.expect(uint64(*o.Mark()), drawn<<object.HashShift|object.Locked, "the mark")
		m.expect(hash(null), 0, "null")
	})
}

func TestClone(t *testing.T) {
	onMachine(t, func(m *machine) {
		clone, class := m.method("java/lang/Object", "clone", "()"+objectType, 0), m.class(nil)
		o := m.object(class, 77)
		m.expect(clone(o), fellBack, "not Cloneable")
		class.Flags = meta.Cloneable
		for _, original := range []object.Ref{o, array(m, make([]int64, 77))} {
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
	onMachine(t, func(m *machine) {
		before := time.Now().UnixMilli()
		now := int64(m.static("java/lang/System", "currentTimeMillis", "()J")())
		if now < before || now > time.Now().UnixMilli() {
			m.Errorf("the time is %d, after %d", now, before)
		}
	})
}
