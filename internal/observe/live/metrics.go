package live

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/textproto"
	"strings"
	"time"
)

// parseAddress reads "port" or "address:port". Only an address that is written out can be other than loopback.
func parseAddress(text string) (netip.AddrPort, error) {
	host, port := "", text
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		host, port = text[:colon], text[colon+1:]
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	address, err := netip.ParseAddrPort(host + ":" + port)
	if err != nil || address.Addr().Zone() != "" {
		return address, errors.New("it must be a port, or an IP address and a port, such as 9404 or 0.0.0.0:9404")
	}
	return address, nil
}

// openMetrics returns the function that serves the endpoint, or nil if there is to be none.
func (s *source) openMetrics(text string) (func(), error) {
	if text == "" {
		return nil, nil
	}
	var l *net.TCPListener
	address, err := parseAddress(text)
	if err == nil {
		l, err = listenTCP(address)
	}
	if err != nil {
		return nil, fmt.Errorf("could not serve metrics at %q: %w", text, err)
	}
	s.metricsURL = "http://" + l.Addr().String() + "/metrics"
	t, err := startTally()
	return func() {
		serve(l.AcceptTCP, func(connection *net.TCPConn) {
			const patience = 5 * time.Second
			_ = connection.SetDeadline(time.Now().Add(patience)) // a socket always can have one
			answerHTTP(connection, func() string { return exposition(s.figures(t)) })
		})
	}, err
}

// listenTCP names the family, since Go would otherwise take 0.0.0.0 to mean IPv6 too.
func listenTCP(address netip.AddrPort) (*net.TCPListener, error) {
	network := "tcp"
	if address.Addr().Is4() {
		network = "tcp4"
	}
	return net.ListenTCP(network, net.TCPAddrFromAddrPort(address))
}

// answerHTTP answers one request, which has no body. Package net/http would do that, but it brings TLS, whose
// initialisation would add to the start of every program.
func answerHTTP(connection io.ReadWriter, metrics func() string) {
	const mostRequestBytes = 16 << 10
	reader := textproto.NewReader(bufio.NewReader(io.LimitReader(connection, mostRequestBytes)))
	line, err := reader.ReadLine()
	if err == nil {
		_, err = reader.ReadMIMEHeader()
	}
	request := append(strings.Fields(line), "", "")
	method, status, body := request[0], "200 OK", ""
	switch path, _, _ := strings.Cut(request[1], "?"); {
	case err != nil:
		status = "400 Bad Request"
	case method != "GET" && method != "HEAD":
		status = "405 Method Not Allowed"
	case path != "/metrics":
		status, body = "404 Not Found", "The metrics are at /metrics.\n"
	default:
		body = metrics()
	}
	reply := fmt.Sprintf("HTTP/1.1 %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: %d\r\n"+
		"Allow: GET, HEAD\r\nConnection: close\r\n\r\n", status, len(body))
	if method != "HEAD" {
		reply += body
	}
	_, _ = io.WriteString(connection, reply) // the client may have gone
}
