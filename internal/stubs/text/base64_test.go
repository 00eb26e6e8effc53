package text_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

func TestBase64(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		encode := m.Method("java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", 0)
		decode := m.Method("java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", 0)
		blank := func(n int) object.Ref { return stubtest.Array(m, make([]byte, n)) }
		for isURL, coding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			for groups := range 60 {
				data := stubtest.Random[byte](m, 1+3*groups, 256)
				text, encoded, decoded := coding.AppendEncode(nil, data[1:]), blank(300), blank(300)
				encode(stubtest.Null, stubtest.Array(m, data), 1, len(data), encoded, 2, isURL)
				m.ExpectWritten(encoded, text, "encode", groups)
				m.Expect(decode(stubtest.Null, encoded, 2, 2+len(text), decoded, 2, isURL, 0), 3*groups, "decode")
				m.ExpectWritten(decoded, data[1:], "decode", groups)
				m.Expect(decode(stubtest.Null, encoded, 2, 2+len(text), blank(groups), 0, isURL, 0), groups/3*3, "short target")
			}
			for b := range 256 {
				text, at, decoded := coding.AppendEncode(nil, stubtest.Random[byte](m, 60, 256)), m.IntN(80), blank(100)
				text[at] = byte(b)
				valid := text
				if strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"+[...]string{"+/", "-_"}[isURL], byte(b)) < 0 {
					valid = text[:at&^3]
				}
				want, _ := coding.AppendDecode(nil, valid)
				m.Expect(decode(stubtest.Null, stubtest.Array(m, text), 0, len(text), decoded, 2, isURL, 0), len(want), "byte", b)
				m.ExpectWritten(decoded, want, "byte", b)
			}
		}
	})
}
