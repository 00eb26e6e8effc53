package classpath

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// zipOf takes names and contents in turn.
func zipOf(t testing.TB, files ...string) []byte {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		header := &zip.FileHeader{Name: files[i]}
		if files[i+1] != "" {
			header.Method = zip.Deflate
		}
		f, err := w.CreateHeader(header)
		if err == nil {
			_, err = f.Write([]byte(files[i+1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(w.SetComment(strings.Repeat("comment", len(files)%7*10)), w.Close()); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func writeAll(t *testing.T, root string, files map[string][]byte) {
	for name, data := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func searchOf(root, entries string) *Search {
	var paths []string
	for entry := range strings.FieldsSeq(entries) {
		paths = append(paths, root+"/"+entry)
	}
	return NewSearch(paths, 25)
}

// outcome is a class file's content, or the error.
func outcome(s *Search, name string) string {
	found, err := s.Class(name)
	var data []byte
	if err == nil {
		data, err = found.Unpack()
	}
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func TestSearch(t *testing.T) {
	const manifest, missing = "META-INF/MANIFEST.MF", "file does not exist"
	root, unsure := t.TempDir(), ErrUnsure.Error()
	versions := []string{"A.class", "base", "META-INF/versions/9/A.class", "9", "META-INF/versions/21/A.class", "21", "META-INF/versions/26/A.class", "26"}
	var many []string
	for i := range 1 << 16 {
		many = append(many, strconv.Itoa(i), "")
	}
	writeAll(t, root, map[string][]byte{
		"a.jar":               zipOf(t, "A.class", "a"),
		"dir/A.class":         []byte("dir"),
		"lib/b c.jar":         zipOf(t, "A.class", "b", manifest, "Class-Path: ../refers.jar\n"),
		"refers.jar":          zipOf(t, manifest, "Class-Path: absent.jar lib/b%20\r\n c.jar\r\n\r\nName: x\r\nClass-Path: a.jar\r\n"),
		"lib/up.jar":          zipOf(t, manifest, "class-path: ../dir/\n"),
		"remote.jar":          zipOf(t, manifest, "Class-Path: jar:file:a.jar!/\n"),
		"malformed.jar":       zipOf(t, manifest, "Class-Path a.jar\n", "A.class", "m"),
		"versioned.jar":       zipOf(t, append(versions, manifest, "Multi-Release: true\n")...),
		"undeclared.jar":      zipOf(t, versions...),
		"signed.jar":          zipOf(t, "META-INF/KEY.SF", "s", "A.class", "signed"),
		"twice.jar":           zipOf(t, "A.class", "first", "A.class", "last"),
		"script.jar":          append([]byte("#!/bin/sh\n"), zipOf(t, "A.class", "script")...),
		"zip64.jar":           zipOf(t, append(many, "A.class", "zip64")...),
		"wide.jar":            zipOf(t, manifest, "Class-Path: a.jar\u3000copy.jar\n"),
		"a.jar\u3000copy.jar": zipOf(t, "A.class", "copy"),
		"itself.jar":          zipOf(t, manifest, "Class-Path: itself.jar ./lib/../itself.jar a.jar\n"),
		"verbose.jar":         zipOf(t, manifest, strings.Repeat("A: b\n", maxManifestBytes/5+1), "A.class", "verbose"),
		"dense.jar":           zipOf(t, "A.class", strings.Repeat("a", 1<<20)),
		"huge.jar":            zipOf(t, "A.class", strings.Repeat("a", maxEntryBytes+1), "B.class", "b"),
		"text.jar":            []byte("no zip file"),
	})
	for _, c := range []struct{ path, class, want string }{
		{"a.jar dir/", "A", "a"},
		{"absent.jar dir/ a.jar", "A", "dir"},
		{"refers.jar a.jar", "A", "b"},
		{"refers.jar a.jar", "B", missing},
		{"lib/up.jar a.jar", "A", "dir"},
		{"remote.jar a.jar", "A", unsure},
		{"malformed.jar", "A", unsure},
		{"versioned.jar", "A", "21"},
		{"undeclared.jar", "A", "base"},
		{"signed.jar a.jar", "A", unsure},
		{"signed.jar", "B", missing},
		{"twice.jar", "A", "last"},
		{"script.jar", "A", "script"},
		{"zip64.jar", "A", "zip64"},
		{"wide.jar", "A", "copy"},
		{"itself.jar", "B", missing},
		{"verbose.jar", "A", unsure},
		{"dense.jar", "A", strings.Repeat("a", 1<<20)},
		{"huge.jar", "A", unsure},
		{"huge.jar", "B", "b"},
		{"text.jar a.jar", "A", unsure},
		{"a.jar text.jar", "A", "a"},
	} {
		if got := outcome(searchOf(root, c.path), c.class); got != c.want {
			t.Errorf("%s in %s: %.50q, want %.50q", c.class, c.path, got, c.want)
		}
	}
}

func TestHugeDirectoryIsNotRead(t *testing.T) {
	const size = maxDirectoryBytes + 1
	end := zipOf(t)
	binary.LittleEndian.PutUint32(end[12:], size)
	file := &endOfFile{end: end, at: size}
	if readJar(file, size+endBytes) != nil || file.read > 1<<20 {
		t.Errorf("it is accepted, or %d bytes were read", file.read)
	}
}

// endOfFile has zeros up to an offset.
type endOfFile struct {
	end      []byte
	at, read int64
}

func (f *endOfFile) ReadAt(b []byte, at int64) (int, error) {
	if f.read += int64(len(b)); at+int64(len(b)) > f.at {
		copy(b[f.at-at:], f.end)
	}
	return len(b), nil
}

func TestJarThatAppearsLaterIsLeftToTheLibrary(t *testing.T) {
	root := t.TempDir()
	s := searchOf(root, "late.jar")
	before := outcome(s, "A")
	writeAll(t, root, map[string][]byte{"late.jar": zipOf(t, "A.class", "late")})
	if after := outcome(s, "A"); before == after || after != ErrUnsure.Error() {
		t.Errorf("%q, then %q", before, after)
	}
}

func TestTruncatedAndDamagedJars(t *testing.T) {
	root, whole := t.TempDir(), zipOf(t, "META-INF/MANIFEST.MF", "A: b\n", "A.class", "content")
	for at := range whole {
		damaged := bytes.Clone(whole)
		damaged[at] ^= 0xFF
		writeAll(t, root, map[string][]byte{"cut.jar": whole[:at], "damaged.jar": damaged})
		outcome(searchOf(root, "damaged.jar"), "A") // may give anything but a panic: like the JDK, it checks no CRC
		if got := outcome(searchOf(root, "cut.jar"), "A"); got != ErrUnsure.Error() {
			t.Fatalf("cut at %d: %q", at, got)
		}
	}
}

func TestLongPathKeepsItsOrderOnceIndexed(t *testing.T) {
	root, entries := t.TempDir(), ""
	files := map[string][]byte{"classes/p/Late.class": []byte("folder")}
	for i := range 40 {
		n := strconv.Itoa(i)
		files[n+".jar"] = zipOf(t, "p/Both.class", n, "p"+n+"/A.class", n, "Top"+n+".class", n)
		if entries += n + ".jar "; i == 20 {
			entries += "classes/ "
		}
	}
	files["30.jar"] = zipOf(t, "p/Late.class", "jar", "META-INF/MANIFEST.MF", "Multi-Release: true\n", "META-INF/versions/9/q/V.class", "versioned")
	writeAll(t, root, files)
	search := searchOf(root, entries)
	for range 10 {
		for name, want := range map[string]string{
			"p/Both": "0", "p39/A": "39", "Top17": "17", "p/Late": "folder", "q/V": "versioned", "p/None": os.ErrNotExist.Error(),
		} {
			if got := outcome(search, name); got != want {
				t.Fatalf("%s: got %q, want %q", name, got, want)
			}
		}
	}
	if search.index.covered != 41 {
		t.Errorf("the index covers %d sources", search.index.covered)
	}
}
