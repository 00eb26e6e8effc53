package memorylimit

import (
	"testing"
	"testing/fstest"
)

func TestCgroupLimit(t *testing.T) {
	const v1, v2 = "sys/fs/cgroup/memory/", "sys/fs/cgroup/"
	for name, test := range map[string]struct {
		files map[string]string
		want  int
	}{
		"no groups":    {nil, 9000},
		"v2 unlimited": {map[string]string{"proc/self/cgroup": "0::/a\n", v2 + "a/memory.max": "max\n"}, 9000},
		"v2 parent": {map[string]string{
			"proc/self/cgroup": "0::/a/b\n", v2 + "a/memory.max": "500\n", v2 + "a/b/memory.max": "700\n",
		}, 500},
		"v1 container": {map[string]string{
			"proc/self/cgroup": "5:cpu:/x\n4:memory:/docker/x\n", v1 + "memory.limit_in_bytes": "300\n",
		}, 300},
	} {
		root := fstest.MapFS{}
		for path, text := range test.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root, 9000); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
