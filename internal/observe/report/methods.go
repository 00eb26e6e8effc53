package report

import (
	"cmp"
	"fmt"
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/observe/listing"
	"dewar/internal/observe/printable"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

// hotMethod is all that the page says of a method. The calls and the assembly are those of its hottest code.
type hotMethod struct {
	Name      int           `json:"name"`
	Signature string        `json:"signature"`
	Self      byTier        `json:"self"`
	Total     milliseconds  `json:"total"`
	History   []moment      `json:"history"`
	Types     []typeRow     `json:"types"`
	Code      string        `json:"code"`
	Calls     []callRow     `json:"calls"`
	Assembly  []assemblyRow `json:"assembly"`
}

type moment struct {
	At milliseconds `json:"at"`
	// Tier is that of the new code, or zero for a setback.
	Tier int    `json:"tier"`
	Text string `json:"text"`
}

type typeRow struct {
	Source      string `json:"source"`
	Instruction string `json:"instruction"`
	Count       uint64 `json:"count"`
	Seen        string `json:"seen"`
}

type callRow struct {
	Depth   uint8  `json:"depth"`
	Name    int    `json:"name"`
	Source  string `json:"source"`
	Inlined bool   `json:"inlined"`
	Verdict string `json:"verdict"`
	Seen    string `json:"seen,omitempty"`
}

type assemblyRow struct {
	Address uint32       `json:"address"`
	Text    string       `json:"text"`
	Note    string       `json:"note,omitempty"`
	Origin  string       `json:"origin,omitempty"`
	CPU     milliseconds `json:"cpu,omitempty"`
}

// Beyond the fewest, a method with only a sample or two is not hot: it is there by chance.
const fewestHotMethods, mostHotMethods = 6, 30

// describeHotMethods also describes each method that a finding is about.
func (a *analysis) describeHotMethods() {
	hot := slices.DeleteFunc(sortedBy(a.methods, func(m *methodRecord) milliseconds { return m.self.total() }), func(m *methodRecord) bool { return m.samples == 0 })
	for hot = hot[:min(len(hot), mostHotMethods)]; len(hot) > fewestHotMethods && hot[len(hot)-1].samples <= 2; {
		hot = hot[:len(hot)-1]
	}
	ranked := len(hot)
	for i := range a.page.Findings {
		f := &a.page.Findings[i]
		if f.Method = slices.Index(hot, a.methods[f.subject]); f.Method < 0 && f.subject != nil {
			f.Method, hot = len(hot), append(hot, a.method(f.subject))
		}
	}
	a.page.Methods = make([]hotMethod, len(hot))
	for i, m := range hot {
		described := &a.page.Methods[i]
		*described = hotMethod{
			Name: a.methodName(m.Method), Signature: printable.Name(classfile.SourceMethod(m.Class.Name, m.Name, m.Descriptor)),
			Self: m.self, Total: milliseconds(m.total), History: a.historyOf(m), Types: typesOf(m.Method),
		}
		if sampled := slices.DeleteFunc(slices.Clone(m.compilations), func(c *compilation) bool { return c.code == nil }); len(sampled) > 0 {
			c := slices.MaxFunc(sampled, func(x, y *compilation) int { return cmp.Compare(x.cpu, y.cpu) })
			described.Code = fmt.Sprintf("%s, installed at %v", c.describe(), milliseconds(c.ended))
			if described.Calls = a.callsOf(c); i < ranked || m.samples > 2 {
				a.disassembling.Go(func() { described.Assembly = assemblyOf(c) })
			}
		}
	}
}

func (c *compilation) describe() string {
	text := [...]string{1: "C1 code, final (tier 1)", "C1 code that counts (tier 2)", "C1 code that profiles (tier 3)", "C2 code (tier 4)"}[c.Tier]
	if c.failure == nil {
		text += fmt.Sprintf(", %d bytes", c.bytes)
	}
	if note := c.note(); note != "" {
		text += ", " + note
	}
	return text
}

func (a *analysis) historyOf(m *methodRecord) (history []moment) {
	for _, c := range m.compilations {
		latest := moment{At: milliseconds(c.ended), Text: c.describe()}
		if c.failure == nil {
			latest.Tier = c.Tier
		}
		history = append(history, latest)
	}
	for _, l := range m.deoptimisations {
		history = append(history, moment{At: milliseconds(l.at), Text: fmt.Sprintf("Deoptimised: %s; %v lost", l.describeCause(), milliseconds(l.lost))})
	}
	if r, rejected := a.rejections[m.Method]; rejected {
		history = append(history, moment{At: milliseconds(r.at), Text: "Stored code not used: it " + r.reason})
	}
	slices.SortStableFunc(history, func(x, y moment) int { return cmp.Compare(x.At, y.At) })
	return history
}

func typesOf(m *vm.Method) (rows []typeRow) {
	for bci, instructions := 0, m.Code().Bytes; bci < len(instructions); bci += bytecode.Length(instructions, bci) {
		at, op := vm.Position{Method: m, BCI: bci}, bytecode.Op(instructions[bci])
		if !profile.HasTypes(op) {
			continue
		}
		if seen := receiversAt(at); seen.Total() > 0 {
			rows = append(rows, typeRow{listing.Source(at), listing.Bytecode(at), seen.Total(), seen.String()})
		}
	}
	return rows
}

func (a *analysis) callsOf(c *compilation) (rows []callRow) {
	for _, call := range c.code.Calls()[1:] {
		rows = append(rows, callRow{call.Depth, a.name(call.Name()), listing.Source(call.At), call.Outcome < code.Called, call.Verdict(), call.Seen.String()})
	}
	return rows
}

func assemblyOf(c *compilation) (rows []assemblyRow) {
	for in := range c.code.Instructions {
		row := assemblyRow{Address: uint32(c.code.Start) + in.Offset, Text: in.Text, Note: in.Note}
		for offset := in.Offset; offset < in.End; offset++ {
			row.CPU += milliseconds(c.heat[offset])
		}
		if len(in.Origin) > 0 {
			at := in.Origin[0]
			row.Origin = fmt.Sprintf("%s  %s@%d  %s", listing.Source(at), printable.Name(at.Method.Name), at.BCI, listing.Bytecode(at))
		}
		rows = append(rows, row)
	}
	return rows
}
