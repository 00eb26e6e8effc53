package vm

import (
	"slices"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/warm/store"
)

// A store.ClassFile record is a class file ready for use where it is mapped, with no copying, inflating or hashing:
//
//	ContentKey | number of words in the index | the index of its constant pool | bytes
//
// Those of the JDK's image are shared by all programs, and lie in the order in which they were first loaded.

// foreknown is what is known of a class file before it is parsed.
type foreknown struct {
	content   Key // or zero
	poolIndex []uint32
	// keepAs names the record that parsing is to leave, unless it is zero.
	keepAs store.Key
	keepIn store.Scope
}

var fileTopics = sync.OnceValue(func() [2]*store.Topic {
	return [...]*store.Topic{store.Program: Cache.Topic("inflated classes"), store.Shared: Cache.Topic("classes of the JDK")}
})

// recall fills in d from a record, or else arranges for one to be written.
func (d *Definition) recall(scope store.Scope, key store.Key) (found bool) {
	record := Cache.GetIn(scope, store.ClassFile, key)
	if record == nil {
		if fileTopics()[scope].Miss(); Cache.WantsDetail() {
			d.keepAs, d.keepIn = key, scope
		}
		return false
	}
	fileTopics()[scope].Hit()
	in := wordsOf(record[len(d.content):])
	d.content, d.poolIndex = Key(record), in.take(int(in.next()))
	d.Bytes = record[len(d.content)+4*(1+len(d.poolIndex)):]
	return true
}

func (d *Definition) remember(file *classfile.Class) {
	if d.keepAs != (store.Key{}) {
		index := words(file.Pool.Index())
		Cache.Put(store.ClassFile, d.keepAs, slices.Concat(d.content[:], words{uint32(len(index))}.bytes(), index.bytes(), file.Bytes), d.keepIn)
	}
}

// readFromImage gets the bytes of a module's class.
func (d *Definition) readFromImage(module string) (err error) {
	var buffer [256]byte
	text := append(append(append(Image.AppendStamp(buffer[:0]), module...), '/'), d.Name...)
	if Cache == nil || !d.recall(store.Shared, ContentKey(text, true)) {
		d.Bytes, err = Image.Class(module, d.Name)
	}
	return err
}

// unpack gets the bytes of an entry of the class path. A deflated one is known by the key of what is in the jar.
func (d *Definition) unpack(packed classpath.Packed) (err error) {
	if packed.Deflated && (Cache.KnowsProgram() || Cache.WantsDetail()) &&
		d.recall(store.Program, ContentKey(packed.Data, false)) && len(d.Bytes) == packed.Size() {
		return nil
	}
	d.Bytes, err = packed.Unpack()
	d.content, d.poolIndex = ContentKey(d.Bytes, false), nil
	return err
}
