package jdk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fakeJDKs makes a folder with a JDK for each version, named after it.
func fakeJDKs(t *testing.T, versions ...string) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, version := range versions {
		release := "\ufeffJAVA_VERSION=\"" + version + "\"\r\nOS_NAME=\"Linux\"\r\n"
		for name, content := range map[string]string{"release": release, "lib/modules": "", "bin/java": ""} {
			path := filepath.Join(root, version, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
				t.Fatal(err)
			}
		}
	}
	return root
}

func find(root, javaHome, path, glob string) (*JDK, error) {
	env := map[string]string{"JAVA_HOME": javaHome, "PATH": path}
	return firstSupported(candidates(func(name string) string { return strings.ReplaceAll(env[name], "~", root) }, []string{filepath.Join(root, glob)}))
}

func TestSearchOrder(t *testing.T) {
	root := fakeJDKs(t, "17.0.2", "25", "25-ea", "25.0.1", "25.0.3", "26")
	if err := os.Symlink(filepath.Join(root, "25-ea/bin/java"), filepath.Join(root, "java")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	for _, test := range []struct{ javaHome, path, want string }{
		{"~/25", "~/25.0.1/bin", "25"},
		{"~/17.0.2", "~/26/bin:~/absent:~/25.0.1/bin", "25.0.1"},
		{"~/absent", "~", "25-ea"},
		{"", "25/bin", "25.0.3"},
	} {
		j, err := find(root, test.javaHome, test.path, "*")
		if err != nil || *j != (JDK{filepath.Join(root, test.want), 25, test.want, test.want}) {
			t.Errorf("%v: got %v, %v", test, j, err)
		}
	}
}

func TestNoSupportedJDK(t *testing.T) {
	root := fakeJDKs(t, "1.8.0_402", "17.0.2")
	_, err := find(root, "~/17.0.2", "~/17.0.2/bin", "*")
	if err == nil {
		t.Fatal("an old JDK was accepted")
	}
	for _, part := range []string{"(version 17.0.2)", "(version 1.8.0_402)", "Install JDK 25"} {
		if strings.Count(err.Error(), part) != 1 {
			t.Errorf("want %q once in:\n%v", part, err)
		}
	}
}
