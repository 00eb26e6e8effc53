package options

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// anyNumber takes whatever a numeric flag may be given, and keeps none of it.
type anyNumber struct{}

// setFlag applies what follows "-XX:".
func (o *Options) setFlag(text string) error {
	_, setting := cutSign(text)
	name, _, _ := strings.Cut(setting, "=")
	if f := findFlag(name); f != nil {
		return assign(f.field(o), text)
	}
	return o.setForeignFlag(text, name)
}

func cutSign(text string) (sign byte, setting string) {
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		return text[0], text[1:]
	}
	return 0, text
}

func assign(field any, text string) error {
	sign, setting := cutSign(text)
	_, value, hasValue := strings.Cut(setting, "=")
	_, isBool := field.(*bool)
	switch {
	case sign != 0 && !hasValue:
		if !switchField(field, sign == '+') {
			return errors.New("Unexpected +/- setting in VM option '" + setting + "'")
		}
	case sign == 0 && isBool:
		return errors.New("Missing +/- setting for VM option '" + setting + "'")
	case sign != 0 || !hasValue || !setField(field, value):
		return errors.New("Improperly specified VM option '" + setting + "'")
	}
	return nil
}

// switchField applies -XX:+Name or -XX:-Name. A pattern that is switched on matches every method.
func switchField(field any, on bool) bool {
	switch field := field.(type) {
	case *bool:
		*field = on
	case *MethodPattern:
		*field = ""
		if on {
			*field = "*"
		}
	default:
		return false
	}
	return true
}

func setField(field any, value string) (ok bool) {
	switch field := field.(type) {
	case *int:
		n, valid := parseSize(value)
		if *field, ok = int(n), valid && n <= math.MaxInt32; value == "-1" {
			*field, ok = -1, true
		}
	case *anyNumber:
		digits := strings.TrimPrefix(value, "-")
		ok = setField(new(uint64), digits) || setField(new(float64), digits)
	case *uint64:
		*field, ok = parseSize(value)
	case *kibibytes:
		n, valid := parseSize(value)
		*field, ok = kibibytes(n<<10), valid && n <= maxStackBytes>>10
	case *float64:
		n, err := strconv.ParseFloat(value, 64)
		*field, ok = n, err == nil && n >= 0 && !math.IsInf(n, 0)
	case *string:
		*field, ok = value, true
	case *Names:
		*field, ok = append(*field, strings.Split(value, ",")...), true
	case *MethodPattern:
		*field, ok = MethodPattern(value), true
	case *HashRange:
		*field, ok = parseHashRange(value)
	}
	return ok
}

// parseSize reads a number of bytes with an optional k, m, g or t.
func parseSize(text string) (uint64, bool) {
	shift, base := 0, 10
	if text != "" {
		if unit := strings.IndexByte("kmgt", text[len(text)-1]|0x20); unit >= 0 {
			text, shift = text[:len(text)-1], 10*(unit+1)
		}
	}
	if digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x"); isHex {
		text, base = digits, 16
	}
	n, err := strconv.ParseUint(text, base, 63-shift)
	return n << shift, err == nil
}
