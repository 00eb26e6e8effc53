package printable

import "testing"

func TestName(t *testing.T) {
	for name, want := range map[string]string{
		"a.B::größe $1":            "a.B::größe $1",
		"two\nlines\x1b[2J":        `two\u000alines\u001b[2J`,
		"null\xc0\x80":             `null\u0000`,
		"\u009b\u202e\uffff":       `\u009b\u202e\uffff`,
		"\xed\xa0\xbd\xed\xb8\x80": "😀",
	} {
		if got := Name(name); got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}
	if got := Text("cut \xe2\x82"); got != "cut \ufffd" {
		t.Errorf("bad UTF-8 became %q", got)
	}
}
