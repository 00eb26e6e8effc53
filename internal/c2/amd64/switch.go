package amd64

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
)

const (
	tableCases    = 5 // fewer are quicker to compare one by one
	tableSparsity = 6 // entries for each case
)

// multiway tests first for a key that is usually the one, and then searches by halves down to dense runs of keys.
func (c *compilation) multiway(v *ir.Value) {
	key, tmp, b := c.reg(v.Args[0]), c.temp(), v.Block
	if !c.emitting {
		return
	}
	usual, count := ir.Case{}, 0
	for _, arm := range b.Cases {
		if arm.Succ != 0 && b.Succs[arm.Succ].Freq > b.Freq*0.55 {
			usual, count = arm, count+1
		}
	}
	if count == 1 && len(b.Cases) > 1 {
		c.Cmp(x.W32, key, x.Imm(usual.Key))
		c.jumpIf(x.Equal, target{block: b.Succs[usual.Succ]})
	}
	c.search(b, b.Cases, key, tmp, true)
}

func (c *compilation) search(b *ir.Block, cases []ir.Case, key, tmp x.Reg, last bool) {
	otherwise := target{block: b.Succs[0]}
	if len(cases) < tableCases {
		for _, arm := range cases {
			c.Cmp(x.W32, key, x.Imm(arm.Key))
			c.jumpIf(x.Equal, target{block: b.Succs[arm.Succ]})
		}
		if last {
			c.continueAt(otherwise.block)
		} else {
			c.Jmp(c.labelOf(otherwise))
		}
		return
	}
	low := cases[0].Key
	if entries := int64(cases[len(cases)-1].Key) - int64(low) + 1; entries <= int64(len(cases))*tableSparsity {
		c.Lea(x.W32, tmp, x.At(key, -low))
		c.Cmp(x.W32, tmp, x.Imm(int32(entries)))
		c.jumpIf(x.AboveEqual, otherwise)
		c.LoadTable(tmp, c.OutOfLine(func() { c.jumpTable(b, cases) }), tmp)
		c.JmpIndirect(tmp)
		return
	}
	half, upper := len(cases)/2, c.NewLabel()
	c.Cmp(x.W32, key, x.Imm(cases[half].Key))
	c.Jcc(x.GreaterEqual, upper)
	c.search(b, cases[:half], key, tmp, false)
	c.Bind(upper)
	c.search(b, cases[half:], key, tmp, last)
}

func (c *compilation) jumpTable(b *ir.Block, cases []ir.Case) {
	for key := cases[0].Key; len(cases) > 0; key++ {
		var succ int32
		if cases[0].Key == key {
			succ, cases = cases[0].Succ, cases[1:]
		}
		c.DataLabel(c.labelOf(target{block: b.Succs[succ]}))
	}
}
