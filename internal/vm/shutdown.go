package vm

import (
	"cmp"
	"os"

	"dewar/internal/host"
)

var shutDown = KnownMethod{Class: "java/lang/Shutdown", Name: "shutdown", Descriptor: "()V"}

// destroy is DestroyJavaVM, on the OS thread that was the main thread.
func destroy(stack host.Stack, status int) {
	if t := Attach(stack, "DestroyJavaVM", 0, false); t != nil {
		for t.otherUsers() {
			t.await(&world.userEnded, host.Forever)
		}
		t.Try(func() { shutDown.Call(t) })
		t.Blocking(func() { Exit(status) })
	}
	Exit(status)
}

func (t *Thread) otherUsers() (exist bool) {
	t.Exclusive(func() { exist = world.users > 1 })
	return exist
}

// Exit saves the warm cache and ends the process. A Java thread must be Blocking, since a daemon may stop the world meanwhile.
func Exit(status int) {
	if Options.PrintCrossings {
		printCrossings()
	}
	Exits.Emit(status)
	if err := Cache.Close(); err != nil && Cache.WritesAOT() {
		_, _ = os.Stderr.WriteString("Error: the AOT cache was not written: " + err.Error() + "\n")
		status = cmp.Or(status, 1)
	}
	os.Exit(status)
}
