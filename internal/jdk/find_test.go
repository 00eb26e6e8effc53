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
		release := "\ufeffJAVA_VERSION = \"" + version + "\"\rOS_NAME=\"Linux\"\r\n"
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

func searchIn(root, javaHome, path string) search {
	env := map[string]string{"JAVA_HOME": javaHome, "PATH": path}
	return search{func(name string) string { return strings.ReplaceAll(env[name], "~", root) }, []string{filepath.Join(root, "*")}}
}

func TestSearchOrder(t *testing.T) {
	root := fakeJDKs(t, "11.0.2", "17.0.2", "21.0.1", "25", "25-ea", "25.0.1", "25.0.3", "26")
	if err := os.Symlink(filepath.Join(root, "25-ea/bin/java"), filepath.Join(root, "java")); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(root, "21.0.1"), filepath.Join(root, "last")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	for _, test := range []struct{ javaHome, path, want string }{
		{"~/25", "~/25.0.1/bin", "25"},
		{"~/17.0.2", "~/25.0.1/bin", "17.0.2"},
		{"", "~/26/bin:~/absent:~/11.0.2/bin:~/17.0.2/bin:~/25/bin", "17.0.2"},
		{"~/absent", "~", "25-ea"},
		{"", "25/bin", "25.0.3"},
	} {
		j, err := searchIn(root, test.javaHome, test.path).find()
		if err != nil || j.Home != filepath.Join(root, test.want) || j.Version != test.want || j.RuntimeVersion != test.want {
			t.Errorf("%v: got %v, %v", test, j, err)
		}
	}
	if j, err := searchIn(root, "~/25", "~/17.0.2/bin").findRelease(21); err != nil || j.Version != "21.0.1" {
		t.Errorf("looking for 21 gave %v, %v", j, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		installed []string
		javaHome  string
		parts     []string
	}{
		{[]string{"1.8.0_402", "11.0.2"}, "", []string{"JDK 25, 21 or 17", "(version 11.0.2)", "(version 1.8.0_402)", "Install JDK 25"}},
		{[]string{"11.0.2", "25"}, "~/11.0.2", []string{"JDK 25, 21 or 17", "is version 11.0.2"}},
		{[]string{"unknown", "25"}, "~/unknown", []string{"has no JAVA_VERSION"}},
	} {
		_, err := searchIn(fakeJDKs(t, test.installed...), test.javaHome, "~/11.0.2/bin").find()
		if err == nil {
			t.Fatalf("%v: an old JDK was accepted", test)
		}
		for _, part := range test.parts {
			if strings.Count(err.Error(), part) != 1 {
				t.Errorf("want %q once in:\n%v", part, err)
			}
		}
	}
}
