package vm

import (
	"encoding/binary"
	"strconv"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/warm/contentkey"
)

var keyedClasses struct {
	sync.RWMutex
	byKey   map[contentkey.Key]*Class
	inOrder []*Class
}

// ClassByKey returns the class with a Class.Key, or nil.
func ClassByKey(key contentkey.Key) *Class {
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
	// Which package-private methods it overrides depends on which superclasses have its loader, and a role does not say.
	for super := c.Super; super != nil && super.Loader.BuiltIn == NotBuiltIn; super = super.Super {
		text = strconv.AppendBool(text, super.Loader == c.Loader)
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
	var key contentkey.Key
	if c.Loader == BootLoader {
		key = contentkey.OfName(text)
	} else {
		key = contentkey.OfUntrusted(text)
	}

	keyedClasses.Lock()
	defer keyedClasses.Unlock()
	// Counting starts again if the first has been unloaded, and may then meet a twin that has not.
	for base, first := key, keyedClasses.byKey[key]; keyedClasses.byKey[key] != nil; {
		first.twins++
		key = contentkey.OfUntrusted(binary.LittleEndian.AppendUint32(append(buffer[:0], base[:]...), first.twins))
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

// Layout is a contentkey.Print of what a class's instances and subtype tests are made from. Its methods and static fields may change freely.
func (c *Class) Layout() uint64 {
	if !c.MayBeEdited() {
		return binary.LittleEndian.Uint64(c.Key[:])
	}
	if c.layoutPrint.Load() == 0 {
		text := binary.LittleEndian.AppendUint16([]byte{byte(c.Loader.BuiltIn), byte(c.Meta.Flags)}, uint16(c.Flags))
		for _, super := range append([]*Class{c.Super}, c.Interfaces...) {
			text = binary.LittleEndian.AppendUint64(text, super.Layout())
		}
		text = strconv.AppendBool(append(append(text, c.Name...), 0), c.IsRecord())
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.Flags.IsStatic() {
				text = AppendDeclaration(text, &f.Member)
			}
		}
		c.layoutPrint.Store(contentkey.Print(text))
	}
	return c.layoutPrint.Load()
}

// AppendDeclaration spells a member for a contentkey.Print. Modified UTF-8 has no zero byte.
func AppendDeclaration(text []byte, m *classfile.Member) []byte {
	text = append(append(append(append(text, m.Name...), 0), m.Descriptor...), 0)
	return binary.LittleEndian.AppendUint16(text, uint16(m.Flags))
}
