package hotspot

import (
	"fmt"
	"strings"
	"time"

	"dewar/internal/observe/printable"
)

// document is XML as JITWatch needs it: one tag on each line, and attributes in single quotes.
// Package encoding/xml cannot write that.
type document struct{ strings.Builder }

// attributes are names and values in turn.
type attributes []any

func (d *document) open(name string, a ...any)  { d.tag(name, a, ">\n") }
func (d *document) empty(name string, a ...any) { d.tag(name, a, "/>\n") }
func (d *document) close(name string)           { d.WriteString("</" + name + ">\n") }

func (d *document) tag(name string, a attributes, end string) {
	d.WriteString("<" + name)
	for i := 0; i < len(a); i += 2 {
		value := a[i+1]
		if stamp, isStamp := value.(time.Duration); isStamp {
			value = fmt.Sprintf("%.3f", stamp.Seconds())
		}
		d.WriteString(" " + a[i].(string) + "='")
		d.escape(fmt.Sprint(value))
		d.WriteByte('\'')
	}
	d.WriteString(end)
}

func (d *document) line(text string) {
	d.escape(text)
	d.WriteByte('\n')
}

func (d *document) element(name, text string) {
	d.open(name)
	d.line(text)
	d.close(name)
}

func (d *document) escape(text string) {
	const special = `<>&'"`
	for _, r := range printable.Text(text) {
		if i := strings.IndexRune(special, r); i >= 0 {
			d.WriteString([...]string{"&lt;", "&gt;", "&amp;", "&apos;", "&quot;"}[i])
		} else {
			d.WriteRune(r)
		}
	}
}
