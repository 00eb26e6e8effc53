package command

import "strings"

const (
	whitespace = " \t\n\v\f\r"

	// maxWords is more than Linux lets a command line have. Splitting stops after one more.
	maxWords = 1_000_000
)

// splitVariable splits the value of JAVA_TOOL_OPTIONS or its like at white space outside quotes.
// It reports false if a quote is never closed.
func splitVariable(text string) (words []string, ok bool) {
	for {
		if text = strings.TrimLeft(text, whitespace); text == "" || len(words) > maxWords {
			return words, true
		}
		var word []byte
		for {
			end := strings.IndexAny(text, whitespace+`"'`)
			if end < 0 {
				end = len(text)
			}
			word, text = append(word, text[:end]...), text[end:]
			if text == "" || !isQuote(text[0]) {
				break
			}
			quoted, rest, closed := strings.Cut(text[1:], text[:1])
			if !closed {
				return nil, false
			}
			word, text = append(word, quoted...), rest
		}
		words = append(words, string(word))
	}
}

func isQuote(c byte) bool   { return c == '"' || c == '\'' }
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// splitArgumentFile splits an @file by the rules of java's manual: # begins a comment, a quote lasts at most to
// the end of its line, and a backslash is special only inside quotes.
func splitArgumentFile(text string) (words []string) {
	for {
		if text = strings.TrimLeft(text, whitespace); text == "" || len(words) > maxWords {
			return words
		}
		if text[0] == '#' {
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				return words
			}
			text = text[end:]
			continue
		}
		var word string
		word, text = cutFileWord(text)
		words = append(words, word)
	}
}

func cutFileWord(text string) (word, rest string) {
	var out []byte
	var quote byte
	for text != "" {
		c := text[0]
		if isLineEnd(c) || quote == 0 && (c == '#' || strings.IndexByte(whitespace, c) >= 0) {
			break
		}
		text = text[1:]
		switch {
		case quote == 0 && isQuote(c):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 || c != '\\' || text == "":
			out = append(out, c)
		case isLineEnd(text[0]):
			text = strings.TrimLeft(text, whitespace)
		default:
			out, text = append(out, unescape(text[0])), text[1:]
		}
	}
	return string(out), text
}

func unescape(c byte) byte {
	if i := strings.IndexByte("nrtf", c); i >= 0 {
		return "\n\r\t\f"[i]
	}
	return c
}
