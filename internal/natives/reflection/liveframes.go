package reflection

// A live frame shows its monitors, which -Djdk.tracePinnedThreads prints. It shows no locals or operands.

import (
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var frameMonitors = vm.KnownField{Class: "java/lang/LiveStackFrameInfo", Name: "monitors"}

func monitorsByDepth(t *vm.Thread) map[int][]object.Handle {
	monitors, current := map[int][]object.Handle{}, t.NewHandle(t.ABI.Current)
	t.StopTheWorld("live frames", func() {
		view, _ := vm.ViewOf(current)
		for _, held := range view.MonitorsByFrame() {
			monitors[held.Depth] = append(monitors[held.Depth], t.NewHandle(held.Object))
		}
	})
	return monitors
}

func showMonitors(t *vm.Thread, frame object.Handle, monitors []object.Handle) {
	frameMonitors.SetObject(frame, convert.NewArray(t, vm.ObjectClass, monitors))
}
