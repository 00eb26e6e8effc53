package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// serveBuild stands in for Adoptium. It serves a tiny JDK with some bytes added after its checksum was taken.
func serveBuild(t *testing.T, damage string) (api string) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	err := files.AddFS(fstest.MapFS{
		"jdk":           {Mode: os.ModeDir | 0o755},
		"jdk/bin":       {Mode: os.ModeDir | 0o755},
		"jdk/bin/javac": {Mode: 0o755},
		"jdk/release":   {Mode: 0o644, Data: []byte(`JAVA_VERSION="25"`)},
	})
	if err := errors.Join(err, files.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/archive" {
			_, _ = fmt.Fprint(w, archive.String(), damage)
			return
		}
		_, _ = fmt.Fprintf(w, `[{"binary": {"package": {"link": "http://%s/archive", "checksum": "%x"}}}]`, r.Host, sha256.Sum256(archive.Bytes()))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestInstall(t *testing.T) {
	folder := filepath.Join(t.TempDir(), ".jdks", "jdk")
	if err := installAdoptium(serveBuild(t, ""), 25, folder); err != nil || installedIn(folder) == "" {
		t.Errorf("no JDK in %s: %v", folder, err)
	}
}

func TestWrongChecksumInstallsNothing(t *testing.T) {
	parent := t.TempDir()
	if err := installAdoptium(serveBuild(t, "\x00"), 25, filepath.Join(parent, "jdk")); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(parent); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
}
