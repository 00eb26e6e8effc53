package jni

import (
	"cmp"
	"syscall"

	"golang.org/x/sys/unix"

	"dewar/internal/host"
	"dewar/internal/vm"
)

var dispatchSignal = vm.KnownMethod{Class: "jdk/internal/misc/Signal", Name: "dispatch", Descriptor: "(I)V"}

const dispatcherStackBytes = 512 << 10

// signalNamed takes a name without its "SIG", and returns -1 if there is no such signal.
func signalNamed(name string) vm.Value {
	synonyms := map[string]syscall.Signal{"CLD": syscall.SIGCLD, "POLL": syscall.SIGPOLL}
	return vm.Int(int32(cmp.Or(unix.SignalNum("SIG"+name), synonyms[name], -1)))
}

func (j *Interface) registerSignal(signal syscall.Signal, d host.Disposition) vm.Value {
	if d < host.Default || d > host.Dispatch || isReserved(signal) {
		return vm.Long(int64(host.Refused))
	}
	var err error
	if d == host.Dispatch {
		j.listening.Do(func() { err = j.startDispatcher() })
	}
	if err != nil {
		return vm.Long(int64(host.Refused))
	}
	return vm.Long(int64(host.SetDisposition(signal, d)))
}

// isReserved reports whether Java code may not handle a signal: -Xrs leaves the shutdown signals alone, and frees SIGQUIT.
func isReserved(signal syscall.Signal) bool {
	if vm.Options.ReduceSignalUsage {
		return signal == syscall.SIGHUP || signal == syscall.SIGINT || signal == syscall.SIGTERM
	}
	return signal == syscall.SIGQUIT
}

func (j *Interface) startDispatcher() error {
	err := host.StartThread(dispatcherStackBytes, j.dispatchSignals)
	if err == nil && isReserved(syscall.SIGQUIT) {
		host.SetDisposition(syscall.SIGQUIT, host.Dispatch)
	}
	return err
}

// dispatchSignals is a Java thread only while it has a signal to deliver, which spares start-up the cost of one.
func (j *Interface) dispatchSignals(stack host.Stack) {
	for {
		signal := host.NextSignal()
		if signal == syscall.SIGQUIT && isReserved(signal) {
			go j.onQuit()
			continue
		}
		vm.Signals.Emit(signal)
		t := vm.Attach(stack, "Signal Dispatcher", vm.SystemThreadGroup, true)
		if t == nil { // the heap is full: the signal must still be able to end the process
			host.SetDisposition(signal, host.Default)
			_ = syscall.Kill(syscall.Getpid(), signal)
			continue
		}
		t.Detach(t.Try(func() { dispatchSignal.Call(t, vm.Int(int32(signal))) }))
	}
}
