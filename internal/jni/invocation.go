package jni

import (
	"dewar/internal/abi"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// attachArgs is C's JavaVMAttachArgs.
type attachArgs struct {
	version int32
	name    mem.Addr
	group   object.Handle
}

// isValid is false of the other structure that JNI 1.1 had, and of one that was never filled in.
func (a *attachArgs) isValid() bool {
	const jni12 = 0x10002
	return a.version >= jni12 && a.version <= vm.Release.JNIVersion
}

// adopt serves a call from a thread that is no Java thread. If the call attaches it, adopt lasts until it detaches.
func (j *Interface) adopt(ctx *abi.Context, stack host.Stack) *abi.Context {
	c, f := call{Interface: j, ctx: ctx}, function(ctx.Detail)
	if f == serveUpcall {
		return c.attachForUpcall(stack)
	}
	if f != attachCurrentThread && f != attachCurrentThreadAsDaemon {
		c.setResult(c.unattached(f))
		return ctx
	}
	var args attachArgs
	if c.addr(2) != 0 && mem.At[attachArgs](c.addr(2)).isValid() {
		args = *mem.At[attachArgs](c.addr(2))
	}
	if c.t = vm.Attach(stack, textAt(args.name), args.group, f == attachCurrentThreadAsDaemon); c.t == nil {
		c.setResult(statusError)
		return ctx
	}
	fenceLocals(c.t)
	c.setResult(c.attached())
	return c.serveAttached()
}

func (c call) serveAttached() *abi.Context {
	c.ctx = c.t.ServeAttached(c.ctx, func(ctx *abi.Context) bool {
		f := function(ctx.Detail)
		return f == detachCurrentThread || f == threadExit || f == destroyJavaVM
	})
	c.setResult(c.unattached(function(c.ctx.Detail)))
	return c.ctx
}

func (c call) attached() vm.Value {
	answer(c.addr(1), mem.Of(c.t.ABI))
	return statusOK
}

// unattached runs the functions that need no Java thread. Any other does nothing: C has used a JNIEnv
// after its thread was detached, which destructors do as a thread ends.
func (c call) unattached(f function) vm.Value {
	switch f {
	case getCreatedJavaVMs:
		if c.int(1) > 0 {
			answer(c.addr(0), c.javaVM)
		}
		answer(c.addr(2), int32(1))
	case createJavaVM:
		return statusExists
	case destroyJavaVM: // the main thread does the same, and ends the process as soon as that is done
		select {}
	case activeProcessorCount:
		return vm.Value(vm.Processors())
	case isStaticallyLinked:
		return vm.Bool(false)
	}
	return 0
}
