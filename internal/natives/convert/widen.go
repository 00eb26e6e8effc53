package convert

import (
	"strings"

	"dewar/internal/classfile"
)

// Widens reports whether there is an identity or widening primitive conversion (JLS 5.1.2).
func Widens(from, to classfile.Kind) bool {
	order := "BSIJFD"
	if from == classfile.Char {
		order = "CIJFD"
	}
	rank := strings.IndexByte(order, byte(from))
	return from == to || rank >= 0 && rank < strings.IndexByte(order, byte(to))
}
