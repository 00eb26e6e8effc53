package vm

import (
	"syscall"
	"time"

	"dewar/internal/bytecode"
	"dewar/internal/code"
	"dewar/internal/object"
	"dewar/internal/observe/stream"
)

// The runtime's events.
var (
	ClassLoads   stream.Topic[ClassLoad]
	ClassUnloads stream.Topic[*Class]
	// Safepoints come just after the world has restarted, and before it can stop again.
	Safepoints stream.Topic[Safepoint]
	// ThreadStarts and ThreadEnds come under the world's lock.
	ThreadStarts, ThreadEnds stream.Topic[*Thread]
	// Signals are those that Java code is about to handle.
	Signals stream.Topic[syscall.Signal]
	// Exits carry the status with which the process is about to end, also after a fatal error. Other threads still run.
	Exits stream.Topic[int]
)

// ClassLoad is the event of a class that has been defined.
type ClassLoad struct {
	Class  *Class
	Source string
}

// Safepoint is the event of one stop of the world.
type Safepoint struct {
	Reason string
	// Began is the Uptime at which the threads were asked to stop, and Reached that at which all had.
	Began, Reached time.Duration
}

func (s *Safepoint) note(moment *time.Duration) {
	if Safepoints.On() {
		*moment = Uptime()
	}
}

func (s *Safepoint) announce() { Safepoints.Emit(*s) }

// TrappedOperand returns the class of the object that the instruction at the present trap calls or tests, or nil.
func (t *Thread) TrappedOperand() *Class {
	f := t.topFrame()
	site := f.site()
	state := &f.code.States[site.State]
	m := MethodByID(state.Method)
	in, depth := bytecode.Decode(m.Code().Bytes, int(state.BCI)), 1
	switch in.Op {
	case bytecode.Invokevirtual, bytecode.Invokeinterface:
		depth, _ = in.Effect(&m.Edition().File.Pool)
	case bytecode.Checkcast, bytecode.Instanceof, bytecode.Aastore:
	default:
		return nil
	}
	if int(state.Count)-depth < int(m.Meta.MaxLocals) {
		return nil
	}
	operand := f.code.Values[int(state.Start)+int(state.Count)-depth]
	if operand.Kind == code.Virtual {
		return ClassByID(f.code.Objects[int(site.ObjectStart)+int(operand.Value)].Class)
	}
	if r := object.Ref(f.read(operand)); r != 0 {
		return ClassByID(r.ClassID())
	}
	return nil
}
