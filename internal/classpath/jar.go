package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"io"
	"iter"
	"math/bits"
	"os"
	"sync"
	"syscall"

	"github.com/klauspost/compress/flate"
)

// ErrUnsure means that only the class library can say what a class path holds: an entry is damaged, signed or unusual.
var ErrUnsure = errors.New("the class library must read this")

// A jar is read with pread and not mapped, so that overwriting it cannot crash the program.
type jar struct {
	file      io.ReaderAt
	size      int64
	prefix    int64    // bytes before the archive, such as a launch script
	directory []byte   // the central one
	slots     []uint32 // a hash table of offsets into it, plus one
	seed      maphash.Seed
}

// The fixed parts of a zip file's records.
const (
	endBytes       = 22
	locatorBytes   = 20
	end64Bytes     = 56
	centralBytes   = 46
	localBytes     = 30
	maxCommentSize = 0xFFFF

	methodStored, methodDeflated = 0, 8
	flagEncrypted                = 1
)

// What is larger is left to the class library.
const (
	maxEntryBytes     = 64 << 20
	maxDirectoryBytes = 256 << 20 // some two million entries
	maxManifestBytes  = 8_000_000 // the least that any release allows

	// maxInflation is the most bytes that a deflated byte can stand for.
	maxInflation = 1032
)

func u16(b []byte, at int) int   { return int(binary.LittleEndian.Uint16(b[at:])) }
func u32(b []byte, at int) int64 { return int64(binary.LittleEndian.Uint32(b[at:])) }

func openJar(path string) (*jar, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var stat syscall.Stat_t
	if syscall.Fstat(int(file.Fd()), &stat) == nil {
		if j := readJar(file, stat.Size); j != nil {
			return j, nil
		}
	}
	_ = file.Close()
	return nil, ErrUnsure
}

// readJar returns nil unless the file is a plain and sound jar.
func readJar(file io.ReaderAt, size int64) *jar {
	if j := (&jar{file: file, size: size, seed: maphash.MakeSeed()}); j.readDirectory() && j.index() {
		return j
	}
	return nil
}

// read returns nil unless the file has all of the bytes.
func (j *jar) read(at, length int64) []byte {
	if at < 0 || length < 0 || length > j.size-at {
		return nil
	}
	data := make([]byte, length)
	if _, err := j.file.ReadAt(data, at); err != nil {
		return nil
	}
	return data
}

func (j *jar) readDirectory() bool {
	for _, length := range [...]int64{128, endBytes + maxCommentSize} {
		length = min(length, j.size)
		tail := j.read(j.size-length, length)
		at := bytes.LastIndex(tail, []byte("PK\x05\x06"))
		if at < 0 || at+endBytes > len(tail) || at+endBytes+u16(tail, at+20) != len(tail) {
			continue
		}
		end, size, offset := j.size-length+int64(at), u32(tail, at+12), u32(tail, at+16)
		if big := j.read(end-locatorBytes-end64Bytes, end64Bytes+locatorBytes); bytes.HasPrefix(big, []byte("PK\x06\x06")) {
			end -= locatorBytes + end64Bytes
			size, offset = int64(binary.LittleEndian.Uint64(big[40:])), int64(binary.LittleEndian.Uint64(big[48:]))
		}
		if size > maxDirectoryBytes {
			return false
		}
		j.prefix, j.directory = end-size-offset, j.read(end-size, size)
		return j.prefix >= 0 && j.directory != nil
	}
	return false
}

// entry is a record of the central directory, and all that follows it.
type entry []byte

func (e entry) name() []byte { return e[centralBytes:][:u16(e, 28)] }
func (e entry) length() int  { return centralBytes + u16(e, 28) + u16(e, 30) + u16(e, 32) }

// index checks the directory. Of two entries with one name the later wins, as in java.util.zip.
func (j *jar) index() bool {
	j.slots = make([]uint32, 2<<bits.Len(uint(len(j.directory)/(centralBytes+16))))
	for at := 0; at < len(j.directory); {
		e := entry(j.directory[at:])
		if len(e) < centralBytes || string(e[:4]) != "PK\x01\x02" || e.length() > len(e) || u16(e, 8)&flagEncrypted != 0 {
			return false
		}
		if method := u16(e, 10); method != methodStored && method != methodDeflated {
			return false
		}
		*j.slot(e.name()) = uint32(at + 1)
		at += e.length()
	}
	return true
}

func (j *jar) slot(name []byte) *uint32 {
	for i := maphash.Bytes(j.seed, name); ; i++ {
		slot := &j.slots[i&uint64(len(j.slots)-1)]
		if *slot == 0 || bytes.Equal(entry(j.directory[*slot-1:]).name(), name) {
			return slot
		}
	}
}

func (j *jar) find(name []byte) entry {
	if slot := *j.slot(name); slot != 0 {
		return j.directory[slot-1:]
	}
	return nil
}

func (j *jar) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for e := entry(j.directory); len(e) > 0 && yield(e); e = e[e.length():] {
		}
	}
}

// Packed is a file as a jar or a directory holds it.
type Packed struct {
	Data     []byte
	Deflated bool
	size     int64
}

func (j *jar) packed(e entry) (Packed, error) {
	const likelyExtraBytes = 64
	start, length := j.prefix+u32(e, 42), u32(e, 20)
	p := Packed{Deflated: u16(e, 10) == methodDeflated, size: u32(e, 24)}
	if length > maxEntryBytes || p.size > min(maxEntryBytes, maxInflation*length) || !p.Deflated && length != p.size {
		return p, ErrUnsure
	}
	local := j.read(start, min(int64(localBytes+len(e.name())+likelyExtraBytes)+length, j.size-start))
	if len(local) < localBytes || string(local[:4]) != "PK\x03\x04" {
		return p, ErrUnsure
	}
	if skip := int64(localBytes + u16(local, 26) + u16(local, 28)); skip+length <= int64(len(local)) {
		p.Data = local[skip : skip+length]
	} else if p.Data = j.read(start+skip, length); p.Data == nil {
		return p, ErrUnsure
	}
	return p, nil
}

var inflaters sync.Pool

// Unpack returns the file's content.
func (p Packed) Unpack() ([]byte, error) {
	if !p.Deflated {
		return p.Data, nil
	}
	inflater, reused := inflaters.Get().(io.ReadCloser)
	if reused {
		_ = inflater.(flate.Resetter).Reset(bytes.NewReader(p.Data), nil) // it cannot fail
	} else {
		inflater = flate.NewReader(bytes.NewReader(p.Data))
	}
	defer inflaters.Put(inflater)
	data := make([]byte, p.size)
	if _, err := io.ReadFull(inflater, data); err != nil {
		return nil, ErrUnsure
	}
	return data, nil
}

// Size is that of the content.
func (p Packed) Size() int {
	if p.Deflated {
		return int(p.size)
	}
	return len(p.Data)
}
