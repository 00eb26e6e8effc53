package test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Names that a class file may have, and that would be markup or commands if they were not kept as text.
const (
	oddClass  = "<img src=x onerror=alert(1)><!--<script>"
	oddMethod = "'\"&amp\x1b]0\a\n{{data}}"
	// oddName is how they are shown.
	oddName = `<img src=x onerror=alert(1)><!--<script>________::'"&amp\u001b]0\u0007\u000a{{data}}_____`
)

var compileObserved sync.Once

// observedClasses returns the class path of testdata/observed and of the documents' example.
func observedClasses(t *testing.T) string {
	t.Helper()
	classes := filepath.Join(workDir, "observed")
	compileObserved.Do(func() {
		compileJava(t, classes, []string{"testdata/observed/Work.java", "../docs/examples/Checkout.java"})
		class, method := strings.Repeat("N", 48), strings.Repeat("M", 24)
		padded := func(name, like string) string { return name + strings.Repeat("_", len(like)-len(name)) }
		rename := strings.NewReplacer(class, padded(oddClass, class), method, padded(oddMethod, method))
		for _, file := range []string{"Work.class", class + ".class"} {
			content, err := os.ReadFile(filepath.Join(classes, file))
			must(t, err)
			must(t, os.WriteFile(filepath.Join(classes, rename.Replace(file)), []byte(rename.Replace(string(content))), 0o644))
		}
	})
	return classes
}

// background is a VM that runs beside a test, and is killed when that ends.
type background struct {
	*exec.Cmd
	pid    string
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func start(t *testing.T, args ...string) *background {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), *hangLimit)
	b := &background{Cmd: exec.CommandContext(ctx, dewar(t), args...)}
	b.Dir, b.Env, b.Stderr = t.TempDir(), environment(t.TempDir()), &b.stderr
	stdout, err := b.StdoutPipe()
	must(t, err)
	must(t, b.Start())
	t.Cleanup(func() { cancel(); _ = b.Wait() })
	b.pid, b.stdout = fmt.Sprint(b.Process.Pid), bufio.NewReader(stdout)
	return b
}

func (b *background) awaitLine(t *testing.T) {
	t.Helper()
	_, err := b.stdout.ReadString('\n')
	must(t, err)
}

func expectText(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.3000s", what, part, text)
		}
	}
	if strings.ContainsAny(text, "\x1b\a") {
		t.Errorf("%s has a control character", what)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}
