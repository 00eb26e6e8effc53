package amd64

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// listing is code together with the text that objdump should print for it.
type listing struct {
	Assembler
	want []string
}

func (l *listing) is(format string, args ...any) {
	l.want = append(l.want, fmt.Sprintf(format, args...))
}

func (l *listing) check(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("objdump"); err != nil {
		t.Skip("objdump is not installed")
	}
	file := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(file, l.Code(), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "-M", "intel", "--no-show-raw-insn", file).Output()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range strings.Lines(string(out)) {
		if _, text, ok := strings.Cut(line, ":\t"); ok {
			got = append(got, strings.Join(strings.Fields(strings.ReplaceAll(text, " PTR", "")), " "))
		}
	}
	if len(got) != len(l.want) {
		t.Errorf("%d instructions, want %d", len(got), len(l.want))
	}
	for i := range min(len(got), len(l.want)) {
		if got[i] != l.want[i] {
			t.Errorf("got %q, want %q", got[i], l.want[i])
		}
	}
}

func TestEveryAddressingMode(t *testing.T) {
	var l listing
	for base := RAX; base <= R15; base++ {
		l.Mov(W64, R9, At(base, -200))
		l.is("mov r9,QWORD [%s-0xc8]", regName(base))
		l.Mov(W64, At(base, 0), RAX)
		if base&7 == RBP {
			l.is("mov QWORD [%s+0x0],rax", regName(base))
		} else {
			l.is("mov QWORD [%s],rax", regName(base))
		}
		for index := RAX; index <= R15; index++ {
			if index == RSP {
				continue
			}
			l.Lea(W64, base, Scaled(index, 8, 12))
			l.is("lea %s,[%s*8+0xc]", regName(base), regName(index))
			l.Fmov(W64, X0+base, Indexed(base, index, 4, 16))
			l.is("vmovsd xmm%d,QWORD [%s+%s*4+0x10]", base, regName(base), regName(index))
		}
	}
	l.check(t)
}

