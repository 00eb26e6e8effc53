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
	if isPlainASCII(text) {
		return text
	}
	var b strings.Builder
	for _, r := range strings.ToValidUTF8(text, string(unicode.ReplacementChar)) {
		if !strconv.IsPrint(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Name is Text for the modified UTF-8 of a class file.
func Name(name string) string { return Text(classfile.ToUTF8(name)) }
