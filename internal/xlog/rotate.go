package xlog

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

const mostFiles = 1000

// rotatingFile keeps count older files beside the present one, as name.0, name.1 and so on.
type rotatingFile struct {
	count      int
	limitBytes uint64 // zero is no limit

	path    string
	file    *os.File
	written uint64
}

func (r *rotatingFile) open(path string) (err error) {
	emptying := os.O_TRUNC
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		r.count, emptying = 0, 0 // a pipe, a device or a link such as /dev/stdout stays as it is
	} else if err == nil && r.count > 0 {
		if err := os.Rename(path, r.nextArchive(path)); err != nil {
			return err
		}
	}
	r.path, r.written = path, 0
	r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|emptying, 0o666)
	return err
}

// nextArchive is the first free name, or else the oldest.
func (r *rotatingFile) nextArchive(path string) (oldest string) {
	var oldestTime time.Time
	for i := range r.count {
		name := fmt.Sprintf("%s.%0*d", path, len(strconv.Itoa(r.count-1)), i)
		info, err := os.Lstat(name)
		if err != nil {
			return name
		}
		if oldest == "" || info.ModTime().Before(oldestTime) {
			oldest, oldestTime = name, info.ModTime()
		}
	}
	return oldest
}

func (r *rotatingFile) Write(line []byte) (int, error) {
	if r.count > 0 && r.limitBytes > 0 && r.written >= r.limitBytes {
		_ = r.file.Close() // it buffers nothing
		if err := r.open(r.path); err != nil {
			return 0, err
		}
	}
	r.written += uint64(len(line))
	return r.file.Write(line)
}
