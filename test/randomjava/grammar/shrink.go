package grammar

import (
	"cmp"
	"slices"
	"strings"
)

// Text is generated text with marks that say how it can be shrunk.
type Text string

// A part is partStart, its simplest form, partBody, its text and partEnd. Parts with the same simplest form can stand
// for one another. A production that makes a name begins with that name between two declared marks.
const (
	partStart = "\x01"
	partBody  = "\x02"
	partEnd   = "\x03"
	declared  = "\x04"
)

// String returns the text without its marks.
func (t Text) String() string {
	var out strings.Builder
	hidden := false
	for _, c := range t {
		switch string(c) {
		case partStart, partBody, declared:
			hidden = !hidden
		case partEnd:
		default:
			if !hidden {
				out.WriteRune(c)
			}
		}
	}
	return out.String()
}

type part struct {
	start, body, end int
	simplest         string
}

// parts lists inner parts after those around them.
func (t Text) parts() (parts []part) {
	var open []int
	for at := range len(t) {
		switch t[at : at+1] {
		case partStart:
			open, parts = append(open, len(parts)), append(parts, part{start: at})
		case partBody:
			p := &parts[len(parts)-1]
			p.body, p.simplest = at+1, string(t[p.start+1:at])
		case partEnd:
			parts[open[len(open)-1]].end, open = at+1, open[:len(open)-1]
		}
	}
	return parts
}

// An edit replaces a part.
type edit struct {
	part
	with  Text
	saves int
}

// edits returns all that make a text shorter, the best first.
func (t Text) edits() (edits []edit) {
	parts := t.parts()
	for i, p := range parts {
		whole := len(t[p.start:p.end].String())
		add := func(with Text) {
			if e := (edit{p, with, whole - len(with.String())}); e.saves > 0 && t.apply(e).keepsNamesOf(t) {
				edits = append(edits, e)
			}
		}
		add(Text(p.simplest))
		for next, j := p.body, i+1; j < len(parts) && parts[j].start < p.end; j++ {
			if inner := parts[j]; inner.start >= next && inner.simplest == p.simplest {
				add(t[inner.start:inner.end])
				next = inner.end
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(b.saves, a.saves) })
	return edits
}

// apply makes edits that do not overlap.
func (t Text) apply(edits ...edit) Text {
	for _, e := range slices.SortedFunc(slices.Values(edits), func(a, b edit) int { return b.start - a.start }) {
		t = t[:e.start] + e.with + t[e.end:]
	}
	return t
}

// keepsNamesOf reports whether each name of an earlier text is still declared, or no longer used.
func (t Text) keepsNamesOf(earlier Text) bool {
	for i, name := range strings.Split(string(earlier), declared) {
		if i%2 == 0 || strings.Contains(string(t), declared+name+declared) {
			continue
		}
		for _, after := range strings.Split(string(t), name)[1:] {
			if after == "" || after[0] < '0' || after[0] > '9' {
				return false
			}
		}
	}
	return true
}

// Shrink returns a text that still fails, and no longer does after any one edit.
// Since trying costs little more for many texts than for one, fail gets them in groups and says which of them fail.
func Shrink(t Text, fail func([]Text) []bool) Text {
	const group = 120
	for {
		var good []edit
		for edits := range slices.Chunk(t.edits(), group) {
			var tries []Text
			for _, e := range edits {
				tries = append(tries, t.apply(e))
			}
			for i, fails := range fail(tries) {
				overlaps := func(e edit) bool { return e.start < edits[i].end && edits[i].start < e.end }
				if fails && !slices.ContainsFunc(good, overlaps) {
					good = append(good, edits[i])
				}
			}
			if len(good) > 0 {
				break
			}
		}
		if len(good) == 0 {
			return t
		}
		t = t.combine(good, fail)
	}
}

// combine makes the most edits, from the first on, under which the text fails. It does under each alone.
func (t Text) combine(edits []edit, fail func([]Text) []bool) Text {
	best := t.apply(edits[0])
	var tries []Text
	for count := 2; count <= len(edits); count++ {
		tries = append(tries, t.apply(edits[:count]...))
	}
	if len(tries) > 0 {
		for i, fails := range fail(tries) {
			if fails {
				best = tries[i]
			}
		}
	}
	return best
}
