package grammar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Generate writes a text from a rule. After about size productions it nests no further.
func (g Grammar) Generate(start string, seed uint64, size int) Text {
	return g.newExpansion(seed, size).text(start)
}

// Unused returns the productions that none of so many texts has used. A misspelt name would otherwise go unnoticed.
func (g Grammar) Unused(texts, size int, starts ...string) (unused []string) {
	used := map[*production]bool{}
	for seed := range texts {
		e := g.newExpansion(uint64(seed), size)
		e.used = used
		e.text(starts[seed%len(starts)])
	}
	for _, r := range g {
		for _, p := range r.productions {
			if !used[p] {
				unused = append(unused, p.text)
			}
		}
	}
	slices.Sort(unused)
	return slices.Compact(unused)
}

type expansion struct {
	*rand.Rand
	grammar Grammar
	left    int // productions
	names   int
	depths  map[*nest]int
	leaning map[*production]float64
	used    map[*production]bool
	scope   []entry
}

// An entry is a binding, a choice that has been added to a rule, or the hiding of such choices.
type entry struct {
	kind       byte // '%', '+' or '-'
	name, text string
}

func (g Grammar) newExpansion(seed uint64, size int) *expansion {
	return &expansion{Rand: rand.New(rand.NewPCG(seed, 0)), grammar: g, left: size,
		depths: map[*nest]int{}, leaning: map[*production]float64{}, used: map[*production]bool{}}
}

func (e *expansion) text(start string) Text {
	text, ok := e.rule(start)
	if !ok {
		panic("grammar: no production of " + start + " applies")
	}
	return Text(text)
}

// weight differs from text to text. One that does few things often gets further into a compiler than one that does all.
func (e *expansion) weight(p *production) float64 {
	if e.leaning[p] == 0 {
		leanings := [...]float64{0.05, 0.05, 0.05, 1, 1, 1, 1, 1, 1, 8}
		e.leaning[p] = leanings[e.IntN(len(leanings))]
	}
	return p.weight * e.leaning[p]
}

func (e *expansion) rule(name string) (text string, ok bool) {
	r := e.grammar[name]
	if r == nil {
		return e.added(name)
	}
	defer e.closeScope(len(e.scope))
	choices := r.productions
	if n := r.nest; n != nil {
		e.scope = append(e.scope, entry{'%', "R", name})
		if depth := e.depths[n]; e.left <= 0 || e.IntN(n.deepest*n.deepest) < depth*depth {
			choices = e.grammar[n.leaf].productions
		}
		e.depths[n]++
		defer func() { e.depths[n]-- }()
	}
	if text, ok = e.oneOf(slices.Clone(choices)); ok && r.shrinks {
		text = partStart + r.simplest + partBody + text + partEnd
	}
	return text, ok
}

func (e *expansion) closeScope(length int) { e.scope = e.scope[:length] }

func (e *expansion) oneOf(choices []*production) (text string, ok bool) {
	for len(choices) > 0 {
		chosen, total := 0, 0.0
		for i, p := range choices {
			if total += e.weight(p); e.Float64()*total < e.weight(p) {
				chosen = i
			}
		}
		if text, ok = e.production(choices[chosen]); ok {
			return text, true
		}
		choices = slices.Delete(choices, chosen, chosen+1)
	}
	return "", false
}

func (e *expansion) added(name string) (text string, ok bool) {
	seen := 0
	for _, entry := range slices.Backward(e.scope) {
		if entry.kind == '-' && (entry.name == name || entry.name == "*") {
			break
		}
		if entry.kind == '+' && entry.name == name {
			if seen++; e.IntN(seen) == 0 {
				text = entry.text
			}
		}
	}
	return text, seen > 0
}

func (e *expansion) bound(letter string) (text string, ok bool) {
	for _, entry := range slices.Backward(e.scope) {
		if entry.kind == '%' && entry.name == letter {
			return entry.text, true
		}
	}
	return "", false
}

