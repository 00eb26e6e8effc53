package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// FuzzFile writes over a part of an AOT file. Each record must then be whole or absent.
func FuzzFile(f *testing.F) {
	f.Add(uint16(0), []byte{}, uint16(0))
	f.Add(uint16(headerBytes+recordBytes-4), []byte{0xff, 0xff, 0xff, 0x7f}, uint16(0))
	f.Add(uint16(400), bytes.Repeat([]byte{1}, 64), uint16(3))
	path := filepath.Join(f.TempDir(), "app.aot")
	var whole []byte
	f.Fuzz(func(t *testing.T, at uint16, patch []byte, cut uint16) {
		if whole == nil {
			run(t, Config{Output: path, JDK: "25", Build: "1"}, putting(0, 6, 20))
			whole = read(t, path)
		}
		damaged := bytes.Clone(whole)
		copy(damaged[int(at)%len(whole):], patch)
		must(t, os.Remove(path))
		must(t, os.WriteFile(path, damaged[:len(whole)-int(cut)%len(whole)], 0o600))
		s, err := Open(Config{Input: path, JDK: "25", Build: "1"})
		if err != nil {
			return
		}
		defer s.files[Program].unmap()
		if count := present(t, s, 0, 6, 20); count != 6 && bytes.Equal(damaged, whole) {
			t.Errorf("a sound file has %d records", count)
		}
	})
}