func TestIntegerInstructions(t *testing.T) {
	var l listing
	m := At(R12, 8)
	for _, c := range []struct {
		want string
		emit func()
	}{
		{"add eax,0x1", func() { l.Add(W32, RAX, Imm(1)) }},
		{"sub r8,0x1000", func() { l.Sub(W64, R8, Imm(4096)) }},
		{"cmp BYTE [r12+0x8],0xff", func() { l.Cmp(W8, m, Imm(-1)) }},
		{"and WORD [r12+0x8],0x1234", func() { l.And(W16, m, Imm(0x1234)) }},
		{"xor sil,dil", func() { l.Xor(W8, RSI, RDI) }},
		{"or ecx,DWORD ds:0x1000", func() { l.Or(W32, RCX, Abs(4096)) }},
		{"test spl,0x7", func() { l.Test(W8, RSP, Imm(7)) }},
		{"test r10d,eax", func() { l.Test(W32, R10, RAX) }},
		{"mov BYTE [rax],sil", func() { l.Mov(W8, At(RAX, 0), RSI) }},
		{"mov QWORD [r12+0x8],0xffffffffffffffff", func() { l.Mov(W64, m, Imm(-1)) }},
		{"mov r9d,0xffffffff", func() { l.MovConst(R9, 1<<32-1) }},
		{"mov r9,0xfffffffffffffffe", func() { l.MovConst(R9, -2) }},
		{"movabs r9,0x100000000", func() { l.MovConst(R9, 1<<32) }},
		{"movzx eax,sil", func() { l.Movzx(W8, RAX, RSI) }},
		{"movzx eax,WORD [r12+0x8]", func() { l.Movzx(W16, RAX, m) }},
		{"movsx rax,dil", func() { l.Movsx(W64, W8, RAX, RDI) }},
		{"movsxd r8,eax", func() { l.Movsx(W64, W32, R8, RAX) }},
		{"idiv r11", func() { l.Idiv(W64, R11) }},
		{"neg eax", func() { l.Neg(W32, RAX) }},
		{"dec BYTE [r12+0x8]", func() { l.Dec(W8, m) }},
		{"imul eax,eax,0x1f", func() { l.Imul(W32, RAX, Imm(31)) }},
		{"imul rax,QWORD [r12+0x8],0x3e8", func() { l.ImulImm(W64, RAX, m, 1000) }},
		{"cqo", func() { l.Cdq(W64) }},
		{"sar r9,0x3", func() { l.Sar(W64, R9, 3) }},
		{"shl eax,1", func() { l.Shl(W32, RAX, 1) }},
		{"rol edx,cl", func() { l.Shift(ROL, W32, RDX, RCX) }},
		{"shlx r8,r9,r10", func() { l.Shiftx(SHL, W64, R8, R9, R10) }},
		{"shrx eax,ebx,ecx", func() { l.Shiftx(SHR, W32, RAX, RBX, RCX) }},
		{"sarx eax,ebx,ecx", func() { l.Shiftx(SAR, W32, RAX, RBX, RCX) }},
		{"rorx rax,rbx,0x5", func() { l.Rorx(W64, RAX, RBX, 5) }},
		{"andn eax,ebx,ecx", func() { l.Andn(W32, RAX, RBX, RCX) }},
		{"bzhi eax,ebx,ecx", func() { l.Bzhi(W32, RAX, RBX, RCX) }},
		{"blsr r8d,ebx", func() { l.Blsr(W32, R8, RBX) }},
		{"pext eax,ebx,ecx", func() { l.Pext(W32, RAX, RBX, RCX) }},
		{"pdep eax,ebx,ecx", func() { l.Pdep(W32, RAX, RBX, RCX) }},
		{"mulx rax,rbx,rcx", func() { l.Mulx(W64, RAX, RBX, RCX) }},
		{"popcnt r8,rax", func() { l.Popcnt(W64, R8, RAX) }},
		{"lzcnt eax,ebx", func() { l.Lzcnt(W32, RAX, RBX) }},
		{"tzcnt eax,ebx", func() { l.Tzcnt(W32, RAX, RBX) }},
		{"btr rax,rcx", func() { l.Btr(W64, RAX, RCX) }},
		{"btc rax,0x3f", func() { l.Btc(W64, RAX, Imm(63)) }},
		{"bswap r9", func() { l.Bswap(W64, R9) }},
		{"movbe ax,WORD [r12+0x8]", func() { l.Movbe(W16, RAX, m) }},
		{"movbe DWORD [r12+0x8],eax", func() { l.Movbe(W32, m, RAX) }},
		{"cmovl eax,r8d", func() { l.Cmov(Greater.Swapped(), W32, RAX, R8) }},
		{"setb sil", func() { l.Setcc(BelowEqual.Not().Swapped(), RSI) }},
		{"lock cmpxchg WORD [r12+0x8],cx", func() { l.Lock().Cmpxchg(W16, m, RCX) }},
		{"shld r9,rcx,0x1a", func() { l.Shld(R9, RCX, 26) }},
		{"shrd rax,r14,0x1a", func() { l.Shrd(RAX, R14, 26) }},
		{"lock xadd BYTE [r12+0x8],cl", func() { l.Lock().Xadd(W8, m, RCX) }},
		{"xchg QWORD [r12+0x8],rcx", func() { l.Xchg(W64, m, RCX) }},
		{"push r12", func() { l.Push(R12) }},
		{"push 0x100", func() { l.Push(Imm(256)) }},
		{"pop QWORD [r12+0x8]", func() { l.Pop(m) }},
		{"call r11", func() { l.CallIndirect(R11) }},
		{"jmp QWORD [r12+0x8]", func() { l.JmpIndirect(m) }},
		{"nop DWORD [rax+0x0]", func() { l.Nop(7) }},
	} {
		c.emit()
		l.is("%s", c.want)
	}
	l.check(t)
}

