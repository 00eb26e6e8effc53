package live

import (
	"net"
	"time"
)

// serve answers each connection on a goroutine of its own, a few at a time, and then closes it. It never returns.
func serve[Connection net.Conn](accept func() (Connection, error), answer func(Connection)) {
	const mostConnections, pause = 32, 100 * time.Millisecond
	for open := make(chan struct{}, mostConnections); ; {
		connection, err := accept()
		if err != nil { // the process is out of descriptors, perhaps
			time.Sleep(pause)
			continue
		}
		open <- struct{}{}
		go func() {
			answer(connection)
			_ = connection.Close()
			<-open
		}()
	}
}
