package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestSelfContainedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.aot")
	run(t, Config{Output: path, JDK: "25", Build: "1"}, func(s *Store) {
		s.Put(Code, key(1), []byte("own"), Program)
		s.Put(Code, key(1), []byte("shared"), Shared)
		s.Put(Profile, key(1), []byte("profile"), Shared)
	})
	whole := read(t, path)
	run(t, Config{Input: path, JDK: "25", Build: "1"}, func(s *Store) {
		if putting(2, 3, 1)(s); string(s.Get(Code, key(1)))+string(s.GetIn(Shared, Code, key(1))) != "ownshared" {
			t.Error("the scopes were not both kept")
		}
	})
	if !bytes.Equal(read(t, path), whole) {
		t.Error("the file was written")
	}
	if s := open(t, Config{Input: path, JDK: "25", Build: "2"}); s.Get(Code, key(1)) != nil || s.Get(Profile, key(1)) == nil {
		t.Error("another build must see just the profile")
	}
	if _, err := Open(Config{Input: path, JDK: "26"}); !errors.Is(err, errOtherJDK) {
		t.Errorf("another JDK: %v", err)
	}
	must(t, errors.Join(os.Remove(path), os.WriteFile(path, whole[:len(whole)-1], 0o644)))
	if _, err := Open(Config{Input: path, JDK: "25"}); !errors.Is(err, errDamaged) {
		t.Errorf("a truncated file: %v", err)
	}
}

// aotFile writes a file that has putting(0, count, size), and returns how to read it.
func aotFile(t *testing.T, count, size int) Config {
	path := filepath.Join(t.TempDir(), "app.aot")
	run(t, Config{Output: path, JDK: "25", Build: "1"}, putting(0, count, size))
	return Config{Input: path, JDK: "25", Build: "1"}
}

func TestFileMayBeOverwrittenWhileInUse(t *testing.T) {
	for _, leased := range []bool{true, false} {
		c := aotFile(t, 10, 10<<10)
		if !leased { // a writer prevents it, as another owner does
			writer, err := os.OpenFile(c.Input, os.O_WRONLY, 0)
			must(t, err)
			t.Cleanup(func() { must(t, writer.Close()) })
		}
		s := open(t, c)
		early := s.Get(Code, key(0))
		must(t, os.WriteFile(c.Input, value(7, 5000), 0o644))
		if !bytes.Equal(early, value(0, 10<<10)) || present(t, s, 0, 10, 10<<10) != 10 {
			t.Errorf("leased %v: records have changed", leased)
		}
	}
}

func TestOutputNeverReplacesASpecialFile(t *testing.T) {
	folder := t.TempDir()
	pipe := filepath.Join(folder, "pipe")
	must(t, unix.Mkfifo(pipe, 0o600))
	for _, path := range []string{pipe, folder} {
		if _, err := Open(Config{Output: path}); !errors.Is(err, errSpecial) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestHugeFileIsRefused(t *testing.T) {
	c := aotFile(t, 1, 1)
	h := header{Magic: [8]byte([]byte(magic)), JDK: KeyOf(c.JDK), Bytes: maxFileBytes + 1}
	h.Sum = h.sum()
	must(t, errors.Join(os.WriteFile(c.Input, bytesOf(&h), 0o644), os.Truncate(c.Input, maxFileBytes+1)))
	if _, err := Open(c); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
