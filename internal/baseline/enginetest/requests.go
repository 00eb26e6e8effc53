package enginetest

import (
	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

func (m *Machine) serve(ctx *abi.Context) {
	t, frame := m.thread, mem.At[abi.Frame](ctx.SP())
	id, bci := frame.Method, int(frame.BCI)
	if c := code.At(ctx.PC); c.Kind == code.Baseline {
		id, bci = c.Method, int(c.SiteAt(ctx.PC).BCI)
	}
	method, class := m.Methods[id.Get().Index], meta.ClassID(t.Operands[0])
	switch ctx.Request {
	case abi.Link:
		m.link(method, bci)
	case abi.NewInstance:
		t.Result = uint64(newObject(class.Get(), instanceBytes))
	case abi.NewArray:
		t.Result = uint64(newArray(class, int32(t.Operands[1])))
	case abi.NewMultiArray: // the toy has one dimension, whose length shows all that were asked for
		t.Result = uint64(newArray(class, 10*int32(t.Args[0])+int32(t.Args[uint32(t.Operands[1])-1])))
	case abi.Safepoint:
		t.Poll = 0
	case abi.InvocationLimit:
		method.InvocationLimit = ^uint32(0)
	case abi.BackEdgeLimit:
		method.BackEdgeLimit = ^uint32(0)
	}
}

func newArray(class meta.ClassID, length int32) object.Ref {
	array := newObject(class.Get(), object.ArrayBytes(class.Get(), int(length)))
	*object.Field[int32](array, object.LengthOffset) = length
	return array
}
