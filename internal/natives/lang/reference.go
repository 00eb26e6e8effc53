package lang

import (
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

func referenceNative(name string) vm.Native {
	switch name {
	case "waitForReferencePendingList":
		return convert.Action(func(t *vm.Thread, _ []vm.Value) { t.AwaitPendingReferences() })
	case "hasReferencePendingList":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(vm.Heap.HasPending()) }
	case "getAndClearReferencePendingList":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(t.NewHandle(vm.Heap.TakePending())) }
	case "isFinalizationEnabled":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(!vm.Options.NoFinalization) }
	case "reportComplete":
		return convert.Nothing
	}
	return nil
}
