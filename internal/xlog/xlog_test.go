package xlog

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func plainSize(text string) (uint64, bool) {
	n, err := strconv.ParseUint(text, 10, 64)
	return n, err == nil
}

func TestSelections(t *testing.T) {
	for _, test := range []struct {
		options  string
		want     Topics
		unserved []string
	}{
		{"gc", GC, nil},
		{"class", 0, []string{"class"}},
		{"class*=debug,class+unload=off", ClassLoad, nil},
		{"load+class:stderr", ClassLoad, nil},
		{"gc*,gc+age=trace,safepoint", GC | Safepoint, []string{"gc+age=trace"}},
		{"gc disable all=warning:stderr:utctime,level,tags", 0, nil},
		{":stderr jni=off", GC | Classes | Safepoint | CodeCache, nil},
	} {
		var l Log
		var unserved []string
		for option := range strings.FieldsSeq(test.options) {
			more, err := l.Configure(option, plainSize)
			if unserved = append(unserved, more...); err != nil {
				t.Errorf("%s: %v", option, err)
			}
		}
		if got := Topics(l.enabled.Load()); got != test.want || !slices.Equal(unserved, test.unserved) {
			t.Errorf("%s: topics %b, unserved %q", test.options, got, unserved)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, option := range []string{"gc=loud", "gc::colour", "gc:f::filecount=-1", "gc:f::filesize=x", "gc:f::size=1", "gc:a:::b"} {
		if _, err := new(Log).Configure(option, plainSize); err == nil {
			t.Errorf("%s is accepted", option)
		}
	}
}

func TestFilesRotate(t *testing.T) {
	var l Log
	path := filepath.Join(t.TempDir(), "a:b.log")
	if _, err := l.Configure(`gc:file="`+path+`":tags,l:filecount=2,filesize=10`, plainSize); err != nil {
		t.Fatal(err)
	}
	if err := l.Open(); err != nil {
		t.Fatal(err)
	}
	for i := range 3 {
		l.Printf(GC, "line %d", i)
		l.Printf(ClassLoad, "unwanted")
	}
	for i, suffix := range []string{".0", ".1", ""} {
		if got, _ := os.ReadFile(path + suffix); string(got) != "[info][gc] line "+strconv.Itoa(i)+"\n" {
			t.Errorf("%q holds %q", suffix, got)
		}
	}
}

// /dev/stdout is such a link when the output is appended to a file.
func TestLinkedFileKeepsItsContent(t *testing.T) {
	t.Chdir(t.TempDir())
	var l Log
	_, err := l.Configure("gc:link:none", plainSize)
	if err = errors.Join(err, os.WriteFile("output", []byte("earlier\n"), 0o644), os.Symlink("output", "link"), l.Open()); err != nil {
		t.Fatal(err)
	}
	l.Printf(GC, "line")
	if got, _ := os.ReadFile("output"); string(got) != "earlier\nline\n" {
		t.Errorf("it holds %q", got)
	}
}
