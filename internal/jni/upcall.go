package jni

import (
	"sync"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/host"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/observe/printable"
	"dewar/internal/vm"
)

const conventionClass = linkerPackage + "UpcallLinker$CallRegs"

var (
	conventionArguments = vm.KnownField{Class: conventionClass, Name: "argRegs"}
	conventionResults   = vm.KnownField{Class: conventionClass, Name: "retRegs"}

	handleClass = vm.KnownClass{Name: "java/lang/invoke/MethodHandle"}
	handleType  = vm.KnownField{Class: handleClass.Name, Name: "type"}
)

// upcall is a method handle that C can call. The handle takes and returns only primitives.
type upcall struct {
	handle             object.Handle // global; zero once the arena is closed
	invoker            *vm.Method
	arguments, results []glue.Storage
	buffered           bool // the first argument is a buffer for the results
	takesFile          bool // the invoker takes the handle and a glue.RegisterFile
}

// upcalls numbers them. An entry's code is used again, as it holds only the number and the place of its target.
type upcalls struct {
	sync.RWMutex
	byNumber []upcall
	entries  []mem.Addr
	targets  []*glue.UpcallTarget
	numbers  map[mem.Addr]int
	spare    []int
}

func (u *upcalls) add(up upcall, code mem.Addr) mem.Addr {
	u.Lock()
	defer u.Unlock()
	if len(u.spare) == 0 {
		number := len(u.entries)
		target := mem.At[glue.UpcallTarget](mem.Meta.Allocate(int(unsafe.Sizeof(glue.UpcallTarget{}))).Addr())
		entry := glue.UpcallEntry(number, target)
		if u.numbers == nil {
			u.numbers = map[mem.Addr]int{}
		}
		u.byNumber, u.entries, u.spare = append(u.byNumber, upcall{}), append(u.entries, entry), append(u.spare, number)
		u.numbers[entry], u.targets = number, append(u.targets, target)
	}
	number := u.spare[len(u.spare)-1]
	u.byNumber[number], u.spare = up, u.spare[:len(u.spare)-1]
	*u.targets[number] = glue.UpcallTarget{Code: code, Handle: up.handle}
	return u.entries[number]
}

func (u *upcalls) free(entry mem.Addr) bool {
	u.Lock()
	defer u.Unlock()
	number, found := u.numbers[entry]
	if !found || u.byNumber[number].handle == 0 {
		return false
	}
	u.targets[number].Code = serveUpcall.stub()
	vm.Heap.Free(u.byNumber[number].handle)
	u.byNumber[number], u.spare = upcall{}, append(u.spare, number)
	return true
}

func (u *upcalls) at(number uint64) upcall {
	u.RLock()
	defer u.RUnlock()
	return u.byNumber[number]
}

// makeUpcall is makeUpcallStub(handle, abi, convention, needsReturnBuffer, returnBufferBytes).
func (j *Interface) makeUpcall(t *vm.Thread, args []vm.Value) vm.Value {
	handle, convention := args[0].Handle(), args[2].Handle()
	descriptor := vm.GoString(typeDescriptor.Call(t, handleType.Get(t, handle)).Handle())
	up := upcall{
		invoker:   t.LookUpMethod(nil, handleClass.Get(t), "invokeBasic", descriptor),
		arguments: storagesIn(t, conventionArguments.Object(t, convention)),
		results:   storagesIn(t, conventionResults.Object(t, convention)),
		buffered:  args[3].Bool(),
	}
	up.handle = vm.Heap.NewGlobal(handle.Ref())
	return vm.Value(j.upcalls.add(up, j.upcallCode(up, descriptor)))
}

// upcallCode returns what all upcalls of one shape share. Those that return a struct in two registers go through Go.
func (j *Interface) upcallCode(up upcall, descriptor string) mem.Addr {
	if up.buffered {
		return serveUpcall.stub()
	}
	j.fastCalls.Do(j.addCallbacks)
	u := glue.Upcall{
		Params: parameterLetters(descriptor), Arguments: up.arguments, Invoker: up.invoker.ID(),
		CurrentThread: host.Builtin("current thread"), General: serveUpcall.stub(), Call: j.callbackCall,
	}
	return j.sharedCode(u, func() mem.Addr { return glue.WrapUpcall(u) })
}

// place is where the context of an upcall has a value.
func place(ctx *abi.Context, s glue.Storage) *uint64 {
	switch s.Kind {
	case glue.InInteger:
		return &ctx.Regs[s.Index]
	case glue.InVector:
		return &ctx.Floats[s.Index]
	}
	return mem.At[uint64](ctx.SP() + mem.Addr(s.Index))
}

// serveUpcall runs the handle. The JDK has wrapped it so that an exception ends the process, as C cannot be unwound.
func (c call) serveUpcall() {
	if c.ctx.Regs[glue.UpcallReg] == glue.UpcallThrew {
		c.abortUpcall(c.t.TakePending())
	}
	up := c.upcalls.at(c.ctx.Regs[glue.UpcallReg])
	if up.handle == 0 {
		c.t.Abort("FATAL ERROR: C called an upcall stub whose arena is closed")
	}
	if up.takesFile {
		c.serveFileUpcall(up)
		return
	}
	var buffer mem.Addr
	var room [16]vm.Value
	args := append(room[:0], vm.Object(up.handle))
	for _, from := range up.arguments {
		if from.Kind == glue.InRole {
			const largestResult = 32 // two vector registers
			buffer = c.allocate(largestResult)
			defer host.Free(buffer)
			args = append(args, vm.Value(buffer))
		} else {
			args = append(args, vm.Value(*place(c.ctx, from)))
		}
	}
	result := c.runUpcall(up, args...)
	for _, to := range up.results {
		if up.buffered {
			result = *mem.At[vm.Value](buffer)
			buffer += mem.Addr(to.BufferBytes())
		}
		*place(c.ctx, to) = uint64(result)
	}
}

func (c call) runUpcall(up upcall, args ...vm.Value) (result vm.Value) {
	scope, pending := c.t.Scope(), c.t.TakePending()
	if exception := c.t.Try(func() { result = c.t.Call(up.invoker, args...) }); exception != 0 {
		c.abortUpcall(exception)
	}
	c.t.ABI.Pending = pending.Ref()
	c.t.Release(scope)
	return result
}

func (c call) abortUpcall(exception object.Handle) {
	c.t.Abort("FATAL ERROR: " + printable.Name(vm.ClassOf(exception).String()) + " was thrown in an upcall from C")
}

// attachForUpcall makes a daemon of a thread that C has started, until that ends, and has it make its upcall again.
func (c call) attachForUpcall(stack host.Stack) *abi.Context {
	if c.t = vm.Attach(stack, "", 0, true); c.t == nil {
		panic("cannot attach a thread for an upcall from C: out of memory")
	}
	fenceLocals(c.t)
	again, registers := abi.ContextAt(c.ctx.SP()-abi.SlotBytes), *c.ctx
	*again, again.PC = registers, serveUpcall.stub()
	c.ctx = again
	return c.serveAttached()
}
