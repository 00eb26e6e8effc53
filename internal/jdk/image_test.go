package jdk

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing"
)

func installedImage(t testing.TB) *Image {
	t.Helper()
	j, err := FindRelease(Newest)
	if err != nil {
		t.Fatal(err)
	}
	image, err := j.OpenImage()
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func TestEveryClassIsFoundInItsModule(t *testing.T) {
	image, count := installedImage(t), 0
	for module, name := range image.Classes() {
		count++
		data, err := image.Class(module, name)
		if err != nil || !bytes.HasPrefix(data, []byte("\xca\xfe\xba\xbe")) {
			t.Fatalf("%s/%s is not a class file: %v", module, name, err)
		}
		if got := image.PackageModule(path.Dir(name)); got != module && name != "module-info" {
			t.Fatalf("%s is in %s, not %q", name, module, got)
		}
	}
	if count < 5000 {
		t.Errorf("only %d classes", count)
	}
}

func TestAbsentNames(t *testing.T) {
	image := installedImage(t)
	for _, name := range []string{"", "java/lang/Absent", "java/sql/Date", "java.lang.Object", strings.Repeat("long/", 200)} {
		if _, err := image.Class("java.base", name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: %v", name, err)
		}
	}
	for _, pkg := range []string{"", "java", "no/such"} {
		if module := image.PackageModule(pkg); module != "" {
			t.Errorf("package %q is in %q", pkg, module)
		}
	}
}

func TestLookupDoesNotAllocate(t *testing.T) {
	image := installedImage(t)
	if n := testing.AllocsPerRun(10, func() { _, _ = image.Resource("java.base", "java/lang/Object.class") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTruncatedImage(t *testing.T) {
	whole := installedImage(t)
	for _, size := range []int{0, 10, imageHeaderBytes, 5000} {
		if _, err := readImage("modules", whole.file[:size]); err == nil {
			t.Errorf("%d bytes were accepted", size)
		}
	}
	indexOnly, err := readImage("modules", whole.file[:len(whole.file)-len(whole.contents)])
	if err != nil {
		t.Fatal(err)
	}
	if _, err := indexOnly.Class("java.base", "java/lang/Object"); err == nil || err.Error() != "modules is damaged" {
		t.Errorf("got %v", err)
	}
}

func compressed(content []byte) []byte {
	stored := bytes.NewBuffer(make([]byte, compressedHeaderBytes))
	deflater, _ := zlib.NewWriterLevel(stored, zlib.BestSpeed)
	_, _ = deflater.Write(content)
	_ = deflater.Close()
	binary.NativeEndian.PutUint32(stored.Bytes(), compressedMagic)
	return stored.Bytes()
}

func TestCompressedResource(t *testing.T) {
	image := &Image{path: "modules", strings: []byte("zip\x00compact-cp\x00")}
	stored := compressed([]byte("content"))
	if got, err := image.decompress(compressed(stored)); string(got) != "content" {
		t.Errorf("got %q, %v", got, err)
	}
	binary.NativeEndian.PutUint32(stored[20:], 4)
	for complaint, content := range map[string][]byte{"compact-cp": stored, "limit of 64 MiB": compressed(make([]byte, maxInflatedBytes+1))} {
		if _, err := image.decompress(content); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %s", err, complaint)
		}
	}
}
