package lang

import (
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

func continuationNative(name string) vm.Native {
	switch name {
	case "isSupported0":
		return convert.Constant(vm.Bool(true))
	case "doYield": // the rare cases of its stub
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Int(int32(t.YieldContinuation())) }
	case "isPinned0":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Int(int32(t.PinningOf(args[0].Handle()))) }
	case "unpin": // the rare case of its stub
		return convert.Action(func(t *vm.Thread, _ []vm.Value) { t.RefuseUnpin() })
	case "takeVirtualThreadListToUnblock":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(t.TakeWokenThreads()) }
	case "postPinnedEvent": // for the flight recorder
		return convert.Nothing
	}
	return nil
}
