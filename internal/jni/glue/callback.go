package glue

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Signature says how to call a method. The high half of a jmethodID is the address of one, and the low half the MethodID.
type Signature struct {
	Offset uint32 // in the dispatch table
	Mode   meta.Mode
	// Params is the first of the parameters' descriptor letters, which a zero ends.
	Params byte
}

// CallFamily is which method a Call...Method function runs.
type CallFamily uint8

// The families.
const (
	Virtual CallFamily = iota
	Nonvirtual
	Static
	Constructor // of a new object, for NewObject
)

// CallForm is how such a function gets the method's arguments.
type CallForm uint8

// The forms, in the order of JNI's table.
const (
	Variadic CallForm = iota
	List
	Array
	CallForms
)

const (
	signatureMode   = int32(unsafe.Offsetof(Signature{}.Mode))
	signatureParams = int32(unsafe.Offsetof(Signature{}.Params))

	callbackSP       = int32(unsafe.Offsetof(abi.Callback{}.NativeSP))
	callbackPC       = int32(unsafe.Offsetof(abi.Callback{}.NativePC))
	callbackResult   = int32(unsafe.Offsetof(abi.Callback{}.Result))
	callbackIntegers = int32(unsafe.Offsetof(abi.Callback{}.Integers))
	callbackFloats   = int32(unsafe.Offsetof(abi.Callback{}.Floats))
	callbackBytes    = int32(unsafe.Sizeof(abi.Callback{}))

	// The ends of the two parts of a va_list's register area (System V ABI for x86-64, 3.5.7).
	integersEnd, floatsEnd = callbackFloats - callbackIntegers, callbackBytes - callbackIntegers
)

// The registers of a callback: on entry, while it selects the method, and while it reads the arguments.
const (
	wantedResult, generalFunction = tmp2, tmp3

	signature, receiver, class = x.RBP, x.R12, x.R13

	nextSlot, nextInteger, nextFloat, nextInMemory, registerArea, exactFloats = x.R14, x.R10, x.R11, x.R12, x.R13, x.RDI
)

var keptForC = [...]x.Reg{x.RBX, x.RBP, x.R12, x.R13, x.R14, x.R15}

// stackedArguments is the offset from an abi.Callback frame of the arguments that C passed in memory.
const stackedArguments = callbackBytes + int32(len(keptForC)+1)*abi.SlotBytes

// Callbacks builds the Call...Method functions. place gives the table's entry for each kind of result in kinds.
// They share one call instruction with upcalls, whose General is given. Install stores the addresses before and after
// it before any of the functions can run.
func (f *Fast) Callbacks(kinds string, place func(CallFamily, CallForm, int) *mem.Addr, generalUpcall mem.Addr, callAddress, returnAddress *mem.Addr) {
	a := &f.a
	call, ready, returned := a.NewLabel(), a.NewLabel(), a.NewLabel()
	f.entries = append(f.entries, entry{callAddress, ready}, entry{returnAddress, returned})
	for family := Virtual; family <= Constructor; family++ {
		for form := range CallForms {
			start := a.Here()
			f.startCallback(family, form)
			a.Jmp(call)
			if family == Constructor {
				kinds = "V"
			}
			for i, kind := range []byte(kinds) {
				function := place(family, form, i)
				f.entries = append(f.entries, entry{function, a.Here()})
				a.Mov(x.W32, wantedResult, x.Imm(int32(kind)))
				a.MovConst(generalFunction, int64(*function))
				a.Jmp(start)
			}
			a.Flush()
		}
	}
	a.Bind(call)
	a.readArguments()
	a.Bind(ready)
	a.CallMethod()
	a.Bind(returned)
	a.finishCallback(generalUpcall)
}

