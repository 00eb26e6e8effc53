// Package store is the warm cache's persistent key-value store. It knows nothing of the VM.
//
// A run reads the files as they were when it opened them, and what it puts is for later runs. Any record may be
// missing or out of date, so whoever reads one must check that it still applies. No fault of the disk is an error:
// the record is just not there. All methods are safe for concurrent use, and a nil *Store is an empty one.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"sync"
)

// Key names a record among those of its kind.
type Key = [16]byte

// KeyOf makes a key from a list of strings.
func KeyOf(parts ...string) Key {
	text := make([]byte, 0, 256)
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return Key(sum[:])
}

// Kind says what a record holds.
type Kind uint8

// Portable kinds outlive a change of dewar or of the CPU. One whose format changes must take a new number.
const (
	report Kind = iota + 1
	Profile
	_ // earlier releases wrote this kind
)

// The other kinds are read only by the build of dewar that wrote them, on a CPU with the same features.
const (
	Code      Kind = iota + firstTied
	Class          // what is known of a class file
	Objects        // objects of the boot image
	ClassFile      // of a jar or of the JDK, ready for use

	firstTied = 64
)

// Scope says which runs see a record.
type Scope uint8

// The scopes.
const (
	Program Scope = iota // runs of this program
	Shared               // runs of any program on this JDK
	scopes
)

// name is all that tells one record from another.
type name struct {
	Key   Key
	Kind  Kind
	Scope Scope
}

// Store is the cache of one run.
type Store struct {
	config Config
	build  Key
	files  [scopes]*file  // as first opened; nil where there was none
	paths  [scopes]string // where to save; empty if read-only

	mutex     sync.Mutex
	pending   map[name]entry
	callbacks []func(final bool)
	notes     notes

	saving  sync.Mutex
	changed map[name]bool // by earlier saves of this run
	closed  bool
}

// Get returns the program's own record, or else the shared one, or nil.
// The bytes are read-only and 8-byte aligned, and last until the process ends.
func (s *Store) Get(kind Kind, key Key) []byte {
	if value := s.GetIn(Program, kind, key); value != nil {
		return value
	}
	return s.GetIn(Shared, kind, key)
}

// GetIn is Get for one scope.
func (s *Store) GetIn(scope Scope, kind Kind, key Key) []byte {
	if f := s.fileFor(scope, kind); f != nil {
		return f.get(name{key, kind, scope})
	}
	return nil
}

// MayHave is true if GetIn would return a record, and seldom otherwise. It reads only the tables.
func (s *Store) MayHave(scope Scope, kind Kind, key Key) bool {
	if f := s.fileFor(scope, kind); f != nil {
		t, _ := f.probe(name{key, kind, scope}, func(uint64) bool { return true })
		return t != nil
	}
	return false
}

func (s *Store) fileFor(scope Scope, kind Kind) *file {
	if s == nil || s.files[scope] == nil || kind >= firstTied && s.files[scope].Build != s.build {
		return nil
	}
	return s.files[scope]
}

// KnowsProgram reports whether an earlier run of the program has left a file.
func (s *Store) KnowsProgram() bool { return s != nil && s.files[Program] != nil }

// Writable reports whether anything that is put can be saved.
func (s *Store) Writable() bool { return s != nil && s.paths[Program] != "" }

// WantsDetail reports whether records that save little are worth putting. A program's first run leaves them
// to its second, since many programs have no other. In a small cache they would push out the rest.
func (s *Store) WantsDetail() bool {
	const roomyBytes = 128 << 20
	return s.WritesAOT() || s.Writable() && s.KnowsProgram() && s.config.limit() >= roomyBytes
}

// WritesAOT reports whether the final save writes the file of -XX:AOTCacheOutput. Such a run starts empty.
func (s *Store) WritesAOT() bool { return s != nil && s.config.Output != "" }

// IsOtherBuild reports whether a scope's file lost all but its portable records to a change of dewar or of the CPU.
func (s *Store) IsOtherBuild(scope Scope) bool {
	return s != nil && s.files[scope] != nil && s.files[scope].Build != s.build
}

// Put sets a record at the next save. It keeps value, which must not change. A value that is there already costs no write.
func (s *Store) Put(kind Kind, key Key, value []byte, scope Scope) {
	if value == nil {
		value = []byte{}
	}
	s.change(name{key, kind, scope}, value)
}

// Delete removes a record at the next save.
func (s *Store) Delete(kind Kind, key Key, scope Scope) { s.change(name{key, kind, scope}, nil) }

func (s *Store) change(n name, value []byte) {
	if !s.Writable() {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pending[n] = entry{name: n, value: value, order: uint64(len(s.pending))}
}

func sameValue(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// OnSave adds a function that puts records just before each save. Background saves call it on a plain goroutine.
// The final one calls it from Close, while other threads may still run. Calls never overlap.
func (s *Store) OnSave(callback func(final bool)) {
	if !s.Writable() {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.callbacks = append(s.callbacks, callback)
}
