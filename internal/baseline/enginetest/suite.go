package enginetest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/profile"
	"dewar/internal/semantics"
)

// Engine takes over the methods of a loaded program.
type Engine func(*Machine)

func static(name, descriptor, code string) Source {
	return Source{classfile.AccStatic, name, descriptor, code}
}

// Check runs every program that an engine must get right.
func Check(t *testing.T, engine Engine) {
	t.Run("programs", func(t *testing.T) { checkPrograms(t, engine) })
	t.Run("arithmetic", func(t *testing.T) { checkArithmetic(t, engine) })
	t.Run("branches", func(t *testing.T) { checkBranches(t, engine) })
}

func checkPrograms(t *testing.T, engine Engine) {
	for _, p := range programs {
		for _, noBuffer := range []bool{false, true} {
			m := Load(t, append([]Source{static("main", "(II)I", p.code)}, callees...)...)
			m.NoBuffer = noBuffer
			engine(m)
			for range 2 { // the second time, links are ready
				got, end := m.Call(3|dirt, 5|dirt)
				if end != p.end || end == abi.Returned && (int32(got) != p.want || m.LocksHeld() != 0) {
					t.Errorf("%s: got %d by %v with %d locks, want %d by %v", p.code, int32(got), end, m.LocksHeld(), p.want, p.end)
				}
			}
		}
	}
}

// dirt fills the undefined half of an int.
const dirt = 0x1234 << 32

func samples(k classfile.Kind) (bits []int64) {
	floats := []float64{0, math.Copysign(0, -1), 1, -2.5, 7.25, 3e9, -1e30, math.Inf(1), math.NaN()}
	switch k {
	case classfile.Int:
		return []int64{0, 1, -1, 7, -300, 33, 4096, math.MinInt32, math.MaxInt32}
	case classfile.Long:
		return []int64{0, 1, -1, 7, -300, 65, math.MinInt32, 1 << 40, math.MinInt64, math.MaxInt64}
	}
	for _, f := range floats {
		if k == classfile.Float {
			bits = append(bits, int64(int32(math.Float32bits(float32(f)))))
		} else {
			bits = append(bits, int64(math.Float64bits(f)))
		}
	}
	return bits
}

func letter(k byte) string { return strings.ToLower(strings.ReplaceAll(string(k), "J", "L")) }

// canonical makes equal values of a kind equal in their bits.
func canonical(k classfile.Kind, bits int64) int64 {
	switch {
	case k == classfile.Float && math.IsNaN(float64(math.Float32frombits(uint32(bits)))),
		k == classfile.Double && math.IsNaN(math.Float64frombits(uint64(bits))):
		return -1
	case k.Slots() == 1:
		return int64(int32(bits))
	}
	return bits
}

// checkArithmetic compares machine code with constant folding, with each integer right operand also as a constant.
func checkArithmetic(t *testing.T, engine Engine) {
	for op := bytecode.Iadd; op <= bytecode.Dcmpg; op++ {
		if op == bytecode.Iinc {
			continue
		}
		pops, result := op.Info().Pops, op.Info().Pushes[0]
		left, right := pops[0], pops[len(pops)-1]
		load := func(second string) *Machine {
			m := Load(t, static("f", fmt.Sprintf("(%c%c)%c", left, right, result),
				fmt.Sprintf("%sload_0 | %s | %v | %sreturn", letter(left), second, op, letter(result))))
			engine(m)
			return m
		}
		slot, second := classfile.Kind(left).Slots(), ""
		if len(pops) == 2 {
			second = fmt.Sprint(letter(right), "load ", slot)
		}
		variable := load(second)
		for _, b := range samples(classfile.Kind(right)) {
			machines := []*Machine{variable}
			if ldc := map[byte]string{'I': "ldc ", 'J': "ldc2_w "}[right]; ldc != "" && len(pops) == 2 {
				machines = append(machines, load(fmt.Sprint(ldc, b)))
			}
			for _, a := range samples(classfile.Kind(left)) {
				want, ok := semantics.Fold(op, a, b)
				args := []int64{a, 0, 0}
				args[slot] = b
				for _, m := range machines {
					got, end := m.Call(args...)
					if k := classfile.Kind(result); ok && (end != abi.Returned || canonical(k, got) != canonical(k, want)) || !ok && end != abi.ThrowDivide {
						t.Errorf("%v %#x %#x: got %#x by %v, want %#x", op, a, b, got, end, want)
					}
				}
			}
		}
	}
}

