package classes

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/jdk"
	"dewar/internal/warm/contentkey"
	"dewar/internal/warm/store"
	"dewar/internal/warm/words"
)

// A store.ClassFile record is a class file ready for use where it is mapped, with no copying, inflating or hashing:
//
//	content key | number of words in the index | the index of its constant pool | bytes
//
// Those of the JDK's image are shared by all programs, and lie in the order in which they were first loaded.

// Known is what is known of a class file before it is parsed.
type Known struct {
	Content   contentkey.Key // or zero
	PoolIndex []uint32
	// keepAs names the record that Remember is to leave, unless it is zero.
	keepAs store.Key
	keepIn store.Scope
}

// FromImage returns the bytes of a module's class.
func (r *Records) FromImage(image *jdk.Image, module, name string) (data []byte, known Known, err error) {
	if r.cache != nil {
		var buffer [256]byte
		text := append(append(append(image.AppendStamp(buffer[:0]), module...), '/'), name...)
		if data, known = r.recall(store.Shared, contentkey.OfName(text)); data != nil {
			return data, known, nil
		}
	}
	data, err = image.Class(module, name)
	return data, known, err
}

// Unpack returns the bytes of an entry of the class path. A deflated one is known by the key of what is in the jar.
func (r *Records) Unpack(packed classpath.Packed) (data []byte, known Known, err error) {
	if packed.Deflated && (r.cache.KnowsProgram() || r.cache.WantsDetail()) {
		if data, known = r.recall(store.Program, contentkey.Of(packed.Data, false)); data != nil && len(data) == packed.Size() {
			return data, known, nil
		}
	}
	data, err = packed.Unpack()
	known.Content, known.PoolIndex = contentkey.Of(data, false), nil
	return data, known, err
}

// recall reads a record, or else returns nil and arranges for one to be written.
func (r *Records) recall(scope store.Scope, key store.Key) (data []byte, known Known) {
	record := r.cache.GetIn(scope, store.ClassFile, key)
	if record == nil {
		if r.fileTopics()[scope].Miss(); r.cache.WantsDetail() {
			known.keepAs, known.keepIn = key, scope
		}
		return nil, known
	}
	r.fileTopics()[scope].Hit()
	in := words.Of(record[len(known.Content):])
	known.Content, known.PoolIndex = contentkey.Key(record), in.Take(int(in.Next()))
	return record[len(known.Content)+4*(1+len(known.PoolIndex)):], known
}

// Remember stores a file that FromImage or Unpack missed, now that it has been parsed.
func (r *Records) Remember(known *Known, file *classfile.Class) {
	if known.keepAs != (store.Key{}) {
		index := words.List(file.Pool.Index())
		record := slices.Concat(known.Content[:], words.List{uint32(len(index))}.Bytes(), index.Bytes(), file.Bytes)
		r.cache.Put(store.ClassFile, known.keepAs, record, known.keepIn)
	}
}
