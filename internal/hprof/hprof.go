// Package hprof writes the live heap in the HPROF format, which heap analysers read.
package hprof

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"dewar/internal/vm"
	"dewar/internal/xlog"
)

// Write collects the heap and dumps it to a new file, which only its owner can read: a heap holds secrets.
func Write(t *vm.Thread, path string) (bytes int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	d := &dump{writer: newWriter(file), names: map[string]uint64{}, serials: map[*vm.Class]int{}}
	refused := t.InspectHeap(func() {
		d.writeAll()
		err = d.finish() // before another thread can end the process
	})
	if err = errors.Join(refused, err, file.Close()); err != nil {
		_ = os.Remove(path) // half a dump is of no use, and may have filled the disk
	}
	return d.written, err
}

// WriteAndReport serves -XX:+HeapDumpOnOutOfMemoryError.
func WriteAndReport(t *vm.Thread) {
	const defaultName = "java_pid%p.hprof"
	path := xlog.WithPID(cmp.Or(vm.Options.HeapDumpPath, defaultName))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, xlog.WithPID(defaultName))
	}
	fmt.Printf("Dumping heap to %s ...\n", path)
	start := time.Now()
	if bytes, err := Write(t, path); err != nil {
		fmt.Printf("Unable to create %s: %v\n", path, err)
	} else {
		fmt.Printf("Heap dump file created [%d bytes in %.3f secs]\n", bytes, time.Since(start).Seconds())
	}
}
