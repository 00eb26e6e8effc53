package cpu

import "testing"

func TestOlderProcessorsAreRefused(t *testing.T) {
	for _, c := range []struct {
		name  string
		basic uint32
		later uint64
		want  bool
	}{
		{"Nehalem", 0x009ce3bd, 0, false},
		{"Ivy Bridge", 0x7fbae3ff, 0x0281, false},
		{"Haswell", 0x7ffafbff, 0x27ab, true},
		{"Haswell under a system that saves no vectors", 0x77fafbff, 0x27ab, false},
	} {
		if got := isLevel3(c.basic, func() uint64 { return c.later }); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
