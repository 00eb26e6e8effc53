package live

import (
	"encoding/json"
	"math/rand"
	"net"
	"os"
	"strconv"
	"sync"
	"time"

	"dewar/internal/jit"
	"dewar/internal/observe/peer"
	"dewar/internal/options"
	"dewar/internal/vm"
)

// The control socket is abstract: it is no file, and goes with the process however that ends. Its name is
// socketPrefix, the process id and a number that nobody can guess and take first. Anybody may connect to an abstract
// socket, so each end checks the other's user. For each byte that it reads, the VM writes its Figures as a line of JSON.
const socketPrefix = "@dewar-vm."

// openAfter spares the shortest programs the cost of the socket.
const openAfter = 50 * time.Millisecond

// Start runs before the VM does. It fails only if an endpoint that was asked for cannot be had.
func Start(o *options.Options, compiler *jit.JIT) error {
	s := &source{compiler: compiler}
	serveMetrics, err := s.openMetrics(o.MetricsAddress)
	if err != nil {
		return err
	}
	var first sync.Once
	vm.ThreadStarts.Listen(func(*vm.Thread) { // the heap exists by now
		first.Do(func() {
			if serveMetrics != nil {
				go serveMetrics()
			}
			if !o.DisableAttachMechanism {
				time.AfterFunc(openAfter, s.serveControl)
			}
		})
	})
	return nil
}

// serveControl gives up quietly where there can be no socket, since the program has not asked for one.
func (s *source) serveControl() {
	name := socketPrefix + strconv.Itoa(os.Getpid()) + "." + strconv.FormatUint(rand.Uint64(), 36)
	if l, err := net.ListenUnix("unix", &net.UnixAddr{Name: name}); err == nil {
		serve(l.AcceptUnix, s.answer)
	}
}

// ownPeer returns the process at the other end of a connection, and whether that is this user's.
func ownPeer(connection *net.UnixConn) (pid int, isOwn bool) {
	other, err := peer.Of(connection)
	if err != nil {
		return 0, false
	}
	return int(other.Pid), int(other.Uid) == os.Geteuid()
}

func (s *source) answer(connection *net.UnixConn) {
	if _, isOwn := ownPeer(connection); !isOwn {
		return
	}
	t, err := startTally()
	if err != nil {
		return
	}
	defer t.watch.Stop()
	for question, out := make([]byte, 1), json.NewEncoder(connection); ; {
		if _, err := connection.Read(question); err != nil || out.Encode(s.figures(t)) != nil {
			return
		}
	}
}