// startCallback leaves to Go whatever might throw or wait before the method starts.
func (f *Fast) startCallback(family CallFamily, form CallForm) {
	a := &f.a
	general := a.OutOfLine(func() { a.JmpIndirect(generalFunction) })
	a.Mov(x.W64, result, x.At(env, threadHandleTop))
	a.Add(x.W64, result, x.Imm(SpareHandleBytes))
	a.Cmp(x.W64, result, x.At(env, threadHandleEnd))
	a.Jcc(x.AboveEqual, general)
	giveUp := a.enterCallback(env, general)
	f.slow = giveUp

	first := 3 // of the C arguments that are the method's
	if family == Nonvirtual {
		first++
	}
	id, matches := macro.Arg(first-1), a.NewLabel()
	a.Mov(x.W32, macro.Callee, id)
	a.Mov(x.W64, signature, id)
	a.Shr(x.W64, signature, 32)
	a.Jcc(x.Zero, giveUp)
	a.Cmp(x.W8, wantedResult, x.Imm('V'))
	a.JccShort(x.Equal, matches)
	a.Cmp(x.W8, wantedResult, x.At(macro.Callee, macro.MethodResult))
	a.Jcc(x.NotEqual, giveUp)
	a.Bind(matches)
	f.selectMethod(family)

	a.linkCallback(wantedResult)
	a.findArguments(form, first)
}

// enterCallback makes the frame and starts Running, or else jumps to general. It changes no argument register.
// It returns a label that undoes all that and jumps there.
func (a *assembler) enterCallback(thread x.Reg, general x.Label) (giveUp x.Label) {
	giveUp = a.OutOfLine(func() {
		a.leaveCallback()
		a.Jmp(general)
	})
	for _, field := range [...]int32{threadCritical, macro.ThreadPending} {
		a.Cmp(x.W32, x.At(thread, field), x.Imm(0))
		a.Jcc(x.NotEqual, general)
	}
	a.Cmp(x.W64, x.RSP, x.At(thread, macro.ThreadStackLimit))
	a.Jcc(x.Below, general)
	for _, r := range keptForC {
		a.Push(r)
	}
	a.Sub(x.W64, x.RSP, x.Imm(callbackBytes))
	a.Mov(x.W64, macro.Thread, thread)
	a.startRunning(macro.Thread, result, giveUp)
	return giveUp
}

// linkCallback fills in the frame, after which there is no giving up.
func (a *assembler) linkCallback(wanted x.Operand) {
	a.Mov(x.W64, x.At(x.RSP, callbackResult), wanted)
	a.copy(x.At(x.RSP, callbackSP), macro.ThreadField(threadNativeSP))
	a.copy(x.At(x.RSP, callbackPC), macro.ThreadField(threadNativePC))
	a.Mov(x.W64, macro.ThreadField(threadNativeSP), x.Imm(0))
	a.Inc(x.W32, macro.ThreadField(macro.ThreadCallbacks))
}

// selectMethod also passes the receiver, and leaves nextSlot after it.
func (f *Fast) selectMethod(family CallFamily) {
	const owner = nextSlot
	a, mode := &f.a, x.At(signature, signatureMode)
	slots := macro.ThreadField(macro.ThreadArgs)
	a.Mov(x.W32, owner, x.At(macro.Callee, macro.MethodClass))
	a.Cmp(x.W8, mode, x.Imm(int32(meta.CallStatic)))
	if family == Static {
		a.Jcc(x.NotEqual, f.slow)
		a.CheckInitialised(owner, f.slow)
		a.Lea(x.W64, nextSlot, slots)
		return
	}
	a.Jcc(x.Equal, f.slow)
	if f.object(receiver, arg1); family == Constructor {
		f.allocateReceiver(owner)
	} else {
		a.LoadClass(class, receiver)
		a.CheckSubtype(class, owner, result, f.slow)
	}
	if family == Virtual {
		selected := a.NewLabel()
		a.Cmp(x.W8, mode, x.Imm(int32(meta.CallDirect)))
		a.Jcc(x.Equal, selected)
		a.Mov(x.W32, result, x.At(signature, 0))
		a.Cmp(x.W8, mode, x.Imm(int32(meta.CallInterface)))
		a.Jcc(x.Equal, a.OutOfLine(func() {
			a.LoadInterfaceMethod(macro.Callee, class, owner, result, f.slow)
			a.Jmp(selected)
		}))
		a.LoadVirtual(macro.Callee, class, result)
		a.Bind(selected)
	}
	a.Mov(x.W64, slots, receiver)
	a.Lea(x.W64, nextSlot, slots.Plus(abi.SlotBytes))
}

