package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, content string) (string, error) {
	path := filepath.Join(t.TempDir(), "options")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestEachWayToSaveGivesOneText(t *testing.T) {
	for _, content := range []string{
		"é\nb\n", "\ufeffé\r\nb\r\n", "é\rb\r",
		"\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		if got, err := read(t, content); got != "é\nb\n" {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestWhatIsNoTextIsRefused(t *testing.T) {
	if _, err := read(t, "a\x00b\x00"); err == nil || !strings.Contains(err.Error(), "options holds zero bytes") {
		t.Errorf("UTF-16 without a mark: %v", err)
	}
	if _, err := Read("/dev/zero"); err != ContentError("/dev/zero is larger than the limit of 64 MiB") {
		t.Errorf("a file that never ends: %v", err)
	}
}
