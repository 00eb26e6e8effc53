package classpath

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
)

// FuzzJar checks that no jar causes a Go panic, and that a class which archive/zip also reads has the same bytes.
func FuzzJar(f *testing.F) {
	f.Add(zipOf(f, "A.class", "content"))
	f.Add(zipOf(f, "A.class", "", "p/", "", "META-INF/MANIFEST.MF", "Class-Path: fuzz.jar ./\r\n\r\nName: p/\r\nSealed: true\r\n"))
	f.Add(append([]byte("#!/bin/sh\n"), zipOf(f, "META-INF/MANIFEST.MF", "Multi-Release: true\n", "META-INF/versions/9/B.class", "b", "A.class", "a")...))
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		writeAll(t, root, map[string][]byte{"fuzz.jar": data})
		search := searchOf(root, "fuzz.jar")
		outcome(search, "B")
		found, err := search.Class("A")
		if err != nil {
			return
		}
		got, err := found.Unpack()
		other, otherErr := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil || otherErr != nil || bytes.Count(data, []byte("A.class")) != 2 || bytes.Count(data, []byte("PK\x05\x06")) != 1 {
			return
		}
		if want, err := fs.ReadFile(other, "A.class"); err == nil && !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
