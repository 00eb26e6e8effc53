// Package memorylimit finds out how much memory the process may use.
package memorylimit

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Bytes is the machine's memory in bytes, or the limit of this process's control group if that is lower.
func Bytes() int {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad pointer
	return cgroupLimit(os.DirFS("/"), int(info.Totalram)*int(info.Unit))
}

// BytesLeft is Bytes less what this process has resident.
func BytesLeft() int {
	sizes, _ := os.ReadFile("/proc/self/statm")
	pages := 0
	if fields := strings.Fields(string(sizes)); len(fields) > 1 {
		pages, _ = strconv.Atoi(fields[1])
	}
	return Bytes() - pages*os.Getpagesize()
}

// cgroupLimit lowers limit to that of the process's groups and their ancestors, under cgroup v1 or v2.
// In a container only the top of the hierarchy may be visible, so missing files are passed over.
func cgroupLimit(root fs.FS, limit int) int {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for group = path.Clean("/" + group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			if bytes, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil && bytes > 0 {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}
