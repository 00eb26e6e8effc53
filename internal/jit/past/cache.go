// Package past is the JIT's part of the warm cache: what earlier runs have left for each method, what becomes of that
// in this run, and what this run leaves for the next. docs/stored-code.md describes it.
//
// The JIT's lock guards each Record and Variant, except that a thread binds the variants that it has claimed without it.
package past

import (
	"encoding/binary"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
	"dewar/internal/jit/stored"
	"dewar/internal/mem"
	"dewar/internal/vm"
	"dewar/internal/warm/store"
)

// Cache keeps histories and code in a store. The zero Cache recalls and remembers nothing.
type Cache struct {
	Store *store.Store
	topic *store.Topic
	// sharedEnd is the end of the stubs that every run has at the same addresses.
	sharedEnd mem.Addr
	varying   sync.Map // of *vm.Field: see distrust
}

// Use turns the cache on.
func (c *Cache) Use(s *store.Store) { c.Store, c.topic = s, s.Topic("optimised code") }

// ShareStubs says that every run makes the stubs that there are by now.
func (c *Cache) ShareStubs() { c.sharedEnd = mem.CodeStart + mem.Addr(mem.NonMethodCode.Used()) }

// codeKey names the stored code of a method. Unless that is the JDK's, the key outlasts edits.
func (c *Cache) codeKey(m *vm.Method) store.Key {
	key := m.Class.Key
	if m.Class.MayBeEdited() {
		key = stored.ProfileKey(m)
	} else {
		mix(key[8:], m.Meta.Index)
	}
	mix(key[:], uint32(c.sharedEnd))
	return key
}

func mix(into []byte, n uint32) {
	binary.LittleEndian.PutUint32(into, binary.LittleEndian.Uint32(into)^n)
}

// MayHaveCode is true if an earlier run of this program has stored code for a method, and seldom otherwise.
func (c *Cache) MayHaveCode(m *vm.Method) bool {
	return c.Store != nil && c.Store.MayHave(store.Program, store.Code, c.codeKey(m))
}

// Knows reports whether a method has a history.
func (c *Cache) Knows(m *vm.Method) bool { return c.historyOf(m) != nil }

func (c *Cache) historyOf(m *vm.Method) []byte {
	if c.Store == nil {
		return nil
	}
	return c.Store.Get(store.Profile, stored.ProfileKey(m))
}

// Load returns what earlier runs have left for a method.
func (c *Cache) Load(m *vm.Method) Record {
	r := Record{method: m, history: c.historyOf(m)}
	if r.history == nil {
		return r
	}
	r.Counts.Calls, r.Counts.Loops = stored.DecodeCounts(r.history)
	for rest := c.Store.Get(store.Code, c.codeKey(m)); len(rest) != 0; {
		v := &Variant{Binding: stored.Binding{Method: m}}
		v.Code, rest = stored.Read(rest)
		r.variants, r.hadCode = append(r.variants, v), true
	}
	return r
}

func varyingKey(f *vm.Field) store.Key { return store.KeyOf("varies", f.Class.Name, f.Name) }

// distrust notes a static constant that is private or differs between runs, such as a random seed.
// Code that folds it could never be used again.
func (c *Cache) distrust(f *vm.Field) {
	c.Store.Put(store.Code, varyingKey(f), []byte{1}, store.Program)
	c.varying.Store(f, true)
}

// VariesBetweenRuns reports whether code that folds a field would be of no use to a later run.
func (c *Cache) VariesBetweenRuns(f *vm.Field) bool {
	if c.Store == nil {
		return false
	}
	if f.Class.Loader == vm.BootLoader && jdk.VariesBetweenRuns(f.Class.Name, f.Name) {
		return true
	}
	if !f.Flags.IsStatic() || f.Kind() == classfile.Reference && !f.Class.MayBeEdited() {
		return false
	}
	_, seen := c.varying.Load(f)
	return seen || c.Store.Get(store.Code, varyingKey(f)) != nil
}

// ForgetUnloaded drops what refers to classes that have been unloaded.
func (c *Cache) ForgetUnloaded() {
	for f := range c.varying.Range {
		if f.(*vm.Field).Class.IsUnloaded() {
			c.varying.Delete(f)
		}
	}
}
