package store

import (
	"bytes"
	"os"
	"testing"
)

// FuzzFile writes over a part of a file, and may mend its header's checksum. Each record must then be whole or absent.
func FuzzFile(f *testing.F) {
	f.Add(uint16(0), []byte{}, uint16(0), false)
	f.Add(uint16(headerBytes+recordBytes-4), []byte{0xff, 0xff, 0xff, 0x7f}, uint16(0), false)
	f.Add(uint16(400), bytes.Repeat([]byte{1}, 64), uint16(3), false)
	f.Add(uint16(56), []byte{8}, uint16(0), true)
	to, err := os.CreateTemp(f.TempDir(), "")
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = to.Close() })
	var whole []byte
	f.Fuzz(func(t *testing.T, at uint16, patch []byte, cut uint16, mended bool) {
		if whole == nil {
			whole = read(t, aotFile(t, 6, 20).Input)
		}
		damaged := bytes.Clone(whole)
		copy(damaged[int(at)%len(whole):], patch)
		if h := new(header); mended {
			copy(bytesOf(h), damaged)
			h.Sum = h.sum()
			copy(damaged, bytesOf(h))
		}
		damaged = damaged[:len(whole)-int(cut)%len(whole)]
		_, err := to.WriteAt(damaged, 0)
		must(t, err)
		must(t, to.Truncate(int64(len(damaged))))
		count := 0
		if mapped, err := readFile(int(to.Fd()), mapBytes); err == nil {
			defer mapped.unmap()
			count = present(t, &Store{build: KeyOf("1"), files: [scopes]*file{mapped}}, 0, 6, 20)
		}
		if count != 6 && bytes.Equal(damaged, whole) {
			t.Errorf("a sound file has %d records", count)
		}
	})
}
