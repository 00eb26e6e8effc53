// Package textfile reads the small text files that people write for dewar, however their editor has saved them.
package textfile

import (
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxBytes = 64 << 20

// ContentError says what is wrong with a file that could be read.
type ContentError string

func (e ContentError) Error() string { return string(e) }

// Read returns a file's text without a byte order mark, and with \n at the end of each line that has an end.
// The file may be a pipe or a device that never ends.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	// Without a mark the bytes stay as they are, since the class library decodes arguments by the locale.
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	if len(content) > maxBytes {
		return "", ContentError(path + " is larger than the limit of 64 MiB")
	}
	text := string(content)
	if strings.Contains(text, "\x00") {
		return "", ContentError(path + " holds zero bytes; save it as UTF-8 text")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}
