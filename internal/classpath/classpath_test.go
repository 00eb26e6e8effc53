package classpath

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func inFolderWith(t *testing.T, files fstest.MapFS) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
}

func TestExpandWildcards(t *testing.T) {
	inFolderWith(t, fstest.MapFS{"top.jar": {}, "lib/a.jar": {}, "lib/B.JAR": {}, "lib/c.zip": {}, "lib/sub/d.jar": {}, "odd/*": {}, "odd/e.jar": {}})
	for path, want := range map[string]string{
		"x::*:y": "x::top.jar:y", "lib/sub/*": "lib/sub/d.jar", "absent/*": "absent/*", "lib/*.jar": "lib/*.jar", "odd/*": "odd/*",
	} {
		if got := ExpandWildcards(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	if got := slices.Sorted(slices.Values(filepath.SplitList(ExpandWildcards("lib/*")))); !slices.Equal(got, []string{"lib/B.JAR", "lib/a.jar"}) {
		t.Errorf("lib/*: %v", got)
	}
}

func TestFirstEntryWins(t *testing.T) {
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	if err := errors.Join(w.AddFS(fstest.MapFS{"p/A.class": {Data: []byte("jar A")}, "p/B.class": {Data: []byte("jar B")}}), w.Close()); err != nil {
		t.Fatal(err)
	}
	inFolderWith(t, fstest.MapFS{"dir/p/A.class": {Data: []byte("dir A")}, "Outside.class": {}, "bad.jar": {Data: []byte("text")}, "ok.jar": {Data: jar.Bytes()}})
	path := New([]string{"absent", "bad.jar", "dir", "ok.jar"})
	for name, want := range map[string][2]string{"p/A": {"dir A", "dir"}, "p/B": {"jar B", "ok.jar"}} {
		if data, source, err := path.Class(name); err != nil || [2]string{string(data), source} != want {
			t.Errorf("%s: %q from %q, %v", name, data, source, err)
		}
	}
	for _, name := range []string{"p/C", "../Outside"} {
		if _, _, err := path.Class(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
