package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// DefaultLimitBytes caps the automatic cache.
const DefaultLimitBytes = 1 << 30

// Config says which cache to open. Output comes before Input, and Input before Directory.
type Config struct {
	Directory  string // of the automatic cache
	LimitBytes int64  // of the directory; zero is the default
	Input      string // a self-contained file to read
	Output     string // a self-contained file to write

	JDK     string // names the JDK's build, wherever it is installed
	Program string // names the program, for people too
	Build   string // names this dewar and the CPU features that its code uses

	Clock func() time.Time // nil is time.Now
}

func (c *Config) limit() int64     { return cmp.Or(c.LimitBytes, DefaultLimitBytes) }
func (c *Config) fileLimit() int64 { return min(c.limit()/2, DefaultLimitBytes/4) }

func (c *Config) now() time.Time {
	if c.Clock != nil {
		return c.Clock()
	}
	return time.Now()
}

// Opening a pipe or a link that was left in the cache must neither block nor lead elsewhere.
const openFlags = unix.O_CLOEXEC | unix.O_NONBLOCK | unix.O_NOFOLLOW

var (
	errOtherJDK = errors.New("made with another JDK")
	errSpecial  = errors.New("not a regular file")
)

// Open maps a cache. It creates nothing until there is something to save.
func Open(c Config) (*Store, error) {
	s := &Store{config: c, build: KeyOf(c.Build), pending: map[name]entry{}, changed: map[name]bool{}}
	var err error
	switch {
	case c.Output != "":
		s.paths = [scopes]string{c.Output, c.Output}
		err = pathError(c.Output, checkOutput(c.Output))
	case c.Input != "":
		err = pathError(c.Input, s.openInput())
	default:
		err = pathError(c.Directory, s.openDirectory())
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func pathError(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "cannot use", Path: path, Err: err}
}

// checkOutput keeps the final rename from taking the place of a device, such as /dev/null.
func checkOutput(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errSpecial
	}
	return unix.Access(filepath.Dir(path), unix.W_OK)
}

func (s *Store) openInput() error {
	fd, err := unix.Open(s.config.Input, unix.O_RDONLY|openFlags&^unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	leased, contents := takeLease(fd), copyBytes
	if leased {
		contents = mapBytes
	}
	f, err := s.forThisJDK(readFile(fd, contents))
	if err == nil && leased {
		f.watchLease(fd)
	} else {
		_ = unix.Close(fd)
	}
	s.files = [scopes]*file{f, f}
	return err
}

func (s *Store) forThisJDK(f *file, err error) (*file, error) {
	if err == nil && f.JDK != KeyOf(s.config.JDK) {
		f.unmap()
		return nil, errOtherJDK
	}
	return f, err
}

func (s *Store) mapPrivateFile(fd int) (*file, error) {
	if err := checkPrivate(fd); err != nil {
		return nil, err
	}
	return s.forThisJDK(readFile(fd, mapBytes))
}

func (s *Store) openDirectory() error {
	c := &s.config
	names := [scopes]string{Program: fileName(programPrefix, c.JDK, c.Program), Shared: fileName(sharedPrefix, c.JDK)}
	dir, err := openPrivateDirectory(c.Directory)
	if err == nil {
		for scope, name := range names {
			if fd, err := unix.Openat(dir, name, unix.O_RDONLY|openFlags, 0); err == nil {
				s.files[scope], _ = s.mapPrivateFile(fd)
				_ = unix.Close(fd)
			}
		}
		_ = unix.Close(dir)
	} else if err != unix.ENOENT {
		return err
	}
	if canCreateIn(c.Directory) {
		for scope, name := range names {
			s.paths[scope] = filepath.Join(c.Directory, name)
		}
		s.saveAfter(firstSaveAfter)
	}
	return nil
}

func fileName(prefix string, parts ...string) string {
	key := KeyOf(parts...)
	return prefix + hex.EncodeToString(key[:8]) + cacheSuffix
}

// BuildID names the running executable by content.
func BuildID() (string, error) {
	const (
		executable = "/proc/self/exe"
		goNote     = "\x04\x00\x00\x00Go\x00\x00" // an ELF note's type and name; its length comes before them
	)
	fd, err := unix.Open(executable, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", pathError(executable, err)
	}
	defer func() { _ = unix.Close(fd) }()
	var start [4096]byte
	_, _ = unix.Read(fd, start[:])
	if at := bytes.Index(start[:], []byte(goNote)); at >= 4 {
		// The go command's own id has four hashes. One that -buildid chose may be the same for every build.
		if id := start[at+len(goNote):]; len(id) >= int(start[at-4]) && bytes.Count(id[:start[at-4]], []byte("/")) == 3 {
			return string(id[:start[at-4]]), nil
		}
	}
	whole, err := os.ReadFile(executable)
	sum := sha256.Sum256(whole)
	return string(sum[:]), err
}
