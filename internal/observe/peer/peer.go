// Package peer tells who is at the other end of a Unix socket.
package peer

import (
	"cmp"
	"net"

	"golang.org/x/sys/unix"
)

// Of returns the process and the user that connected or listened, as the kernel knows them.
func Of(connection *net.UnixConn) (credentials *unix.Ucred, err error) {
	raw, failed := connection.SyscallConn()
	if failed == nil {
		failed = raw.Control(func(fd uintptr) { credentials, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	}
	return credentials, cmp.Or(failed, err)
}
