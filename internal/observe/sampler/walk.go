package sampler

// The runtime's own walker trusts a stack that has stopped at a site. This one reads a copy of a stack that was
// interrupted anywhere: in a prologue, in a stub that has pushed registers, or in C. So it checks each step, and where
// it does not know the size of a frame it searches upwards for a return address that leads on to others.

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/vm"
	"dewar/internal/vm/frames"
)

// Frame is a machine frame.
type Frame struct {
	Tier Tier
	// Method is the outermost in the frame. Code that is no method's has a Label.
	Method *vm.Method
	Label  string
	// BCI is that of an interpreter frame's call, and NoBCI otherwise.
	BCI int
	// Code is nil unless a compiler made it. Site is nil unless the frame is at one, and Offset then says where it is.
	Code   *code.Installed
	Site   *code.Site
	Offset uint32
}

// NoBCI is the BCI of a frame whose instruction is not known.
const NoBCI = -1

// place is a frame that is in a call: its stack pointer, and the address that the call returns to.
type place struct{ sp, pc mem.Addr }

type walker struct {
	host.Sample
	frames []Frame
}

func (w *walker) walk(s host.Sample) []Frame {
	w.Sample, w.frames = s, w.frames[:0]
	var at place
	switch c := code.At(s.PC); {
	case s.InGo:
		at = w.request(s.SP)
	case c == nil:
		w.label(Native, "[native code]")
		if at = (place{s.NativeSP, s.NativePC}); !w.leadsOn(at) {
			at = w.search(s.SP)
		}
	case c.Kind == code.Stub || c.Kind == code.Mount:
		w.label(Native, "[stub: "+c.Name+"]")
		at = w.search(s.SP)
	default:
		at = w.innermost(c)
	}
	for at.sp != 0 && at.sp < w.end() {
		if at.pc == frames.GoReturn {
			at = w.request(at.sp)
		} else if f, caller, ok := w.frameAt(at); ok {
			w.frames, at = append(w.frames, f), caller
		} else {
			at = w.search(at.sp)
		}
	}
	if len(s.Stack) > 0 && w.end() < s.Top {
		w.label(Runtime, "[deeper frames]")
	}
	return w.frames
}

func (w *walker) label(tier Tier, label string) {
	w.frames = append(w.frames, Frame{Tier: tier, Label: label, BCI: NoBCI})
}

func (w *walker) end() mem.Addr { return w.SP + mem.Addr(len(w.Stack)) }

// word is zero outside the copy.
func (w *walker) word(at mem.Addr) mem.Addr {
	if at < w.SP || at+abi.SlotBytes > w.end() {
		return 0
	}
	return mem.Addr(binary.LittleEndian.Uint64(w.Stack[at-w.SP:]))
}

// above returns the caller of a frame whose return address is at an address.
func (w *walker) above(returnAddress mem.Addr) place {
	return place{returnAddress + abi.SlotBytes, w.word(returnAddress)}
}

// request adds a frame for the runtime's work, and returns the frame that asked for it, if any did.
func (w *walker) request(context mem.Addr) place {
	if context < w.SP || context+abi.ContextBytes > w.end() {
		if len(w.frames) == 0 {
			w.label(Runtime, "[runtime]")
		}
		return place{}
	}
	ctx := (*abi.Context)(unsafe.Pointer(&w.Stack[context-w.SP]))
	switch m := methodAt(mem.Addr(ctx.Regs[abi.MethodReg])); {
	case ctx.Request == abi.GoMethod && m != nil:
		w.frames = append(w.frames, Frame{Tier: Runtime, Method: m, BCI: NoBCI})
	case ctx.Request < abi.RequestCount:
		w.label(Runtime, "[runtime: "+ctx.Request.String()+"]")
	}
	return place{context + abi.ContextBytes, ctx.PC}
}

