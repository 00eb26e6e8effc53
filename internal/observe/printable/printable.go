// Package printable makes names safe to show. A class file may call a method almost anything, line breaks and a
// terminal's escape sequences included.
package printable

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"dewar/internal/classfile"
)

// Text spells out, as Java source would, each character that is not visible or a plain space.
func Text(text string) string {
	isHidden := func(r rune) bool { return !strconv.IsPrint(r) }
	if text = strings.ToValidUTF8(text, string(unicode.ReplacementChar)); !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isHidden(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Name is Text for the modified UTF-8 of a class file.
func Name(name string) string { return Text(classfile.ToUTF8(name)) }
