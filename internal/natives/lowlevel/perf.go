package lowlevel

import (
	"encoding/binary"
	"math"
	"path/filepath"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"dewar/internal/mem"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var wrapBytes = vm.KnownMethod{Class: "java/nio/ByteBuffer", Name: "wrap", Descriptor: "([B)Ljava/nio/ByteBuffer;"}

// perfNative keeps the JDK's counters in ordinary buffers, since no other process can read them.
func perfNative(name string) vm.Native {
	switch name {
	case "detach":
		return detachCounters
	case "attach", "attach0":
		return attachCounters
	case "createLong":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return wrapBytes.Call(t, vm.Object(t.NewBytes(binary.NativeEndian.AppendUint64(nil, uint64(args[4])))))
		}
	case "createByteArray":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.CheckNotNull(args[4].Handle())
			content := make([]byte, max(args[5].Int(), 0))
			copy(content, object.Elements[byte](args[4].Handle().Ref()))
			return wrapBytes.Call(t, vm.Object(t.NewBytes(content)))
		}
	case "highResCounter":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Long(int64(vm.Uptime())) }
	case "highResFrequency":
		return convert.Constant(vm.Long(int64(time.Second)))
	}
	return nil
}

// attachCounters is (perf, pid) or (perf, user, pid, mode). It maps the counters that a HotSpot process publishes.
func attachCounters(t *vm.Thread, args []vm.Value) vm.Value {
	pid := args[1].Int()
	if len(args) > 2 {
		pid = args[2].Int()
	}
	paths, _ := filepath.Glob(filepath.Join(TemporaryDirectory, "hsperfdata_*", strconv.Itoa(int(pid)))) // the pattern is sound
	for _, path := range paths {
		if start, bytes := mapCounters(path); start != nil {
			return vm.Object(convert.NewBuffer(t, mem.Addr(start), bytes))
		}
	}
	t.Throw(vm.IllegalArgumentException, "Process not found")
	return 0
}

func mapCounters(path string) (start unsafe.Pointer, bytes int64) {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, 0
	}
	defer func() { _ = unix.Close(file) }()
	var status unix.Stat_t
	if unix.Fstat(file, &status) != nil || status.Size > math.MaxInt32 {
		return nil, 0
	}
	if start, err = unix.MmapPtr(file, 0, nil, uintptr(status.Size), unix.PROT_READ, unix.MAP_SHARED); err != nil {
		return nil, 0
	}
	return start, status.Size
}

func detachCounters(t *vm.Thread, args []vm.Value) vm.Value {
	buffer := args[1].Handle()
	start := mem.At[byte](mem.Addr(convert.BufferAddress.Get(t, buffer)))
	_ = unix.MunmapPtr(unsafe.Pointer(start), uintptr(convert.BufferCapacity.Get(t, buffer).Int())) // it was mapped
	return 0
}