// checkBranches tries every relation on ints, and after every three-way comparison.
func checkBranches(t *testing.T, engine Engine) {
	for _, compare := range []bytecode.Op{bytecode.Isub, bytecode.Lcmp, bytecode.Fcmpl, bytecode.Fcmpg, bytecode.Dcmpl, bytecode.Dcmpg, bytecode.Iadd} {
		k := classfile.Kind(compare.Info().Pops[0])
		for branch := bytecode.Ifeq; branch <= bytecode.Ifle; branch++ {
			test := fmt.Sprint(compare, " | ", branch)
			if compare == bytecode.Iadd {
				test = (branch + bytecode.IfIcmpeq - bytecode.Ifeq).String()
			}
			m := Load(t, static("f", fmt.Sprintf("(%c%c)I", k, k), fmt.Sprintf(
				"%[1]sload_0 | %[1]sload %d | %s yes | iconst_0 | ireturn | yes: iconst_1 | ireturn", letter(byte(k)), k.Slots(), test)))
			engine(m)
			for _, a := range samples(k) {
				for _, b := range samples(k) {
					left, right := a, b
					if compare != bytecode.Iadd {
						left, _ = semantics.Fold(compare, a, b)
						right = 0
					}
					args := []int64{a, 0, 0}
					args[k.Slots()] = b
					if got, _ := m.Call(args...); (int32(got) == 1) != semantics.RelationOf(branch).Holds(left, right) {
						t.Errorf("%s on %#x %#x: got %d", test, a, b, int32(got))
					}
				}
			}
		}
	}
}

// CheckProfiling checks the counters, polls and profile of an engine that keeps them all.
func CheckProfiling(t *testing.T, engine Engine) {
	m := Load(t, append([]Source{static("main", "(II)I", `
		loop: iload_0 | iconst_1 | iand | tableswitch other 0 even
		even: aconst_null | goto test
		other: new T | dup | invokevirtual T get ()I | pop
		test: instanceof T | pop | iload_0 | newarray 10 | instanceof T | pop
		iload_0 | iconst_3 | if_icmplt low | goto next | low: nop
		next: iinc 0 -1 | iload_0 | ifgt loop | iload_1 | ireturn`)}, callees...)...)
	main := m.Methods[0]
	code := main.File.Code().Bytes
	main.Profile, main.InvocationLimit, main.BackEdgeLimit = mem.Low(profile.New(code, nil)), 1, 4
	engine(m)
	m.Stop()
	if got, end := m.Call(7, 9); int32(got) != 9 || end != abi.Returned {
		t.Fatalf("got %d by %v", got, end)
	}
	for _, r := range []abi.Request{abi.InvocationLimit, abi.BackEdgeLimit, abi.Safepoint} {
		if !slices.Contains(m.Requests, r) {
			t.Errorf("no %v request in %v", r, m.Requests)
		}
	}
	p, seen := profile.Of(main.Method), []any{main.Invocations, main.BackEdges}
	for in := range bytecode.All(code) {
		switch in.Op {
		case bytecode.Tableswitch:
			seen = append(seen, p.Case(in.BCI, profile.DefaultCase), p.Case(in.BCI, 0))
		case bytecode.Ifgt, bytecode.IfIcmplt:
			seen = append(seen, p.Branch(in.BCI))
		case bytecode.Invokevirtual, bytecode.Instanceof:
			types := p.Types(in.BCI)
			seen = append(seen, types.Rows[0].Class == main.Class, types.Total(), types.Null != 0)
		}
	}
	const want = "[1 6 4 3 true 4 false true 4 true false 7 false {2 5} {6 1}]"
	if got := fmt.Sprint(seen); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
