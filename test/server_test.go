package test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	serverJars = "/usr/share/java/tomcat10-embed-core.jar:/usr/share/java/jakarta-annotation-api.jar"
	h2Jar      = "/usr/share/java/h2.jar"
)

var compileServer sync.Once

// server is Tomcat with an application that keeps accounts in H2.
type server struct {
	*exec.Cmd
	stdin  io.Closer
	stdout *bufio.Reader
	log    bytes.Buffer
	url    string
}

// startServer has a new database each time, and the warm cache that is in home.
func startServer(t *testing.T, home string) *server {
	for _, jar := range append(filepath.SplitList(serverJars), h2Jar) {
		if _, err := os.Stat(jar); err != nil {
			t.Skip("this needs Debian's libtomcat10-embed-java, libjakarta-annotation-api-java and libh2-java: ", err)
		}
	}
	host, application := filepath.Join(workDir, "host"), filepath.Join(workDir, "application")
	compileServer.Do(func() {
		compileJava(t, host, []string{"-cp", serverJars, "testdata/soak/Host.java"})
		compileJava(t, application+"/WEB-INF/classes", []string{"-cp", serverJars + ":" + h2Jar, "testdata/soak/Bank.java"})
		must(t, os.MkdirAll(application+"/WEB-INF/lib", 0o755))
		must(t, runTool("cp", h2Jar, application+"/WEB-INF/lib"))
	})
	// Tomcat's launch script opens these, so that it can clear what an application has left behind.
	s := &server{Cmd: exec.CommandContext(t.Context(), dewar(t), "--add-opens=java.base/java.lang=ALL-UNNAMED",
		"--add-opens=java.base/java.io=ALL-UNNAMED", "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
		"--add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED", "-cp", host+":"+serverJars, "Host", application)}
	s.Dir, s.Env, s.Stderr = t.TempDir(), environment(home), &s.log
	stdin, inErr := s.StdinPipe()
	stdout, outErr := s.StdoutPipe()
	must(t, errors.Join(inErr, outErr, s.Start()))
	s.stdin, s.stdout = stdin, bufio.NewReader(stdout)
	return s
}

func (s *server) awaitPort() error {
	port, err := s.stdout.ReadString('\n')
	s.url = "http://127.0.0.1:" + strings.TrimSpace(port)
	return err
}

// stop shuts the server down in order.
func (s *server) stop(t *testing.T) {
	if err := errors.Join(s.stdin.Close(), s.Wait()); err != nil || t.Failed() {
		t.Fatalf("the server ended with %v:\n%s", err, s.log.Bytes()[max(0, s.log.Len()-4000):])
	}
}

var errWrongReply = errors.New("wrong reply")

func (s *server) get(path string) (string, error) {
	client := http.Client{Timeout: *hangLimit}
	response, err := client.Get(s.url + path)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%w to %s: %s %.2000s", errWrongReply, path, response.Status, body)
	}
	return string(body), err
}

// account knows what the server must say.
type account struct {
	id, payments int
	last         []int64
}

func (a *account) pay(s *server) error {
	amount := rand.New(rand.NewPCG(uint64(a.id), uint64(a.payments))).Int64N(1 << 40)
	a.payments++
	a.last = append(a.last[max(0, len(a.last)-19):], amount)
	var sum int64
	var memos []string
	for _, paid := range a.last {
		sum, memos = sum+paid, append(memos, fmt.Sprintf("PAID %X", paid))
	}
	got, err := s.get(fmt.Sprintf("/bank/?account=%d&number=%d&amount=%d", a.id, a.payments, amount))
	if want := fmt.Sprint(len(a.last), " ", sum, " ", slices.Max(memos)); err == nil && got != want {
		return fmt.Errorf("%w: got %q, want %q", errWrongReply, got, want)
	}
	return err
}
