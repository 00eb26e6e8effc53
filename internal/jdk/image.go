package jdk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/sys/unix"
)

// Image is a mapped lib/modules file. It is safe for concurrent use and stays mapped until the process ends.
//
//	header | redirects | offsets | locations | strings | contents
//
// A resource is named "/module/path". The hash of its name picks a redirect, which is either its slot or the
// seed of a second hash that gives the slot. The slot's offset leads to its location: a list of attributes that
// spell the name and say where the content is. Each "/packages/a.b" lists the modules that have that package.
type Image struct {
	path                                             string
	file                                             []byte
	reader                                           io.ReaderAt // of the same bytes
	stamp                                            [4]int64
	redirects, offsets, locations, strings, contents []byte
}

const (
	imageMagic       = 0xCAFEDADA
	imageVersion     = 1 << 16
	imageHeaderBytes = 28
	hashPrime        = 0x01000193

	compressedMagic       = 0xCAFEFAFA
	compressedHeaderBytes = 29
	maxInflatedBytes      = 64 << 20
)

// A location's attributes, by kind. The first four are offsets into the strings.
const (
	attrModule = iota + 1
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrCompressedSize
	attrSize
	attrCount
)

type location [attrCount]uint64

func word(table []byte, index int) uint32 { return binary.NativeEndian.Uint32(table[4*index:]) }

// OpenImage maps the JDK's class library.
func (j *JDK) OpenImage() (*Image, error) {
	f, err := os.Open(j.ImagePath())
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	file, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("cannot map %s: %w", f.Name(), err)
	}
	m, err := readImage(f.Name(), file)
	if err == nil {
		stat := info.Sys().(*syscall.Stat_t)
		m.reader, m.stamp = f, [...]int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
	}
	return m, err
}

func readImage(path string, file []byte) (*Image, error) {
	if len(file) < imageHeaderBytes || word(file, 0) != imageMagic || word(file, 1) != imageVersion || word(file, 4) == 0 {
		return nil, errors.New(path + " is not a run-time image that dewar can read")
	}
	m := &Image{path: path, file: file, reader: bytes.NewReader(file), contents: file[imageHeaderBytes:]}
	tableBytes := 4 * int(word(file, 4))
	sizes := [...]int{tableBytes, tableBytes, int(word(file, 5)), int(word(file, 6))}
	for i, section := range [...]*[]byte{&m.redirects, &m.offsets, &m.locations, &m.strings} {
		if sizes[i] > len(m.contents) {
			return nil, m.damaged()
		}
		*section, m.contents = m.contents[:sizes[i]], m.contents[sizes[i]:]
	}
	return m, nil
}

func (m *Image) damaged() error { return errors.New(m.path + " is damaged") }

// AppendStamp adds bytes that differ for any other file, and once this one has been written to. They include the time of
// the inode's last change, which only the kernel sets: restoring a size and a modification time does not bring them back.
func (m *Image) AppendStamp(to []byte) []byte {
	for _, n := range m.stamp {
		to = binary.LittleEndian.AppendUint64(to, uint64(n))
	}
	return to
}

// Bytes is the whole read-only mapping, for NativeImageBuffer.getNativeMap.
func (m *Image) Bytes() []byte { return m.file }

// Class returns the class file for an internal name such as "java/lang/Object". The bytes are read-only.
// The error is fs.ErrNotExist if the module has no such class.
//
// They are a copy. A fault in the mapping makes all the classes around resident too, which is several times as much.
func (m *Image) Class(module, name string) ([]byte, error) {
	mapped, compressed, err := m.find("/", module, "/", name, ".class")
	switch {
	case err != nil:
		return nil, err
	case compressed:
		return m.decompress(mapped)
	}
	class := make([]byte, len(mapped))
	if n, _ := m.reader.ReadAt(class, int64(cap(m.file)-cap(mapped))); n < len(class) {
		return nil, m.damaged()
	}
	return class, nil
}

// Resource is like Class, for any path within a module.
func (m *Image) Resource(module, path string) ([]byte, error) { return m.read("/", module, "/", path) }

// PackageModule names the module that holds a package such as "java/lang", or returns "".
func (m *Image) PackageModule(pkg string) string {
	entries, _ := m.read("/packages/", strings.ReplaceAll(pkg, "/", "."))
	for ; len(entries) >= 8; entries = entries[8:] {
		if isEmpty := word(entries, 0) != 0; !isEmpty {
			return m.string(uint64(word(entries, 1)))
		}
	}
	return ""
}

