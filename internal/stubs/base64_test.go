package stubs

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"dewar/internal/object"
)

// expectWritten checks an array that had zeros, and got bytes from index 2 on.
func (m *machine) expectWritten(target object.Ref, want []byte, what ...any) {
	m.Helper()
	got := object.Elements[byte](target)
	if !bytes.Equal(got, slices.Concat([]byte{0, 0}, want, make([]byte, len(got)-2-len(want)))) {
		m.Fatalf("%v: got %x, want %x", what, got, want)
	}
}

func TestBase64(t *testing.T) {
	onMachine(t, func(m *machine) {
		encode := m.method("java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", 0)
		decode := m.method("java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", 0)
		blank := func(n int) object.Ref { return array(m, make([]byte, n)) }
		for isURL, coding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			for groups := range 60 {
				data := random[byte](m, 1+3*groups, 256)
				text, encoded, decoded := coding.AppendEncode(nil, data[1:]), blank(300), blank(300)
				encode(null, array(m, data), 1, len(data), encoded, 2, isURL)
				m.expectWritten(encoded, text, "encode", groups)
				m.expect(decode(null, encoded, 2, 2+len(text), decoded, 2, isURL, 0), 3*groups, "decode")
				m.expectWritten(decoded, data[1:], "decode", groups)
				m.expect(decode(null, encoded, 2, 2+len(text), blank(groups), 0, isURL, 0), groups/3*3, "short target")
			}
			for b := range 256 {
				text, at, decoded := coding.AppendEncode(nil, random[byte](m, 60, 256)), m.IntN(80), blank(100)
				text[at] = byte(b)
				valid := text
				if strings.IndexByte(commonLetters+[...]string{"+/", "-_"}[isURL], byte(b)) < 0 {
					valid = text[:at&^3]
				}
				want, _ := coding.AppendDecode(nil, valid)
				m.expect(decode(null, array(m, text), 0, len(text), decoded, 2, isURL, 0), len(want), "byte", b)
				m.expectWritten(decoded, want, "byte", b)
			}
		}
	})
}
