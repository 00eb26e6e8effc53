package host

import (
	"encoding/binary"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"dewar/internal/mem"
)

// Export is a function of a library that DefineLibrary makes.
type Export struct {
	Name    string
	Address mem.Addr
}

// DefineLibrary loads a shared object that holds no code, only the absolute addresses of its exports, all of one version.
// Libraries that are loaded later and need soname are bound to it.
func DefineLibrary(soname, version string, exports []Export) error {
	fd, err := unix.MemfdCreate(soname, unix.MFD_CLOEXEC)
	if err != nil {
		return fmt.Errorf("could not create %s in memory: %w", soname, err)
	}
	file := os.NewFile(uintptr(fd), soname)
	defer func() { _ = file.Close() }()
	if _, err := file.Write(sharedObject(soname, version, exports)); err != nil {
		return fmt.Errorf("could not write %s in memory: %w", soname, err)
	}
	// The loader remembers paths. The odd spelling keeps this one apart from a later use of the descriptor's number.
	_, err = Open("/proc/self/fd/./"+strconv.Itoa(fd), BindLazily|BindGlobal)
	return err
}

// The numbers below are from the System V ABI and the GNU symbol versioning extension.
// debug/elf has them too, but importing it adds to every start-up.
const (
	elfHeaderBytes, segmentBytes, segmentCount, symbolBytes = 64, 56, 3, 24
	versionBytes, versionNameBytes                          = 20, 8

	typeShared, machineAMD64                  = 3, 62
	segmentLoad, segmentDynamic, segmentStack = 1, 2, 0x6474e551
	readWrite                                 = 6
	globalFunction, sectionAbsolute           = 0x12, 0xfff1
	versionBase, exportsVersion               = 1, 2

	tagHash, tagStrings, tagSymbols, tagStringBytes, tagSymbolBytes, tagSoname = 4, 5, 6, 10, 11, 14
	tagSymbolVersions, tagVersions, tagVersionCount                            = 0x6ffffff0, 0x6ffffffc, 0x6ffffffd
)

// image is a little-endian file that is being built.
type image []byte

func (m *image) put16(values ...int) {
	for _, v := range values {
		*m = binary.LittleEndian.AppendUint16(*m, uint16(v))
	}
}

func (m *image) put32(values ...int) {
	for _, v := range values {
		*m = binary.LittleEndian.AppendUint32(*m, uint32(v))
	}
}

func (m *image) put64(values ...int) {
	for _, v := range values {
		*m = binary.LittleEndian.AppendUint64(*m, uint64(v))
	}
}

func (m *image) putString(s string) (offset int) {
	offset = len(*m)
	*m = append(append(*m, s...), 0)
	return offset
}

// section aligns the end of the image and returns its offset.
func (m *image) section() int {
	*m = append(*m, make([]byte, -len(*m)&7)...)
	return len(*m)
}

func sharedObject(soname, version string, exports []Export) []byte {
	file := make(image, elfHeaderBytes+segmentCount*segmentBytes, 4*mem.PageBytes)
	names := image{0}

	symbols := file.section()
	file.put64(0, 0, 0)
	for _, export := range exports {
		file.put32(names.putString(export.Name))
		file.put16(globalFunction, sectionAbsolute)
		file.put64(int(export.Address), 0)
	}

	hash := file.section()
	buckets, chains := make([]int, len(exports)|1), make([]int, len(exports)+1)
	for i, export := range exports {
		bucket := &buckets[elfHash(export.Name)%len(buckets)]
		chains[i+1], *bucket = *bucket, i+1
	}
	file.put32(len(buckets), len(chains))
	file.put32(buckets...)
	file.put32(chains...)

	symbolVersions := file.section()
	file.put16(0)
	for range exports {
		file.put16(exportsVersion)
	}

	versions, ownName := file.section(), names.putString(soname)
	file.put16(1, versionBase, 1, 1)
	file.put32(elfHash(soname), versionBytes, versionBytes+versionNameBytes, ownName, 0)
	file.put16(1, 0, exportsVersion, 1)
	file.put32(elfHash(version), versionBytes, 0, names.putString(version), 0)

	strings := file.section()
	file = append(file, names...)

	dynamic := file.section()
	file.put64(tagSoname, ownName, tagHash, hash, tagStrings, strings, tagStringBytes, len(names),
		tagSymbols, symbols, tagSymbolBytes, symbolBytes,
		tagSymbolVersions, symbolVersions, tagVersions, versions, tagVersionCount, 2, 0, 0)

	header := append(file[:0], "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00"...)
	header.put16(typeShared, machineAMD64)
	header.put32(1)
	header.put64(0, elfHeaderBytes, 0)
	header.put32(0)
	header.put16(elfHeaderBytes, segmentBytes, segmentCount, 0, 0, 0)
	segment := func(kind, start, end, alignment int) {
		header.put32(kind, readWrite)
		header.put64(start, start, start, end-start, end-start, alignment)
	}
	segment(segmentLoad, 0, len(file), mem.PageBytes)
	segment(segmentDynamic, dynamic, len(file), 8)
	segment(segmentStack, 0, 0, 16) // without it the loader makes every stack executable
	return file
}

func elfHash(name string) int {
	var hash uint32
	for i := range len(name) {
		hash = hash<<4 + uint32(name[i])
		hash = (hash ^ hash>>24&0xf0) & 0x0fff_ffff
	}
	return int(hash)
}
