package store

// An AOT file is the user's, who may copy another over it while a program runs. That program's classes lie in the
// file's bytes, so a plain mapping would change under it, or fault.
//
// A lease (see fcntl(2)) makes the kernel hold such a writer back until the mapping has been replaced by a copy.
// Only the file's owner gets one. Anyone else pays for the copy at the start.

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// leasePeriod is the longest that a writer waits.
const leasePeriod = time.Second

func takeLease(fd int) bool {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETOWN, 0) // no signal, which would interrupt the program's calls
	return err == nil
}

// watchLease owns the descriptor.
func (f *file) watchLease(fd int) {
	time.AfterFunc(leasePeriod, func() {
		if lease, _ := unix.FcntlInt(uintptr(fd), unix.F_GETLEASE, 0); lease == unix.F_RDLCK || f.detach(fd) != nil {
			f.watchLease(fd)
		} else {
			_ = unix.Close(fd)
		}
	})
}

// detach puts a copy of the file in the place of its mapping, in one step.
func (f *file) detach(fd int) error {
	data, err := copyBytes(fd, &f.header)
	if err != nil {
		return err
	}
	size := uintptr(len(data))
	if _, err = unix.MremapPtr(unsafe.Pointer(&data[0]), size, unsafe.Pointer(&f.data[0]), size, unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED); err != nil {
		_ = unix.Munmap(data)
	}
	return err
}

// copyBytes reads the file that has a header into memory of its own.
func copyBytes(fd int, h *header) ([]byte, error) {
	data, err := unix.Mmap(-1, 0, int(h.Bytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_POPULATE)
	if err != nil {
		return nil, err
	}
	done := 0
	for n := 1; n > 0 && done < len(data); done += max(n, 0) {
		n, _ = unix.Pread(fd, data[done:], int64(done))
	}
	// Whoever copies another file here starts with its header.
	if now, err := readHeader(fd); err != nil || now != *h || done < len(data) {
		_ = unix.Munmap(data)
		return nil, errDamaged
	}
	return data, nil
}
