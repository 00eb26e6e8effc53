package grammar

import (
	"slices"
	"strings"
	"testing"
)

func TestExpansion(t *testing.T) {
	for source, want := range map[string]string{
		"s:\n  a $t b\nt:\n  c\n    d":                    "a c d b",
		"s:\n  %X=(t)${%X} %X\nt:\n  %X%X":                "tt t",
		"s:\n  @a @b @a $t\nt:\n  @a":                     "a_1 b_2 a_1 a_3",
		"s:\n  $(f(x|y)\\|z|f(x|y)\\|z) $7..7":            "f(x|y)|z 7",
		"s:\n  $+v(1)$v $t $v\nt:\n  9* $-v$v\n  0.1* no": "1 no 1",
		"s:\n  $t $u\nt:\n  $+v(1)$v\nu:\n  $v\n  gone":   "1 gone",
		"nest n 1 leaf: s\ns:\n  ($$)\nleaf:\n  %R":       "(s)",
	} {
		for seed := range uint64(5) {
			if got := Parse(source).Generate("s", seed, 100).String(); got != want {
				t.Errorf("%q gives %q, want %q", source, got, want)
			}
		}
	}
}

func TestUnusedFindsMisspeltRule(t *testing.T) {
	if got := Parse("s:\n  a\n  $tt\nt:\n  b").Unused(20, 100, "s"); !slices.Equal(got, []string{"$tt", "b"}) {
		t.Errorf("unused: %q", got)
	}
}

func TestShrinkKeepsTheFailureAndItsDeclaration(t *testing.T) {
	g := Parse(`nest n 6 leaf: s
simplest s:
s:
  [$s $s $s]
  (@v: $+name(@v)$s $s)
leaf:
  use $name;
  other;
`)
	uses := func(text Text) bool { return strings.Contains(text.String(), "use") }
	fail := func(texts []Text) (fails []bool) {
		for _, text := range texts {
			fails = append(fails, uses(text))
		}
		return fails
	}
	tried := 0
	for seed := range uint64(30) {
		if text := g.Generate("s", seed, 60); uses(text) {
			tried++
			words := strings.FieldsFunc(Shrink(text, fail).String(), func(c rune) bool { return strings.ContainsRune(" ():;", c) })
			if len(words) != 3 || words[0] != words[2] {
				t.Errorf("%s shrinks to %q", text, words)
			}
		}
	}
	if tried < 5 {
		t.Errorf("only %d texts fail", tried)
	}
}