// Classes yields the module and internal name of every class, module-info included.
func (m *Image) Classes() iter.Seq2[string, string] {
	return func(yield func(module, name string) bool) {
		for slot := range len(m.offsets) / 4 {
			at := m.location(slot)
			module, name := m.string(at[attrModule]), m.string(at[attrBase])
			if m.string(at[attrExtension]) != "class" || module == "modules" || module == "packages" {
				continue
			}
			if parent := m.string(at[attrParent]); parent != "" {
				name = parent + "/" + name
			}
			if !yield(module, name) {
				return
			}
		}
	}
}

func (m *Image) read(parts ...string) ([]byte, error) {
	content, compressed, err := m.find(parts...)
	if compressed {
		return m.decompress(content)
	}
	return slices.Clip(content), err
}

// find returns the stored form of the resource whose name is the parts joined.
func (m *Image) find(parts ...string) (content []byte, compressed bool, err error) {
	var nameBuffer, storedBuffer [256]byte
	name := nameBuffer[:0]
	for _, part := range parts {
		name = append(name, part...)
	}
	slots := len(m.offsets) / 4
	redirect := int32(word(m.redirects, hash(name, hashPrime)%slots))
	slot := -1 - int(redirect)
	if redirect > 0 {
		slot = hash(name, uint32(redirect)) % slots
	}
	if slot < 0 || slot >= slots {
		return nil, false, fs.ErrNotExist
	}
	at := m.location(slot)
	if !bytes.Equal(name, m.appendName(storedBuffer[:0], &at)) {
		return nil, false, fs.ErrNotExist
	}
	return m.content(&at)
}

func hash(name []byte, seed uint32) int {
	for _, b := range name {
		seed = seed*hashPrime ^ uint32(b)
	}
	return int(seed & 0x7FFFFFFF)
}

// location decodes attributes: a byte holding kind<<3 | length-1, then a big-endian value. Kind 0 ends them.
func (m *Image) location(slot int) (at location) {
	stream := m.locations[min(int(word(m.offsets, slot)), len(m.locations)):]
	for len(stream) > 0 {
		kind, end := stream[0]>>3, int(stream[0]&7)+2
		if kind == 0 || kind >= attrCount || end > len(stream) {
			break
		}
		for _, b := range stream[1:end] {
			at[kind] = at[kind]<<8 | uint64(b)
		}
		stream = stream[end:]
	}
	return at
}

func (m *Image) string(offset uint64) string {
	text := m.strings[min(offset, uint64(len(m.strings))):]
	return unsafe.String(unsafe.SliceData(text), max(bytes.IndexByte(text, 0), 0))
}

func (m *Image) appendName(name []byte, at *location) []byte {
	if module := m.string(at[attrModule]); module != "" {
		name = append(append(append(name, '/'), module...), '/')
	}
	if parent := m.string(at[attrParent]); parent != "" {
		name = append(append(name, parent...), '/')
	}
	name = append(name, m.string(at[attrBase])...)
	if extension := m.string(at[attrExtension]); extension != "" {
		name = append(append(name, '.'), extension...)
	}
	return name
}

func (m *Image) content(at *location) ([]byte, bool, error) {
	start, size, limit := at[attrOffset], at[attrSize], uint64(len(m.contents))
	compressed := at[attrCompressedSize] != 0
	if compressed {
		size = at[attrCompressedSize]
	}
	if start > limit || size > limit-start {
		return nil, false, m.damaged()
	}
	return m.contents[start : start+size], compressed, nil
}

func (m *Image) decompress(content []byte) ([]byte, error) {
	for room := maxInflatedBytes; len(content) >= compressedHeaderBytes && word(content, 0) == compressedMagic; room -= len(content) {
		if method := m.string(uint64(word(content, 5))); method != "zip" {
			return nil, errors.New(m.path + " is compressed with " + method + "; dewar reads only jlink's zip compression")
		}
		inflater, err := zlib.NewReader(bytes.NewReader(content[compressedHeaderBytes:]))
		if err == nil {
			content, err = io.ReadAll(io.LimitReader(inflater, int64(room)+1))
		}
		if len(content) > room {
			return nil, errors.New(m.path + " holds a file that inflates to more than the limit of 64 MiB")
		}
		if err != nil {
			return nil, m.damaged()
		}
	}
	return content, nil
}
