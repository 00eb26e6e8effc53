// Package c1 is the baseline compiler: one pass over the bytecode, on the interpreter's frame layout.
//
// Operands stay symbolic (a constant, a local, a register) until something needs them, and reach their slots only at
// calls, requests and branches. Locals are written through to the frame, and registers remember them for as long as
// control flows forwards. So a check that fails has nothing to save, and the interpreter can hand a frame over at any
// loop header or handler.
//
// The code assumes nothing that a program can change. Only an agent that redefines an inlined method ends its use.
package c1

import (
	"fmt"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/profile"
	"dewar/internal/semantics"
)

// VM is all that C1 sees of the running VM, beside meta.Class and meta.Method. No question loads a class or runs Java code.
type VM interface {
	// Method returns a method's place in its class file, which is nil if it has no bytecode, and what it is to the VM.
	Method(id meta.MethodID) (*classfile.Method, intrinsic.Intrinsic)
	// Link returns the link of an instruction, or an Unlinked one. The method need not have run.
	Link(id meta.MethodID, bci int) meta.Link
	// ArrayClass gives the array class for a primitive element.
	ArrayClass(element classfile.Kind) meta.ClassID
	// FieldOffset returns the offset of an instance field of a boot class.
	FieldOffset(class, field string) uint32
}

// The tiers that C1 compiles.
const (
	Plain     = 1
	Counting  = 2 // counts invocations and back edges
	Profiling = 3 // also updates Method.Profile, which must be set before the compilation
)

// Compiler keeps its memory between compilations. The zero value is ready; it serves one goroutine.
type Compiler struct {
	// Trace is that of the next compilation, or nil.
	Trace *code.Trace

	a  baseline.Assembler
	vm VM

	method  *meta.Method
	code    classfile.Code
	tier    int
	profile profile.Profile

	scope
	bci  int  // of the instruction in the compiled method, also while a callee is inlined
	link link // of the present instruction
	frame
	blocks

	slowPaths []slowPath
	sites     []code.Site
	entries   []code.Entry
}

// scope is the method whose bytecode is being read: the compiled one or an inlined callee.
type scope struct {
	id   meta.MethodID
	file *classfile.Method
}

// Compile translates a method that has been prepared for the interpreter.
// The bytes and relocations last until its next call.
func (c *Compiler) Compile(vm VM, id meta.MethodID, tier int) (compiled *code.Compiled, err error) {
	defer func() {
		if problem := recover(); problem != nil { // such as a handler that the verifier skipped as unreachable
			compiled, err = nil, fmt.Errorf("c1: at bci %d: %v", c.bci, problem)
		}
	}()
	c.reset(vm, id, tier)
	compiled = &code.Compiled{Kind: code.Baseline, Name: c.file.String(), Tier: tier, Method: id, OSRBCI: code.NoOSR}
	if tier == Plain && IsTrivial(vm, id) {
		c.withoutFrame()
	} else {
		compiled.FrameBytes = c.method.FrameBytes
		c.findBlocks()
		c.enter()
		c.translateBlocks()
		c.Trace.EndMarks(c.a.Offset())
		c.emitSlowPaths()
	}
	c.a.Lend(compiled)
	compiled.Sites, compiled.Entries = append([]code.Site(nil), c.sites...), c.sortedEntries()
	return compiled, nil
}

func (c *Compiler) reset(vm VM, id meta.MethodID, tier int) {
	c.a.Reset()
	c.vm, c.id, c.method, c.tier, c.profile, c.bci = vm, id, id.Get(), tier, 0, 0
	c.file, _ = vm.Method(id)
	c.code = c.file.Code()
	if tier == Profiling {
		c.profile = profile.Of(c.method)
	}
	c.frame = frame{stack: c.stack[:0], firstOperand: c.code.MaxLocals}
	c.slowPaths, c.sites, c.entries = c.slowPaths[:0], c.sites[:0], c.entries[:0]
}

