// Package classpath reads class paths. Search is for the application's; Path is for the boot loader's,
// which -Xbootclasspath/a and --patch-module extend.
package classpath

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// Path is a list of directories and jars, each opened on first use. It is safe for concurrent use.
type Path struct{ entries []pathEntry }

type pathEntry struct {
	source string
	files  func() fs.FS // nil if the entry is missing or unreadable, which java passes over in silence
}

// New returns the path made of the given directories and jars.
func New(sources []string) *Path {
	p := &Path{}
	for _, source := range sources {
		p.entries = append(p.entries, pathEntry{source, sync.OnceValue(func() fs.FS { return open(source) })})
	}
	return p
}

// With returns a path that has one more directory or jar at its end.
func (p *Path) With(source string) *Path {
	return &Path{entries: slices.Concat(p.entries, New([]string{source}).entries)}
}

func open(source string) fs.FS {
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		return os.DirFS(source)
	}
	if jar, err := zip.OpenReader(source); err == nil {
		return jar
	}
	return nil
}

// Class returns the first class file for an internal name such as "a/B", and the directory or jar that holds it.
// The error is fs.ErrNotExist if there is none.
func (p *Path) Class(name string) (data []byte, source string, err error) {
	for _, e := range p.entries {
		files := e.files()
		if files == nil {
			continue
		}
		file, err := files.Open(name + ".class")
		if err != nil {
			continue
		}
		data, err := io.ReadAll(io.LimitReader(file, maxEntryBytes+1))
		if len(data) > maxEntryBytes {
			err = errors.New("it is larger than the limit of 64 MiB")
		}
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, e.source, &fs.PathError{Op: "read " + name + " from", Path: e.source, Err: err}
		}
		return data, e.source, nil
	}
	return nil, "", fs.ErrNotExist
}
