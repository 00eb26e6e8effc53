// Package textfile reads the small text files that people write for dewar, however their editor has saved them.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf16"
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
	content, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	if len(content) > maxBytes {
		return "", ContentError(path + " is larger than the limit of 64 MiB")
	}
	text := strings.TrimPrefix(decode(content), "\ufeff")
	if strings.Contains(text, "\x00") {
		return "", ContentError(path + " holds zero bytes; save it as UTF-8 text")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// decode leaves all but UTF-16 as it is, since the class library decodes arguments by the locale.
func decode(content []byte) string {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(content, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return string(content)
	}
	units := make([]uint16, len(content)/2)
	for i := range units {
		units[i] = order.Uint16(content[2*i:])
	}
	return string(utf16.Decode(units))
}
