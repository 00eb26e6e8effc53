// Package audit holds what dewar assumes of the class library against each supported JDK that is installed.
package audit

import (
	"flag"
	"strconv"
	"testing"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
)

var update = flag.Bool("update", false, "rewrite the lists in testdata")

// library is the classes of one JDK.
type library struct {
	*jdk.JDK
	image *jdk.Image
}

func eachLibrary(t *testing.T, check func(*testing.T, library)) {
	for _, release := range jdk.Releases() {
		t.Run(strconv.Itoa(release.Feature), func(t *testing.T) {
			installed, err := jdk.FindRelease(release.Feature)
			if err != nil {
				t.Skip(err)
			}
			image, err := installed.OpenImage()
			must(t, err)
			check(t, library{installed, image})
		})
	}
}

// class returns nil if the library has none of that name.
func (l library) class(t *testing.T, name string) *classfile.Class {
	data, err := l.image.Class(l.image.PackageModule(classfile.PackageName(name)), name)
	if err != nil {
		return nil
	}
	class, err := classfile.Parse(data, classfile.Options{Trusted: true, EnablePreview: true, MaxMajor: uint16(l.Release().ClassVersion())})
	must(t, err)
	return class
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
