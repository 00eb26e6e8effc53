package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	programPrefix   = "program-"
	sharedPrefix    = "jdk-"
	cacheSuffix     = ".warm"
	temporarySuffix = ".part"

	// lockPatience bounds how long another process, perhaps a stopped one, can delay an exit.
	lockPatience = 500 * time.Millisecond
)

var (
	// ErrNotPrivate refuses an automatic cache, which holds executable code.
	ErrNotPrivate = errors.New("another user can write to it")

	errBusy = errors.New("another process is writing to the cache")
)

// DefaultDirectory is where the automatic cache is, or "" if the user has no home.
func DefaultDirectory() string {
	if base := os.Getenv("XDG_CACHE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "dewar")
	}
	if home := os.Getenv("HOME"); filepath.IsAbs(home) && unix.Access(home, unix.F_OK) == nil {
		return filepath.Join(home, ".cache", "dewar")
	}
	return ""
}

func checkPrivate(fd int) error {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if int(stat.Uid) != os.Geteuid() || stat.Mode&(unix.S_IWGRP|unix.S_IWOTH) != 0 {
		return ErrNotPrivate
	}
	return nil
}

func openPrivateDirectory(path string) (int, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		if err = checkPrivate(fd); err != nil {
			_ = unix.Close(fd)
		}
	}
	return fd, err
}

// canCreateIn reports whether a directory, or the nearest one above it that exists, is writable.
func canCreateIn(path string) bool {
	err := unix.Access(path, unix.W_OK)
	if parent := filepath.Dir(path); err == unix.ENOENT && parent != path {
		return canCreateIn(parent)
	}
	return err == nil
}

// lockDirectory makes the directory if need be, and shuts out other writers.
func lockDirectory(path string) (unlock func(), err error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	fd, err := openPrivateDirectory(path)
	if err != nil {
		return nil, pathError(path, err)
	}
	unlock = func() {
		_ = unix.Flock(fd, unix.LOCK_UN) // a child between fork and exec shares the descriptor
		_ = unix.Close(fd)
	}
	for deadline := time.Now().Add(lockPatience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == nil {
			return unlock, nil
		} else if err != unix.EWOULDBLOCK && err != unix.EINTR {
			break
		}
		err = errBusy
	}
	unlock()
	return nil, err
}

// Entry is one file of the automatic cache.
type Entry struct {
	Path  string
	Bytes int64
	Used  time.Time
}

// IsShared reports whether the file holds what all programs on a JDK share.
func (e Entry) IsShared() bool { return strings.HasPrefix(filepath.Base(e.Path), sharedPrefix) }

// List returns the files of an automatic cache, the most recently used first.
func List(directory string) []Entry { return list(directory, cacheSuffix) }

func list(directory, suffix string) (entries []Entry) {
	files, _ := os.ReadDir(directory)
	for _, f := range files {
		if !strings.HasSuffix(f.Name(), suffix) {
			continue
		}
		if info, err := f.Info(); err == nil {
			// The access time stands for runs that wrote nothing.
			used := time.Unix(info.Sys().(*syscall.Stat_t).Atim.Unix())
			if used.Before(info.ModTime()) {
				used = info.ModTime()
			}
			entries = append(entries, Entry{filepath.Join(directory, f.Name()), info.Size(), used})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Used.Compare(a.Used) })
	return entries
}

// evict removes what killed writers left, and the least recently used files beyond a limit. The directory is locked.
func evict(directory string, limitBytes int64, inUse []string) {
	for _, e := range list(directory, cacheSuffix+temporarySuffix) {
		_ = os.Remove(e.Path)
	}
	entries, total := List(directory), int64(0)
	for _, e := range entries {
		total += e.Bytes
	}
	// Files in use go last, and only if they alone are too large.
	for _, spared := range [][]string{inUse, nil} {
		for _, e := range slices.Backward(entries) {
			if total > limitBytes && !slices.Contains(spared, e.Path) && os.Remove(e.Path) == nil {
				total -= e.Bytes
			}
		}
	}
}

// Remove deletes a file of the automatic cache. Programs that are using it are not disturbed.
func (e Entry) Remove() error { return os.Remove(e.Path) }
