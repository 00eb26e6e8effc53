package vm

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"github.com/bytedance/gopkg/util/xxhash3"

	"dewar/internal/classfile"
)

// Key names something in a way that holds in other runs.
type Key [16]byte

// ContentKey names the bytes of a class file. Those of the JDK's image are trusted not to be made to collide,
// and get a faster hash than SHA-256.
func ContentKey(data []byte, fromImage bool) (key Key) {
	if fromImage {
		halves := xxhash3.Hash128(data)
		binary.BigEndian.PutUint64(key[:], halves[0])
		binary.BigEndian.PutUint64(key[8:], halves[1])
		return key
	}
	sum := sha256.Sum256(data)
	return Key(sum[:len(Key{})])
}

var keyedClasses struct {
	sync.RWMutex
	byKey   map[Key]*Class
	inOrder []*Class
}

// ClassByKey returns the class with a Class.Key, or nil.
func ClassByKey(key Key) *Class {
	keyedClasses.RLock()
	defer keyedClasses.RUnlock()
	return keyedClasses.byKey[key]
}

// assignKey derives c.Key from the content, the loader's role, the supertypes and a hidden class's name and host.
// Classes that agree in all of these are told apart by the order of their definition.
func (c *Class) assignKey(host *Class) {
	var buffer [128]byte
	text := append(append(buffer[:0], c.Content[:]...), byte(c.Loader.BuiltIn), byte(c.Meta.Flags))
	if c.Super != nil {
		text = append(text, c.Super.Key[:]...)
	}
	for _, super := range c.Interfaces {
		text = append(text, super.Key[:]...)
	}
	if host != nil {
		text = append(text, host.Key[:]...)
	}
	if c.Name != c.File.Name {
		text = append(text, c.Name...)
	}
	key := ContentKey(text, c.Loader == BootLoader)

	keyedClasses.Lock()
	defer keyedClasses.Unlock()
	// Counting starts again if the first has been unloaded, and may then meet a twin that has not.
	for base, first := key, keyedClasses.byKey[key]; keyedClasses.byKey[key] != nil; {
		first.twins++
		key = ContentKey(append(base[:], byte(first.twins), byte(first.twins>>8), byte(first.twins>>16), byte(first.twins>>24)), false)
	}
	c.Key, keyedClasses.byKey[key] = key, c
	if c.cohort == nil {
		keyedClasses.inOrder = append(keyedClasses.inOrder, c)
	}
}

// MayBeEdited is false for the JDK's own classes, which change only all together.
func (c *Class) MayBeEdited() bool {
	return c.Loader != BootLoader && (!c.trusted || c.IsSpun() && c.site.Method.Class.MayBeEdited())
}

// Print is a short hash that is compared with one other only.
func Print(text []byte) uint64 {
	key := ContentKey(text, false)
	return binary.LittleEndian.Uint64(key[:]) | 1
}

// Layout is a Print of what a class's instances and subtype tests are made from. Its methods and static fields may change freely.
func (c *Class) Layout() uint64 {
	if !c.MayBeEdited() {
		return binary.LittleEndian.Uint64(c.Key[:])
	}
	if c.layout.Load() == 0 {
		text := binary.LittleEndian.AppendUint16([]byte{byte(c.Loader.BuiltIn), byte(c.Meta.Flags)}, uint16(c.Flags))
		for _, super := range append([]*Class{c.Super}, c.Interfaces...) {
			text = binary.LittleEndian.AppendUint64(text, super.Layout())
		}
		text = append(append(text, c.Name...), 0)
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.Flags.IsStatic() {
				text = AppendDeclaration(text, &f.Member)
			}
		}
		c.layout.Store(Print(text))
	}
	return c.layout.Load()
}

// AppendDeclaration spells a member for a Print. Modified UTF-8 has no zero byte.
func AppendDeclaration(text []byte, m *classfile.Member) []byte {
	text = append(append(append(append(text, m.Name...), 0), m.Descriptor...), 0)
	return binary.LittleEndian.AppendUint16(text, uint16(m.Flags))
}
