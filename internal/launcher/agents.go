package launcher

import (
	"os"

	"dewar/internal/attach"
	"dewar/internal/natives/instrument"
	"dewar/internal/vm"
)

var startManagement = vm.KnownMethod{Class: "jdk/internal/agent/Agent", Name: "startAgent", Descriptor: "()V"}

// startAgents runs each -javaagent, and then the JMX agent. A failure ends the process, whatever threads they have started.
func startAgents(t *vm.Thread) {
	attach.Start()
	start := func(option string, run func()) {
		if exception := t.Try(run); exception != 0 {
			say(os.Stderr, "Error: the agent of "+option+" could not be started")
			t.PrintStackTrace(exception)
			t.Blocking(func() { vm.Exit(exitFailure) })
		}
	}
	for _, agent := range vm.Options.Agents {
		start("-javaagent:"+agent, func() { instrument.Premain(t, agent) })
	}
	if vm.Options.ManagementAgent {
		start("-Dcom.sun.management", func() { startManagement.Call(t) })
	}
}