// translate compiles one instruction, and returns where the next one is.
func (c *Compiler) translate(in bytecode.Instruction) int {
	c.pinned = 0
	c.traceInstruction(in.BCI)
	switch op := in.Op; {
	case op >= bytecode.Iload && op <= bytecode.Aload:
		c.push(op.Kind(), value{place: inLocal, bits: int64(in.Index)})
	case op >= bytecode.Istore && op <= bytecode.Astore:
		c.storeLocal(in.Index, op.Kind())
	case op.Has(bytecode.Invokes):
		c.invoke(in)
	case op.Has(bytecode.EndsBlock):
		c.transfer(in)
	case op == bytecode.Iinc:
		c.increment(in.Index, in.Value)
	case op >= bytecode.Lcmp && op <= bytecode.Dcmpg && c.branchFollows(in):
		return c.compareAndBranch(in)
	case op == bytecode.Multianewarray:
		c.newMultiArray(in)
	default:
		c.compute(in)
	}
	return in.Next()
}

// compute compiles the instructions that neither touch locals nor transfer control.
func (c *Compiler) compute(in bytecode.Instruction) {
	op, field := in.Op, classfile.Void
	if op.Has(bytecode.Shuffles) {
		c.shuffle(op)
		return
	}
	if op.Has(bytecode.Links) {
		c.findLink(in)
	}
	switch op {
	case bytecode.Ldc, bytecode.Ldc2W:
		c.loadConstant(in)
		return
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		if field = classfile.Kind(c.link.Kind); !c.link.ready() {
			field = classfile.KindOf(c.file.Class().Pool.Descriptor(in.Index))
		}
	case bytecode.New, bytecode.Newarray, bytecode.Anewarray, bytecode.Monitorenter, bytecode.Monitorexit:
		c.expose()
	}
	semantics.Emit(emitter{c}, in, field)
}

// slowPath is rare code of the two kinds that are too many for closures: a request, or else the counting of a type.
type slowPath struct {
	start    x.Label
	resume   x.Label // zero for a request that does not return
	request  abi.Request
	bci      uint16
	operands [2]x.Operand // a 32-bit value in memory too
	cell     x.Operand
}

// requesting returns the label of a request. If it returns, every operand must be in its slot and registers are stale.
func (c *Compiler) requesting(r abi.Request, resume x.Label, operands ...x.Operand) x.Label {
	path := slowPath{start: c.a.NewLabel(), resume: resume, request: r, bci: uint16(c.bci)}
	copy(path.operands[:], operands)
	c.slowPaths = append(c.slowPaths, path)
	return path.start
}

func (c *Compiler) throwing(r abi.Request, operands ...x.Operand) x.Label {
	return c.requesting(r, 0, operands...)
}

// outOfLine returns the label of rare code that ends with a call or request, which after may follow up.
func (c *Compiler) outOfLine(call, after func()) x.Label {
	bci := c.bci
	return c.a.OutOfLine(func() {
		call()
		c.addSite(bci)
		after()
	})
}

func (c *Compiler) addSite(bci int) {
	c.sites = append(c.sites, code.Site{PC: uint32(c.a.Offset()), BCI: uint16(bci)})
}

func (c *Compiler) emitSlowPaths() {
	a := &c.a
	for i := range c.slowPaths {
		path := &c.slowPaths[i]
		a.Bind(path.start)
		if path.cell != 0 {
			a.Mov(x.W32, baseline.TypeCell, path.cell)
			a.CountType()
		} else {
			operands := path.operands[:abi.Requests[path.request].Operands]
			if len(operands) == 2 && operands[1].IsMem() {
				a.Mov(x.W32, scratch, operands[1])
				operands[1] = scratch
			}
			a.Request(path.request, operands...)
			c.addSite(int(path.bci))
		}
		if path.resume != 0 {
			a.Jmp(path.resume)
		}
	}
}
