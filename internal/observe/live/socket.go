package live

// Package net would do this, but it and net/http would add their initialisation to the start of every program.

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const streamFlags = unix.SOCK_STREAM | unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC

// listener waits in Go's poller, so it needs no thread of its own.
type listener struct{ file *os.File }

// listen also returns the address that the socket got.
func listen(family int, address unix.Sockaddr) (listener, unix.Sockaddr, error) {
	const backlog = 64
	fd, err := unix.Socket(family, streamFlags, 0)
	if err != nil {
		return listener{}, nil, err
	}
	if err = errors.Join(unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1), unix.Bind(fd, address)); err == nil {
		err = unix.Listen(fd, backlog)
	}
	if err == nil {
		address, err = unix.Getsockname(fd)
	}
	if err != nil {
		_ = unix.Close(fd)
		return listener{}, nil, err
	}
	return listener{os.NewFile(uintptr(fd), "listener")}, address, nil
}

// serve answers each connection that it admits on a goroutine of its own, a few at a time, and then closes it.
func (l listener) serve(admits func(fd int) bool, answer func(*os.File)) {
	const mostConnections, pause = 32, 100 * time.Millisecond
	raw, err := l.file.SyscallConn()
	for open := make(chan struct{}, mostConnections); err == nil; {
		var fd int
		var refused error
		err = raw.Read(func(listening uintptr) bool {
			fd, _, refused = unix.Accept4(int(listening), streamFlags&^unix.SOCK_STREAM)
			return refused != unix.EAGAIN
		})
		switch {
		case err != nil:
		case refused != nil: // the process is out of descriptors, perhaps
			time.Sleep(pause)
		case !admits(fd):
			_ = unix.Close(fd)
		default:
			open <- struct{}{}
			go func() {
				connection := os.NewFile(uintptr(fd), "connection")
				answer(connection)
				_ = connection.Close()
				<-open
			}()
		}
	}
}

// peerOf returns the process at the other end of a Unix socket, if it is this user's.
func peerOf(fd int) (pid int, isOwn bool) {
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, false
	}
	return int(peer.Pid), int(peer.Uid) == os.Geteuid()
}
