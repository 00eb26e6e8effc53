package sorting_test

import (
	"slices"
	"testing"

	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

func TestSortSteps(t *testing.T) {
	stubtest.AtEachWidth(t, func(m *stubtest.Machine) {
		checkSortSteps[int32](m, "([I")
		checkSortSteps[int64](m, "([J")
		checkSortSteps[float32](m, "([F")
		checkSortSteps[float64](m, "([D")
	})
}

func checkSortSteps[T int32 | int64 | float32 | float64](m *stubtest.Machine, arrayOf string) {
	const class = "java/util/DualPivotQuicksort"
	sortFew := m.Static(class, "insertionSort", arrayOf+"II)V")
	partitions := [...]func(...any) uint64{m.Static(class, "partitionSinglePivot", arrayOf+"IIII)[I"), m.Static(class, "partitionDualPivot", arrayOf+"IIII)[I")}
	for length := 0; length < 1000; length += 1 + length/300*12 {
		values := make([]T, length+4)
		for i := range values {
			values[i] = T(m.IntN(4<<(length%12)) - 2<<(length%12))
		}
		low, high := 2, length+2
		want, got := slices.Clone(values), stubtest.Array(m, values)
		slices.Sort(want[low:high])
		if fell := sortFew(got, low, high) == stubtest.FellBack; fell != (length > 256) || !fell && !slices.Equal(object.Elements[T](got), want) {
			m.Fatalf("%d elements were sorted as %v", length, object.Elements[T](got))
		}
		for dual := 0; dual < 2 && length > 4; dual++ {
			first, second := low+1, low+1+dual
			slices.Sort(values[first : second+1])
			got = stubtest.Array(m, values)
			bounds := object.Elements[int32](object.Ref(partitions[dual](got, low, high, first, second)))
			parts, lower, upper := object.Elements[T](got), int(bounds[0]), int(bounds[1])
			if parts[lower] != values[first] || parts[upper-1+dual] != values[second] {
				m.Fatalf("%d elements: the pivots are not at %v", length, bounds)
			}
			for _, part := range [...][]T{parts[low:lower], parts[lower+dual : upper], parts[upper+dual : high]} {
				slices.Sort(part)
			}
			if !slices.Equal(parts, want) {
				m.Fatalf("%d elements were divided at %v into %v", length, bounds, parts)
			}
		}
	}
}
