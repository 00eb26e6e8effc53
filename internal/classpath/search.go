package classpath

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unicode/utf8"
)

// Search finds classes where the class library's URLClassPath would: it follows Class-Path attributes and reads
// multi-release jars. It opens entries only as far as it must, and is safe for concurrent use.
type Search struct {
	release int

	mutex    sync.Mutex
	opened   []*Source
	unopened []*Source
	seen     map[string]bool
	index    packageIndex
}

// Source is a directory or a jar.
type Source struct {
	// Path is that of its file: URL, so it is percent-encoded, and a directory's ends in a slash.
	Path string
	// A source is either the path's own entry at Index, or what Parent's manifest calls Reference.
	Index     int
	Parent    *Source
	Reference string

	Manifest []byte // nil if there is none
	Sealed   bool   // some package is

	file                   string
	jar                    *jar
	versions               []int
	signed, unsure, absent bool
	misses                 atomic.Int32
}

// NewSearch takes the paths of absolute file: URLs, and the Java release that chooses among versioned entries.
func NewSearch(paths []string, release int) *Search {
	s := &Search{release: release, seen: map[string]bool{}, index: packageIndex{jars: map[string][]int{}}}
	for i, p := range paths {
		s.unopened = append(s.unopened, &Source{Path: p, Index: i})
	}
	return s
}

// sourcesFrom yields the entries in the order of search, but for the first few.
func (s *Search) sourcesFrom(done int, yield func(*Source) bool) {
	for {
		opened := s.openBeyond(done)
		if len(opened) == done {
			return
		}
		for ; done < len(opened); done++ {
			if !yield(opened[done]) {
				return
			}
		}
	}
}

func (s *Search) openBeyond(count int) []*Source {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for len(s.opened) == count && len(s.unopened) > 0 {
		source := s.unopened[0]
		if s.unopened = s.unopened[1:]; s.seen[source.Path] {
			continue
		}
		s.seen[source.Path] = true
		referenced, err := source.open(s.release)
		source.absent = errors.Is(err, fs.ErrNotExist)
		source.unsure = err != nil && !source.absent
		s.opened = append(s.opened, source)
		if len(referenced) > 0 {
			s.unopened = append(referenced, s.unopened...)
		}
	}
	return s.opened
}

func (s *Source) open(release int) (referenced []*Source, err error) {
	if s.file, err = unescape(s.Path); err != nil || s.IsDirectory() {
		return nil, err
	}
	if s.jar, err = openJar(s.file); err != nil {
		return nil, err
	}
	classPath, err := s.readMetadata(release)
	for reference := range strings.FieldsFuncSeq(classPath, func(r rune) bool { return r == ' ' || r == '\t' || r == '\f' }) {
		referenced = append(referenced, &Source{Path: resolve(s.Path, reference), Parent: s, Reference: reference})
	}
	return referenced, err
}

// resolve returns "" for a reference that is more than a plain path.
func resolve(base, reference string) string {
	reference = strings.TrimPrefix(reference, "file:")
	if rest, hasEmptyHost := strings.CutPrefix(reference, "///"); hasEmptyHost {
		reference = "/" + rest
	}
	if reference == "" || strings.ContainsAny(reference, ":?#\\") || strings.Contains(reference, "//") {
		return ""
	}
	if reference[0] == '/' {
		return reference
	}
	resolved := path.Join(path.Dir(base), reference)
	if last := reference[strings.LastIndexByte(reference, '/')+1:]; last == "" || last == "." || last == ".." {
		resolved = strings.TrimSuffix(resolved, "/") + "/"
	}
	return resolved
}

func unescape(escaped string) (string, error) {
	parts := strings.Split(escaped, "%")
	plain := []byte(parts[0])
	for _, part := range parts[1:] {
		b, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8)
		if err != nil || len(part) < 2 {
			return "", ErrUnsure
		}
		plain = append(append(plain, byte(b)), part[2:]...)
	}
	if len(plain) == 0 || !utf8.Valid(plain) {
		return "", ErrUnsure
	}
	return string(plain), nil
}

// IsDirectory reports whether the source is no jar.
func (s *Source) IsDirectory() bool { return strings.HasSuffix(s.Path, "/") }

// Found is a class file.
type Found struct {
	Packed
	Source *Source
}

// Class finds the class with a valid internal name. The error is fs.ErrNotExist or ErrUnsure.
func (s *Search) Class(name string) (Found, error) {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return Found{}, ErrUnsure // its file's name depends on the locale
	}
	file := []byte(name + ".class")
	for source := range s.candidates(file) {
		if found, err := source.read(file); err != fs.ErrNotExist {
			found.Source = source
			return found, err
		}
		source.misses.Add(1)
	}
	return Found{}, fs.ErrNotExist
}

func (s *Source) read(name []byte) (found Found, err error) {
	switch {
	case s.unsure:
		return found, ErrUnsure
	case s.absent:
		// The class library may come to it later than this search did.
		if syscall.Access(s.file, syscall.F_OK) == nil {
			return found, ErrUnsure
		}
		return found, fs.ErrNotExist
	case s.jar == nil:
		return readFile(s.file + string(name))
	}
	e := s.findEntry(name)
	switch {
	case e == nil:
		return found, fs.ErrNotExist
	case s.signed:
		return found, ErrUnsure
	}
	found.Packed, err = s.jar.packed(e)
	return found, err
}

func (s *Source) findEntry(name []byte) entry {
	if len(s.versions) > 0 && !bytes.HasPrefix(name, []byte(metaFolder)) {
		for _, version := range slices.Backward(s.versions) {
			if e := s.jar.find([]byte(versionsFolder + strconv.Itoa(version) + "/" + string(name))); e != nil {
				return e
			}
		}
	}
	return s.jar.find(name)
}

func readFile(name string) (Found, error) {
	var stat syscall.Stat_t
	fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err == syscall.ENOENT || err == syscall.ENOTDIR {
		return Found{}, fs.ErrNotExist
	} else if err != nil {
		return Found{}, ErrUnsure
	}
	file := os.NewFile(uintptr(fd), name)
	defer func() { _ = file.Close() }()
	if syscall.Fstat(fd, &stat) != nil || stat.Mode&syscall.S_IFMT != syscall.S_IFREG || stat.Size > maxEntryBytes {
		return Found{}, ErrUnsure
	}
	data := make([]byte, stat.Size)
	if _, err := io.ReadFull(file, data); err != nil {
		return Found{}, ErrUnsure
	}
	return Found{Packed: Packed{Data: data}}, nil
}
