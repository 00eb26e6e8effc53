// Package grammar writes random texts from weighted rules, and shrinks them.
//
// A grammar is made of lines like these:
//
//	# A comment.
//	nest expression 4 leaf: int long    the deeper within these rules, the likelier is the rule leaf in their place
//	simplest int: 0                     shrinking may replace an int by this, or by an int within it
//	int long:                           rules that get the productions below, as well as any from elsewhere
//	  3* ($$ + $$)                      a production of weight 3
//	    and more                        its next line
//
// In a production:
//
//	$rule        a random production of the rule
//	${text}      the same for the rule that the text names
//	%X=(text)    binds a capital letter, until the production ends and for the rules that it uses
//	%X           the bound text; %R is the innermost rule that nests, and $$ is short for ${%R}
//	$(a|b|c)     one of the texts; \| is a plain bar
//	$3..9        a number
//	@x           a new name, the same throughout the production
//	$+rule(text) gives a rule without productions one more choice, until the production ends
//	$-rule       hides those choices until then, and $-* hides them for all rules
//
// A production that comes to a rule with no choices is passed over.
package grammar

import (
	"regexp"
	"strconv"
	"strings"
)

// Grammar maps names to rules.
type Grammar map[string]*rule

type rule struct {
	productions []*production
	nest        *nest
	simplest    string
	shrinks     bool
}

type production struct {
	weight float64
	text   string
}

// A nest bounds the depth of a group of rules.
type nest struct {
	deepest int
	leaf    string
}

// Parse reads a grammar, and panics if it is malformed.
func Parse(source string) Grammar {
	g, weighted := Grammar{}, regexp.MustCompile(`^(?:([\d.]+)\* ?)?(.*)`)
	var open []*rule
	var last *production
	for line := range strings.Lines(source) {
		switch text := strings.TrimSpace(line); {
		case text == "" || text[0] == '#':
		case strings.HasPrefix(line, "    "):
			last.text += " " + text
		case line[0] == ' ':
			parts := weighted.FindStringSubmatch(text)
			if last = (&production{weight: 1, text: parts[2]}); parts[1] != "" {
				last.weight = must(strconv.ParseFloat(parts[1], 64))
			}
			for _, r := range open {
				r.productions = append(r.productions, last)
			}
		default:
			open = g.heading(text)
		}
	}
	return g
}

// heading returns the rules that the following productions belong to.
func (g Grammar) heading(line string) []*rule {
	head, tail, _ := strings.Cut(line, ":")
	switch words := strings.Fields(head); words[0] {
	case "nest":
		n := &nest{deepest: must(strconv.Atoi(words[2])), leaf: words[3]}
		for _, r := range g.rules(strings.Fields(tail)) {
			r.nest = n
		}
	case "simplest":
		for _, r := range g.rules(words[1:]) {
			r.simplest, r.shrinks = strings.TrimSpace(tail), true
		}
	default:
		return g.rules(words)
	}
	return nil
}

func (g Grammar) rules(names []string) (rules []*rule) {
	for _, name := range names {
		if g[name] == nil {
			g[name] = new(rule)
		}
		rules = append(rules, g[name])
	}
	return rules
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