// allocateReceiver replaces the mirror in receiver by a new instance of owner, whose handle becomes the wanted result.
func (f *Fast) allocateReceiver(owner x.Reg) {
	a := &f.a
	a.Cmp(x.W32, owner, macro.Field(receiver, object.MirrorClassOffset))
	a.Jcc(x.NotEqual, f.slow)
	a.Cmp(x.W32, owner, a.Class(f.Mirror))
	a.Jcc(x.Equal, f.slow)
	a.Test(x.W8, x.At(owner, macro.ClassFlags), x.Imm(int32(meta.Abstract)))
	a.Jcc(x.NotZero, f.slow)
	a.CheckInitialised(owner, f.slow)
	a.AllocateInstance(receiver, owner, result, f.slow)
	a.Mov(x.W64, wantedResult, macro.ThreadField(threadHandleTop))
	a.Mov(x.W32, x.At(wantedResult, 0), receiver)
	a.Add(x.W64, macro.ThreadField(threadHandleTop), x.Imm(object.RefBytes))
}

// findArguments describes every form as a va_list.
func (a *assembler) findArguments(form CallForm, first int) {
	given := macro.Arg(first)
	a.Clear(exactFloats)
	switch form {
	case Variadic:
		for i := first; i < abi.RegisterArgs; i++ {
			a.Mov(x.W64, x.At(x.RSP, callbackIntegers+int32(i)*abi.SlotBytes), macro.Arg(i))
		}
		for i := range int32(FloatArgs) {
			a.Fmov(x.W64, x.At(x.RSP, callbackFloats+i*int32(x.W128)), x.X0+x.Reg(i))
		}
		a.Mov(x.W32, nextInteger, x.Imm(int32(first)*abi.SlotBytes))
		a.Mov(x.W32, nextFloat, x.Imm(integersEnd))
		a.Lea(x.W64, nextInMemory, x.At(x.RSP, stackedArguments))
		a.Lea(x.W64, registerArea, x.At(x.RSP, callbackIntegers))
	case List:
		a.Mov(x.W32, nextInteger, x.At(given, 0))
		a.Mov(x.W32, nextFloat, x.At(given, 4))
		a.Mov(x.W64, nextInMemory, x.At(given, 8))
		a.Mov(x.W64, registerArea, x.At(given, 16))
	default:
		a.Mov(x.W32, nextInteger, x.Imm(integersEnd))
		a.Mov(x.W32, nextFloat, x.Imm(floatsEnd))
		a.Mov(x.W64, nextInMemory, given)
		a.Inc(x.W32, exactFloats)
	}
}

