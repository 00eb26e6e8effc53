package misc

import (
	"encoding/binary"
	"time"

	"dewar/internal/object"
	"dewar/internal/vm"
)

var wrapBytes = vm.KnownMethod{Class: "java/nio/ByteBuffer", Name: "wrap", Descriptor: "([B)Ljava/nio/ByteBuffer;"}

// perfNative keeps the JDK's counters in ordinary buffers, since no other process can read them.
func perfNative(name string) vm.Native {
	switch name {
	case "registerNatives", "detach":
		return zero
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
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Long(int64(time.Second)) }
	}
	return nil
}
