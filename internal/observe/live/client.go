package live

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Process is a VM of this user's that has a control socket.
type Process struct {
	PID           int
	socket, inode string
}

// Processes lists them by id, without disturbing any.
func Processes() ([]Process, error) {
	all, err := namedSockets()
	return slices.DeleteFunc(all, func(p Process) bool { return !p.holdsSocket() }), err
}

// namedSockets believes the names, which anybody can choose.
func namedSockets() (found []Process, err error) {
	const flags, inode, path, listening = 3, 6, 7, "00010000"
	table, err := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if row := strings.Fields(line); len(row) == path+1 && row[flags] == listening && strings.HasPrefix(row[path], socketPrefix) {
			digits, _, _ := strings.Cut(row[path][len(socketPrefix):], ".")
			if pid, err := strconv.Atoi(digits); err == nil {
				found = append(found, Process{pid, row[path], row[inode]})
			}
		}
	}
	slices.SortFunc(found, func(a, b Process) int { return cmp.Compare(a.PID, b.PID) })
	return found, err
}

// Path returns the name of one of the process's files under /proc.
func (p Process) Path(name string) string { return filepath.Join("/proc", strconv.Itoa(p.PID), name) }

func (p Process) holdsSocket() bool {
	files, _ := os.ReadDir(p.Path("fd")) // none if the process has ended
	return p.check() == nil && slices.ContainsFunc(files, func(file os.DirEntry) bool {
		target, _ := os.Readlink(p.Path("fd/" + file.Name()))
		return target == "socket:["+p.inode+"]"
	})
}

// ErrNoVM is wrapped by the errors that say that there is no VM to ask, or none any more.
var ErrNoVM = errors.New("no dewar VM")

func (p Process) noVM(why string) error { return fmt.Errorf("%w: process %d %s", ErrNoVM, p.PID, why) }

func (p Process) check() error {
	var folder unix.Stat_t
	status, _ := os.ReadFile(p.Path("status"))
	switch {
	case unix.Stat(p.Path(""), &folder) != nil || strings.Contains(string(status), "\nState:\tZ"):
		return p.noVM("is not running")
	case int(folder.Uid) != os.Geteuid():
		return p.noVM("belongs to another user")
	}
	return nil
}

// Client asks one VM for its figures. The VM samples its threads for as long as a client is connected.
type Client struct {
	process    Process
	connection *net.UnixConn
	replies    *json.Decoder
}

// Dial waits, until a deadline, for a process that has just started to open its socket.
func Dial(pid int, deadline time.Time) (*Client, error) {
	for wanted := (Process{PID: pid}); ; time.Sleep(openAfter / 2) {
		all, err := namedSockets()
		if err = cmp.Or(err, wanted.check()); err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(all, func(p Process) bool { return p.PID == pid && p.holdsSocket() }); i >= 0 {
			return all[i].connect()
		}
		if time.Now().After(deadline) {
			return nil, wanted.noVM("is not dewar, or runs with -XX:+DisableAttachMechanism")
		}
	}
}

func (p Process) connect() (*Client, error) {
	connection, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: p.socket})
	if err != nil {
		return nil, p.noVM("takes no connection: " + err.Error())
	}
	if pid, isOwn := ownPeer(connection); pid != p.PID || !isOwn {
		_ = connection.Close()
		return nil, p.noVM("does not own the socket that has its name")
	}
	return &Client{p, connection, json.NewDecoder(connection)}, nil
}

// Read returns the present figures. If none come by the deadline, the error is os.ErrDeadlineExceeded.
func (c *Client) Read(deadline time.Time) (*Figures, error) {
	f, err := new(Figures), c.connection.SetDeadline(deadline)
	if err == nil {
		_, err = io.WriteString(c.connection, "?")
	}
	if err == nil {
		err = c.replies.Decode(f)
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fmt.Errorf("process %d does not answer: %w", c.process.PID, os.ErrDeadlineExceeded)
	case err != nil:
		return nil, c.process.noVM("has ended")
	}
	return f, nil
}

// Close lets the VM stop sampling.
func (c *Client) Close() { _ = c.connection.Close() }