// readArguments puts every argument in the thread's argument area, and then the first of them in their registers.
func (a *assembler) readArguments() {
	const kind, value = x.RCX, x.RAX
	store, done := a.NewLabel(), a.NewLabel()
	fetch := func(next x.Reg, step, end int32) {
		fetched := a.NewLabel()
		a.Cmp(x.W32, next, x.Imm(end))
		a.Jcc(x.AboveEqual, a.OutOfLine(func() {
			a.Mov(x.W64, value, x.At(nextInMemory, 0))
			a.Add(x.W64, nextInMemory, x.Imm(abi.SlotBytes))
			a.Jmp(fetched)
		}))
		a.Mov(x.W64, value, x.Indexed(registerArea, next, 1, 0))
		a.Add(x.W32, next, x.Imm(step))
		a.Bind(fetched)
	}
	on := func(letter byte, convert func()) {
		a.Cmp(x.W8, kind, x.Imm(int32(letter)))
		a.Jcc(x.Equal, a.OutOfLine(func() {
			convert()
			a.Jmp(store)
		}))
	}
	takeTwoSlots := func() {
		a.Mov(x.W64, x.At(nextSlot, 0), value)
		a.Add(x.W64, nextSlot, x.Imm(abi.SlotBytes))
	}
	next := a.Here()
	a.Movzx(x.W8, kind, x.At(signature, signatureParams))
	a.Inc(x.W32, signature)
	a.Test(x.W32, kind, kind)
	a.Jcc(x.Zero, done)
	on('D', func() {
		fetch(nextFloat, int32(x.W128), floatsEnd)
		takeTwoSlots()
	})
	on('F', func() {
		fetch(nextFloat, int32(x.W128), floatsEnd)
		a.Test(x.W32, exactFloats, exactFloats)
		a.Jcc(x.NotZero, store)
		a.Fmov(x.W64, x.X0, value)
		a.CvtFloat(x.W64, x.X0, x.X0)
		a.Fmov(x.W32, value, x.X0)
	})
	fetch(nextInteger, abi.SlotBytes, integersEnd)
	on('L', func() { a.unwrap(value) })
	on('J', takeTwoSlots)
	on('Z', func() {
		a.Test(x.W8, value, value)
		a.SetBool(x.NotZero, value)
	})
	for _, letter := range []byte("BCS") {
		on(letter, func() { a.widen(letter, value, value) })
	}
	a.Bind(store)
	a.Mov(x.W64, x.At(nextSlot, 0), value)
	a.Add(x.W64, nextSlot, x.Imm(abi.SlotBytes))
	a.Jmp(next)
	a.Bind(done)
	a.loadRegisterArguments(abi.RegisterArgs)
}

func (a *assembler) loadRegisterArguments(slots int) {
	for i := range min(slots, abi.RegisterArgs) {
		a.Mov(x.W64, macro.Arg(i), macro.ThreadField(macro.ThreadArgs+int32(i)*abi.SlotBytes))
	}
}

// finishCallback is also where an exception resumes, pending and with a zero result.
func (a *assembler) finishCallback(generalUpcall mem.Addr) {
	done, pending := a.NewLabel(), a.NewLabel()
	a.Cmp(x.W32, macro.ThreadField(macro.ThreadPending), x.Imm(0))
	a.Jcc(x.NotEqual, pending)
	a.Cmp(x.W64, x.At(x.RSP, callbackResult), x.Imm('Z'))
	a.Cmov(x.Above, x.W64, result, x.At(x.RSP, callbackResult))
	a.Cmp(x.W64, x.At(x.RSP, callbackResult), x.Imm('L'))
	a.JccShort(x.NotEqual, done)
	a.Test(x.W32, result, result)
	a.JccShort(x.Zero, done)
	a.Mov(x.W64, tmp1, macro.ThreadField(threadHandleTop))
	a.pushHandle(macro.Thread)
	a.Bind(done)
	a.Fmov(x.W64, x.X0, result)
	a.unlinkCallback()
	a.Ret()

	a.Bind(pending)
	a.Cmp(x.W64, x.At(x.RSP, callbackResult), x.Imm(upcallResult))
	a.Jcc(x.NotEqual, done)
	a.failUpcall(generalUpcall)
}

func (a *assembler) unlinkCallback() {
	for _, field := range [...][2]int32{{threadNativeSP, callbackSP}, {threadNativePC, callbackPC}} {
		a.Mov(x.W64, tmp1, x.At(x.RSP, field[1]))
		a.Mov(x.W64, macro.ThreadField(field[0]), tmp1)
	}
	a.Dec(x.W32, macro.ThreadField(macro.ThreadCallbacks))
	a.leaveCallback()
}

func (a *assembler) leaveCallback() {
	a.Mov(x.W32, macro.ThreadField(threadState), x.Imm(int32(abi.Safe)))
	a.Add(x.W64, x.RSP, x.Imm(callbackBytes))
	for i := range keptForC {
		a.Pop(keptForC[len(keptForC)-1-i])
	}
}
