package classfile

import (
	"bytes"
	"testing"
)

func TestIsOwnEncodingAgreesWithTheEncoder(t *testing.T) {
	for length := range 20 {
		for at := range length {
			for _, b := range [...]byte{0, 1, 0x7f, 0x80, 0x81, 0xff} {
				text := bytes.Repeat([]byte{1}, length)
				text[at] = b
				if want := bytes.Equal(AppendModifiedUTF8(nil, text), text); IsOwnEncoding(text) != want {
					t.Errorf("%q: want %v", text, want)
				}
			}
		}
	}
}