// innermost adds the method that was running, whose frame may not be made yet, or be gone already.
func (w *walker) innermost(c *code.Installed) (caller place) {
	f, frameBytes := Frame{Tier: tierOf(c), BCI: NoBCI, Offset: uint32(w.PC - c.Start)}, c.FrameBytes
	switch c.Kind {
	case code.Interpreter:
		// Until the header is written, and once the frame is gone, only the register names the method.
		for _, id := range [...]mem.Addr{w.word(w.SP), w.MethodReg} {
			if f.Method = methodAt(id); f.Method != nil && w.leadsOn(w.above(w.SP+mem.Addr(f.Method.Meta.FrameBytes))) {
				break
			}
		}
		if f.Method == nil {
			w.label(Interpreted, "[interpreter]")
			return w.search(w.SP)
		}
		frameBytes = f.Method.Meta.FrameBytes
	case code.Native:
		f.Method = methodAt(mem.Addr(c.Method))
	default:
		f.Method, f.Code = vm.MethodByID(c.Method), c
	}
	if f.Method == nil {
		f.Label = "[stub: " + c.Name + "]"
	}
	w.frames = append(w.frames, f)
	if caller = w.above(w.SP + mem.Addr(frameBytes)); hasFrame(c, int(f.Offset)) && w.leadsOn(caller) {
		return caller
	}
	return w.search(w.SP)
}

// hasFrame reports whether an instruction lies between the prologue's "sub rsp" and a "ret".
func hasFrame(c *code.Installed, offset int) bool {
	const ret, prologueBytes = 0xc3, 32
	if offset >= len(c.Bytes) || c.Bytes[offset] == ret {
		return false
	}
	before := c.Bytes[:offset]
	return offset > prologueBytes || bytes.Contains(before, []byte("\x48\x83\xec")) || bytes.Contains(before, []byte("\x48\x81\xec"))
}

// frameAt reads a frame that is in a call, if that is what the place holds.
func (w *walker) frameAt(at place) (f Frame, caller place, ok bool) {
	c := code.At(at.pc)
	if c == nil || c.Kind == code.Stub {
		return f, caller, false
	}
	f, frameBytes := Frame{Tier: tierOf(c), Method: methodAt(mem.Addr(c.Method)), BCI: NoBCI}, c.FrameBytes
	switch c.Kind {
	case code.Interpreter:
		header := w.word(at.sp)
		if f.Method, f.BCI = methodAt(header), int(header>>32); f.Method == nil || f.BCI >= len(f.Method.Code().Bytes) {
			return f, caller, false
		}
		frameBytes = f.Method.Meta.FrameBytes
	case code.Baseline, code.Optimised:
		// A call to a stub has no site.
		f.Code, f.Site, f.Offset = c, c.SiteAt(at.pc), uint32(at.pc-c.Start)-1
		if f.Site == nil && !followsCall(c.Bytes, int(at.pc-c.Start)) {
			return f, caller, false
		}
	}
	return f, w.above(at.sp + mem.Addr(frameBytes)), f.Method != nil
}

func followsCall(code []byte, offset int) bool {
	const callRelative, callBytes = 0xe8, 5
	return offset >= callBytes && offset <= len(code) && code[offset-callBytes] == callRelative
}

// leadsOn reports whether a place is a frame whose callers are frames too, as far as is worth looking.
func (w *walker) leadsOn(at place) bool {
	const enough = 4
	for range enough {
		switch {
		case at.sp <= w.SP || at.sp > w.Top:
			return false
		case at.sp > w.end() || at.pc == frames.GoReturn || at.pc == frames.CallbackReturn && at.pc != 0:
			return true
		}
		var ok bool
		if _, at, ok = w.frameAt(at); !ok {
			return false
		}
	}
	return true
}

// search returns the first frame above an address, or the zero place.
func (w *walker) search(from mem.Addr) place {
	for at := from; at < w.end(); at += abi.SlotBytes {
		if found := w.above(at); code.At(found.pc) != nil && w.leadsOn(found) {
			return found
		}
	}
	return place{}
}

// methodAt returns the method whose id is in the low half of a word, or nil if that holds anything else.
func methodAt(word mem.Addr) (m *vm.Method) {
	inMeta := func(id uint32) bool { return id >= mem.MetaStart && id < mem.CodeStart-mem.PageBytes }
	id := meta.MethodID(word)
	if !inMeta(uint32(id)) || !inMeta(uint32(id.Get().Class)) {
		return nil
	}
	defer func() { _ = recover() }() // of an index that is out of range
	if found := vm.MethodByID(id); found.ID() == id {
		return found
	}
	return nil
}
