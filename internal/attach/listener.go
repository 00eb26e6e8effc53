// Package attach lets the JDK's tools and com.sun.tools.attach reach the running VM, to load an agent or run a
// diagnostic command. A tool makes a file and sends SIGQUIT; only then does the VM open a socket, for its owner alone.
package attach

import (
	"bufio"
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"dewar/internal/host"
	"dewar/internal/natives/lowlevel"
	"dewar/internal/observe/peer"
	"dewar/internal/threaddump"
	"dewar/internal/vm"
)

const (
	sharedFolder    = lowlevel.TemporaryDirectory + "/"
	stackBytes      = 2 << 20
	maxRequestBytes = 64 << 10
	patience        = 10 * time.Second

	protocolVersion = "1"
	statusFailed    = "-1"
)

// listening is true from the opening of the socket.
var listening atomic.Bool

func socketPath() string { return sharedFolder + ".java_pid" + strconv.Itoa(os.Getpid()) }

// Start listens at once if that was asked for, or if SIGQUIT would end the process.
func Start() {
	_ = syscall.Unlink(socketPath()) // tools would try the socket of a killed process that had this id
	if o := vm.Options; (o.StartAttachListener || o.ReduceSignalUsage) && !o.DisableAttachMechanism {
		listen()
	}
}

// AnswerQuit handles SIGQUIT: it starts listening if a tool has asked for that, and otherwise prints the threads.
func AnswerQuit() {
	name := ".attach_pid" + strconv.Itoa(os.Getpid())
	if vm.Options.DisableAttachMechanism || !isOwnFile(name) && !isOwnFile(sharedFolder+name) {
		_, _ = os.Stdout.WriteString(threaddump.Text())
	} else {
		listen()
	}
}

func isTrusted(user uint32) bool { return user == 0 || int(user) == os.Geteuid() }

func isOwnFile(path string) bool {
	var status syscall.Stat_t
	return syscall.Lstat(path, &status) == nil && isTrusted(status.Uid)
}

// listen opens the socket, unless it is open and its file is still there.
func listen() {
	if listening.Swap(true) && isOwnFile(socketPath()) {
		return
	}
	socket, err := open(socketPath())
	if err == nil {
		vm.Exits.Listen(func(int) { _ = os.Remove(socketPath()) })
		err = host.StartThread(stackBytes, func(stack host.Stack) { accept(socket, stack) })
	}
	if err != nil {
		_, _ = os.Stderr.WriteString("dewar warning: tools cannot attach: " + err.Error() + "\n")
	}
}

// open gives the socket its name last, since a tool connects as soon as it sees that.
func open(path string) (*net.UnixListener, error) {
	draft := path + ".tmp"
	_ = os.Remove(draft) // an earlier process with this id may have left it
	socket, err := net.ListenUnix("unix", &net.UnixAddr{Name: draft})
	if err != nil {
		return nil, err
	}
	if err = errors.Join(os.Chmod(draft, 0o600), os.Chown(draft, os.Geteuid(), os.Getegid()), os.Rename(draft, path)); err != nil {
		_ = socket.Close()
	}
	return socket, err
}

func accept(socket *net.UnixListener, stack host.Stack) {
	for {
		connection, err := socket.AcceptUnix()
		if err != nil {
			_ = os.Remove(socketPath()) // so that the next tool asks for a new socket
			_ = socket.Close()
			return
		}
		if tool, err := peer.Of(connection); err == nil && isTrusted(tool.Uid) {
			converse(connection, stack)
		}
		_ = connection.Close()
	}
}

// converse reads five strings that each end with a zero byte: the version, an operation and its arguments.
// The answer is a line with a status, and then the output.
func converse(connection net.Conn, stack host.Stack) {
	_ = connection.SetReadDeadline(time.Now().Add(patience)) // a socket always can have one
	var request [5]string
	reader := bufio.NewReader(io.LimitReader(connection, maxRequestBytes))
	for i := range request {
		text, err := reader.ReadString(0)
		if request[i] = strings.TrimSuffix(text, "\x00"); err != nil || request[0] != protocolVersion {
			_, _ = io.WriteString(connection, statusFailed+"\nThe request is not one of version 1 of the attach protocol\n")
			return
		}
	}
	status := "0"
	output, err := perform(stack, request[1], [3]string(request[2:]))
	if err != nil {
		status, output = statusFailed, err.Error()+"\n"
	}
	_ = connection.SetWriteDeadline(time.Now().Add(patience))
	_, _ = io.WriteString(connection, status+"\n"+output) // a tool that has gone needs no answer
}
