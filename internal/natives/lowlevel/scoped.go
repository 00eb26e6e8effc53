package lowlevel

import (
	"slices"

	"dewar/internal/host"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const scoped = "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;"

// closeScope runs after a shared arena is marked as closed and before its memory is freed. An access that starts now
// sees the mark, once no loop remembers an earlier look at it. Then it is enough to wait until each thread has been seen
// outside every access.
func closeScope(t *vm.Thread, _ []vm.Value) vm.Value {
	for waiting := t.Threads(); ; t.Blocking(host.Yield) {
		t.StopTheWorld("CloseScopedMemory", func() {
			waiting = slices.DeleteFunc(waiting, func(h object.Handle) bool {
				other := vm.ThreadOf(h)
				if other == nil {
					return true
				}
				other.ForgetLoads()
				return !isAccessing(other)
			})
		})
		if len(waiting) == 0 {
			return vm.Bool(true) // for the releases that ask whether it has worked
		}
	}
}

func isAccessing(t *vm.Thread) bool {
	for p := range t.Stack {
		if p.Method.Class.Name == "jdk/internal/misc/ScopedMemoryAccess" && p.Method.HasVMAnnotation(scoped) {
			return true
		}
	}
	return false
}