func (e *expansion) production(p *production) (text string, ok bool) {
	defer e.closeScope(len(e.scope))
	e.left--
	t := template{expansion: e}
	if text = t.expand(p.text); t.failed {
		return "", false
	}
	e.used[p] = true
	for _, name := range t.fresh {
		if name != "" {
			text = declared + name + declared + text
		}
	}
	return text, true
}

// template is one use of a production.
type template struct {
	*expansion
	fresh  [26]string // by letter
	failed bool
}

func (t *template) expand(source string) string {
	var out strings.Builder
	for source != "" && !t.failed {
		var text string
		text, source = t.next(source)
		out.WriteString(text)
	}
	return out.String()
}

func (t *template) need(text string, ok bool) string {
	t.failed = t.failed || !ok
	return text
}

// next expands what source begins with.
func (t *template) next(source string) (text, rest string) {
	if len(source) < 2 {
		return source, ""
	}
	switch first, second, rest := source[0], rune(source[1]), source[2:]; {
	case first == '\\' && second == '|':
		return "|", rest
	case first == '@':
		if t.fresh[second-'a'] == "" {
			t.names++
			t.fresh[second-'a'] = fmt.Sprintf("%c_%d", second, t.names)
		}
		return t.fresh[second-'a'], rest
	case first == '%' && unicode.IsUpper(second) && strings.HasPrefix(rest, "=("):
		inside, rest := enclosed(rest[1:])
		text = t.expand(inside)
		t.scope = append(t.scope, entry{'%', string(second), text})
		return "", rest
	case first == '%' && unicode.IsUpper(second):
		return t.need(t.bound(string(second))), rest
	case first == '$':
		return t.hole(source[1:])
	}
	return source[:1], source[1:]
}

// hole expands what follows a dollar sign.
func (t *template) hole(source string) (text, rest string) {
	switch first := source[0]; {
	case first == '$':
		return t.expand("${%R}"), source[1:]
	case first == '{':
		inside, rest := enclosed(source)
		return t.need(t.rule(t.expand(inside))), rest
	case first == '(':
		inside, rest := enclosed(source)
		choices := alternatives(inside)
		return t.expand(choices[t.IntN(len(choices))]), rest
	case first == '+':
		at := strings.IndexByte(source, '(')
		inside, rest := enclosed(source[at:])
		added := entry{'+', t.expand(source[1:at]), t.expand(inside)}
		t.scope = append(t.scope, added)
		return "", rest
	case first == '-':
		name, rest := span(source[1:], func(c rune) bool { return unicode.IsLetter(c) || c == '*' })
		t.scope = append(t.scope, entry{kind: '-', name: name})
		return "", rest
	case unicode.IsDigit(rune(first)):
		from, rest := span(source, unicode.IsDigit)
		to, rest := span(rest[len(".."):], unicode.IsDigit)
		low, high := must(strconv.Atoi(from)), must(strconv.Atoi(to))
		return strconv.Itoa(low + t.IntN(high-low+1)), rest
	}
	name, rest := span(source, unicode.IsLetter)
	return t.need(t.rule(name)), rest
}

func span(source string, belongs func(rune) bool) (head, rest string) {
	rest = strings.TrimLeftFunc(source, belongs)
	return source[:len(source)-len(rest)], rest
}

func nesting(c byte) int {
	switch c {
	case '(', '{':
		return 1
	case ')', '}':
		return -1
	}
	return 0
}

// enclosed splits a text that begins with a bracket at the matching one.
func enclosed(source string) (inside, rest string) {
	for i, depth := 0, 0; i < len(source); i++ {
		if depth += nesting(source[i]); depth == 0 {
			return source[1:i], source[i+1:]
		}
	}
	panic("grammar: unclosed bracket in " + source)
}

func alternatives(source string) (choices []string) {
	start, depth := 0, 0
	for i := range len(source) {
		if depth += nesting(source[i]); depth == 0 && source[i] == '|' && (i == 0 || source[i-1] != '\\') {
			choices, start = append(choices, source[start:i]), i+1
		}
	}
	return append(choices, source[start:])
}