func TestFloatAndVectorInstructions(t *testing.T) {
	var l listing
	m := At(RAX, 0)
	for _, c := range []struct {
		want string
		emit func()
	}{
		{"vaddsd xmm0,xmm9,xmm15", func() { l.Float(FADD, W64, X0, X9, X15) }},
		{"vdivss xmm8,xmm1,DWORD [rax]", func() { l.Float(FDIV, W32, X8, X1, m) }},
		{"vmovaps xmm1,xmm10", func() { l.Fmov(W64, X1, X10) }},
		{"vmovss DWORD [rax],xmm1", func() { l.Fmov(W32, m, X1) }},
		{"vmovq xmm1,r8", func() { l.Fmov(W64, X1, R8) }},
		{"vmovd eax,xmm9", func() { l.Fmov(W32, RAX, X9) }},
		{"vucomisd xmm0,xmm1", func() { l.Ucomis(W64, X0, X1) }},
		{"vcvtsi2ss xmm2,xmm2,rax", func() { l.CvtIntToFloat(W32, W64, X2, RAX) }},
		{"vcvttsd2si eax,xmm2", func() { l.CvtFloatToInt(W32, W64, RAX, X2) }},
		{"vcvtss2sd xmm0,xmm1,xmm1", func() { l.CvtFloat(W32, X0, X1) }},
		{"vroundsd xmm0,xmm1,xmm1,0x9", func() { l.Round(RoundDown, W64, X0, X1) }},
		{"vfmadd231sd xmm0,xmm1,xmm2", func() { l.Fma(W64, X0, X1, X2) }},
		{"fld QWORD [rax]", func() { l.Fld(W64, m) }},
		{"fstp DWORD [rax]", func() { l.Fstp(W32, m) }},
		{"fstp st(0)", l.Fpop},
		{"fprem", l.Fprem},
		{"vpcmpeqw ymm0,ymm1,YMMWORD [rax]", func() { l.V(VPCMPEQW, W256, X0, X1, m) }},
		{"vpmulld xmm0,xmm1,xmm2", func() { l.V(VPMULLD, W128, X0, X1, X2) }},
		{"vpmovmskb r8d,ymm1", func() { l.VUnary(VPMOVMSKB, W256, R8, X1) }},
		{"vpbroadcastb ymm0,xmm1", func() { l.VUnary(VPBROADCASTB, W256, X0, X1) }},
		{"vpsrld ymm9,ymm1,0x8", func() { l.VShift(VPSRLD, W256, X9, X1, 8) }},
		{"vmovdqu YMMWORD [rax],ymm8", func() { l.Vmovdqu(W256, m, X8) }},
		{"sha256rnds2 xmm9,xmm2,xmm0", func() { l.SHA(SHA256RNDS2, X9, X2) }},
		{"sha1rnds4 xmm1,xmm10,0x3", func() { l.Sha1rnds4(X1, X10, 3) }},
		{"crc32 r9,QWORD [rax]", func() { l.Crc32c(W64, R9, m) }},
		{"crc32 eax,BYTE [rax]", func() { l.Crc32c(W8, RAX, m) }},
		{"vpclmulhqhqdq xmm0,xmm1,xmm2", func() { l.Vpclmulqdq(W128, X0, X1, X2, 0x11) }},
		{"vaesdeclast xmm0,xmm1,xmm2", func() { l.V(VAESDECLAST, W128, X0, X1, X2) }},
		{"vpalignr xmm0,xmm1,xmm2,0x4", func() { l.Vpalignr(X0, X1, X2, 4) }},
		{"vpermq ymm0,ymm1,0xd8", func() { l.Vpermq(X0, X1, 0xd8) }},
		{"vextracti128 xmm0,ymm1,0x1", func() { l.Vextracti128(X0, X1, 1) }},
	} {
		c.emit()
		l.is("%s", c.want)
	}
	l.check(t)
}

func TestLabels(t *testing.T) {
	var l listing
	start, end := l.Here(), l.NewLabel()
	l.Jcc(Less, end)
	l.is("jl 0x14")
	l.JmpShort(end)
	l.is("jmp 0x14")
	l.Jmp(start)
	l.is("jmp 0x0")
	l.Cmp(W32, AtLabel(end), Imm(1000))
	l.is("cmp DWORD [rip+0x0],0x3e8 # 0x14")
	l.Bind(end)
	l.check(t)
}

func TestRelocation(t *testing.T) {
	var a Assembler
	s := Symbol{FirstUserKind, 7}
	a.Cmp(W32, a.Mark(At(RAX, 4), s), a.SymImm(s))
	a.CallSym(s)
	a.DataLabel(a.Here())
	// Each field holds what is to be added to its symbol.
	if want := []byte{0x81, 0xb8, 4, 0, 0, 0, 0, 0, 0, 0, 0xe8, 0, 0, 0, 0, 15, 0, 0, 0}; !bytes.Equal(a.Code(), want) {
		t.Errorf("got % x, want % x", a.Code(), want)
	}
	if want := []Reloc{{2, Abs32, s}, {6, Abs32, s}, {11, Rel32, s}, {15, Abs32, Symbol{Kind: CodeStart}}}; !slices.Equal(a.Relocs(), want) {
		t.Errorf("got %v, want %v", a.Relocs(), want)
	}
}

// regName is the assembly name of a register.
func regName(r Reg) string {
	return [...]string{
		"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
		"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
		"xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "none",
	}[min(r, NoReg)]
}
