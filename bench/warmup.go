package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	interval = 100 * time.Millisecond
	clients  = 4 // each has one request under way
	patience = 30 * time.Second

	loadText   = "Cold code is slow and warm code is fast, so a server that starts warm is fast from the start and stays fast"
	wantedRows = "<table><tr><td>fast<td>3\n<tr><td>is<td>3\n<tr><td>and<td>2\n"
)

var tomcatJars = []string{"/usr/share/java/tomcat10-embed-core.jar", "/usr/share/java/jakarta-annotation-api.jar"}

// A curve is a server's requests a second in each interval since its process started.
type curve struct {
	name  string
	rates []float64
}

// final is the mean of the last quarter.
func (c curve) final() float64 {
	late, sum := c.rates[len(c.rates)*3/4:], 0.0
	for _, rate := range late {
		sum += rate
	}
	return sum / float64(len(late))
}

// warmAfter is the end of the first interval that has 90% of the final throughput.
func (c curve) warmAfter() time.Duration {
	enough := 0.9 * c.final()
	return time.Duration(1+slices.IndexFunc(c.rates, func(rate float64) bool { return rate >= enough })) * interval
}

// warmUp starts an embedded Tomcat under load: on dewar with an empty cache, on dewar again, and on HotSpot.
func (c *comparison) warmUp() error {
	for _, jar := range tomcatJars {
		if _, err := os.Stat(jar); err != nil {
			fmt.Printf("Skipping Tomcat: %s is missing. Debian has it in libtomcat10-embed-java or libjakarta-annotation-api-java.\n", jar)
			return nil
		}
	}
	jars := strings.Join(tomcatJars, ":")
	if err := errors.Join(c.javac("-cp", jars, "-d", "server", "tomcat/Server.java"), c.emptyCache()); err != nil {
		return err
	}
	curves := []curve{{name: "dewar, first run"}, {name: "dewar, restarted"}, {name: "HotSpot"}}
	for i, vm := range [...][]string{c.vms[0], c.vms[0], c.vms[1]} {
		var err error
		if curves[i].rates, err = c.serve(slices.Concat(vm, []string{"-cp", "server:" + jars, "Server"})); err != nil {
			return fmt.Errorf("%s: %w", curves[i].name, err)
		}
	}
	printCurves(curves)
	if err := os.MkdirAll(filepath.Dir(*chartFile), 0o777); err != nil {
		return err
	}
	fmt.Println("The curves are in", *chartFile)
	return os.WriteFile(*chartFile, chart(curves), 0o666)
}

func printCurves(curves []curve) {
	row := func(title string, cell func(curve) string) {
		fmt.Printf("%-20s", title)
		for _, c := range curves {
			fmt.Printf(" %17s", cell(c))
		}
		fmt.Println()
	}
	row("Tomcat, requests/s", func(c curve) string { return c.name })
	for i := range curves[0].rates {
		row(fmt.Sprintf("up to %.2f s", (time.Duration(i+1)*interval).Seconds()), func(c curve) string { return fmt.Sprintf("%.0f", c.rates[i]) })
	}
	row("final", func(c curve) string { return fmt.Sprintf("%.0f", c.final()) })
	row("90% of final after", func(c curve) string { return c.warmAfter().String() })
}

// serve runs a server, and loads it from the moment that it prints its port.
func (c *comparison) serve(command []string) ([]float64, error) {
	var log bytes.Buffer
	cmd := c.command(command...)
	cmd.Stderr = &log
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer time.AfterFunc(*loadTime+patience, func() { _ = cmd.Process.Kill() }).Stop()
	var port int
	var rates []float64
	_, err := fmt.Fscanln(stdout, &port)
	if err == nil {
		rates, err = load(net.JoinHostPort("127.0.0.1", strconv.Itoa(port)), start, int(*loadTime/interval))
	}
	if err = errors.Join(err, stdin.Close(), cmd.Wait()); err != nil {
		return nil, fmt.Errorf("%w\n%.2000s", err, &log)
	}
	return rates, nil
}

func load(address string, start time.Time, intervals int) ([]float64, error) {
	counts, failures := make([]atomic.Int64, intervals), make([]error, clients)
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() { failures[client] = keepAsking(address, start, counts) })
	}
	running.Wait()
	rates := make([]float64, intervals)
	for i := range rates {
		rates[i] = float64(counts[i].Load()) / interval.Seconds()
	}
	if (curve{rates: rates}).final() == 0 {
		failures = append(failures, errors.New("the server had not begun to answer; try a longer -load"))
	}
	return rates, errors.Join(failures...)
}

// keepAsking uses a bare connection: http.Client would take much of the processors that the server needs.
func keepAsking(address string, start time.Time, counts []atomic.Int64) error {
	conn, err := net.DialTimeout("tcp", address, patience)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	request := []byte("GET /?text=" + url.QueryEscape(loadText) + " HTTP/1.1\r\nHost: " + address + "\r\n\r\n")
	for replies := bufio.NewReader(conn); ; {
		if _, err := conn.Write(request); err != nil {
			return err
		}
		response, err := http.ReadResponse(replies, nil)
		if err != nil {
			return err
		}
		if body, err := io.ReadAll(response.Body); err != nil || !bytes.HasPrefix(body, []byte(wantedRows)) {
			return errors.Join(fmt.Errorf("the answer was %s: %.500s", response.Status, body), err)
		}
		now := int(time.Since(start) / interval)
		if now >= len(counts) {
			return nil
		}
		counts[now].Add(1)
	}
}
