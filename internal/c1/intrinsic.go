package c1

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/stubs/inline"
)

// expandIntrinsic emits an operation in place of a call, if it is a short one.
func (c *Compiler) expandIntrinsic(l meta.Link, known intrinsic.Intrinsic, descriptor string, base int) bool {
	if !inline.Knows(known.Op) || known.Op.IsUnsafeAccess() && c.file.Class().Name == intrinsic.PublicUnsafe {
		return false
	}
	var kinds [abi.RegisterArgs + 2]classfile.Kind
	count := 0
	if l.Mode == meta.CallDirect {
		kinds[0], count = classfile.Reference, 1
	}
	for k := range classfile.ArgKinds(descriptor) {
		kinds[count] = k.OnStack()
		count++
	}

	isRare, result := inline.HasRareCase(known.Op), classfile.Kind(l.Kind).OnStack()
	if isRare {
		c.spillBelow(base)
	}
	r := inline.Registers{Args: make([]x.Reg, count), Dst: x.NoReg, Tmp: [2]x.Reg{scratch, classScratch}, FloatTmp: vectorScratch}
	if inline.NeedsRAX(known.Op) {
		r.Dst = c.claim(x.RAX)
	}
	for i := count - 1; i >= 0; i-- {
		v := c.pop(kinds[i])
		if r.Args[i] = c.use(v); i == 0 && l.Mode == meta.CallDirect {
			c.checkNotNull(v, r.Args[0])
		}
	}
	if r.Dst == x.NoReg {
		r.Dst = c.allocate(registersFor(result))
	}

	var slow x.Label
	done := c.a.NewLabel()
	if isRare {
		slow = c.rareCall(meta.MethodID(l.Target), r, kinds, done)
		c.forget()
	}
	inline.Emit(&c.a.Assembler, known, r, c.vm.FieldOffset, slow)
	c.a.Bind(done)
	c.untidy |= only(r.Dst)
	if result != classfile.Void {
		c.push(result, inReg(r.Dst))
	}
	return true
}

// rareCall is the slow path of an intrinsic, whose arguments all fit in registers.
func (c *Compiler) rareCall(callee meta.MethodID, r inline.Registers, kinds [abi.RegisterArgs + 2]classfile.Kind, done x.Label) x.Label {
	return c.outOfLine(func() {
		var moves []move
		slot := 0
		for i, arg := range r.Args {
			moves = append(moves, move{macro.Arg(slot), arg})
			slot += kinds[i].Slots()
		}
		c.moveAtOnce(moves)
		c.a.CallKnownMethod(callee)
	}, func() {
		c.a.Copy(r.Dst, macro.Result)
		c.a.Jmp(done)
	})
}
