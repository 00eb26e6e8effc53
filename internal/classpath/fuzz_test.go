package classpath

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// FuzzJar checks that no jar causes a Go panic, and that a class which archive/zip also reads has the same bytes.
func FuzzJar(f *testing.F) {
	f.Add(zipOf(f, "A.class", "content"))
	f.Add(zipOf(f, "A.class", "", "META-INF/MANIFEST.MF", "Class-Path: b.jar ./\r\n"))
	f.Add(append([]byte("#!/bin/sh\n"), zipOf(f, "META-INF/MANIFEST.MF", "Multi-Release: true\n", "META-INF/versions/9/B.class", "", "A.class", "a")...))
	f.Fuzz(func(t *testing.T, data []byte) {
		source := Source{jar: readJar(bytes.NewReader(data), int64(len(data)))}
		if source.jar == nil {
			return
		}
		if _, err := source.readMetadata(25); err != nil {
			return
		}
		found, err := source.read([]byte("A.class"))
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

// FuzzManifest checks that no manifest causes a Go panic, and that the kind of its line ends makes no difference.
func FuzzManifest(f *testing.F) {
	f.Add("Manifest-Version: 1.0\nClass-Path: a%20b.jar file:///c/ ../d\n e.jar\n\nName: p/\nSealed: true\n")
	attributes := func(text string) (all []string) {
		if !readManifest(text, func(_ bool, name, value string) {
			path, _ := unescape(resolve("/lib/a.jar", value))
			all = append(all, name, value, path)
		}) {
			return nil
		}
		return all
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain := attributes(text)
		if windows := attributes(strings.ReplaceAll(text, "\n", "\r\n")); !strings.Contains(text, "\r") && !slices.Equal(plain, windows) {
			t.Errorf("%q with LF, and %q with CRLF", plain, windows)
		}
	})
}
