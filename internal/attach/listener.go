// Package attach lets the JDK's tools and com.sun.tools.attach reach the running VM, to load an agent or run a
// diagnostic command. A tool makes a file and sends SIGQUIT; only then does the VM open a socket, for its owner alone.
package attach

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"dewar/internal/host"
	"dewar/internal/threaddump"
	"dewar/internal/vm"
)

const (
	// sharedFolder is where tools look, whatever java.io.tmpdir says.
	sharedFolder    = "/tmp/"
	stackBytes      = 2 << 20
	maxRequestBytes = 64 << 10
	patienceSeconds = 10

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
func open(path string) (int, error) {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	draft := path + ".tmp"
	_ = os.Remove(draft) // an earlier process with this id may have left it
	err = errors.Join(syscall.Fchmod(socket, 0o600), syscall.Bind(socket, &syscall.SockaddrUnix{Name: draft}), syscall.Listen(socket, 5))
	if err == nil {
		err = errors.Join(os.Chown(draft, os.Geteuid(), os.Getegid()), os.Rename(draft, path))
	}
	if err != nil {
		_ = syscall.Close(socket)
	}
	return socket, err
}

func accept(socket int, stack host.Stack) {
	for {
		peer, _, err := syscall.Accept4(socket, syscall.SOCK_CLOEXEC)
		if errors.Is(err, syscall.EINTR) || errors.Is(err, syscall.ECONNABORTED) {
			continue
		} else if err != nil {
			_ = os.Remove(socketPath()) // so that the next tool asks for a new socket
			_ = syscall.Close(socket)
			return
		}
		connection := os.NewFile(uintptr(peer), "attach")
		if credentials, err := syscall.GetsockoptUcred(peer, syscall.SOL_SOCKET, syscall.SO_PEERCRED); err == nil && isTrusted(credentials.Uid) {
			for _, timeout := range [...]int{syscall.SO_RCVTIMEO, syscall.SO_SNDTIMEO} {
				_ = syscall.SetsockoptTimeval(peer, syscall.SOL_SOCKET, timeout, &syscall.Timeval{Sec: patienceSeconds})
			}
			converse(connection, stack)
		}
		_ = connection.Close()
	}
}

// converse reads five strings that each end with a zero byte: the version, an operation and its arguments.
// The answer is a line with a status, and then the output.
func converse(connection io.ReadWriter, stack host.Stack) {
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
	_, _ = io.WriteString(connection, status+"\n"+output) // a tool that has gone needs no answer
}
