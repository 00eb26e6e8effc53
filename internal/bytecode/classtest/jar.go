package classtest

import (
	"archive/zip"
	"bytes"
)

// Jar returns an archive of the classes.
func Jar(classes []*Builder) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, b := range classes {
		must(must(archive.Create(b.Name + ".class")).Write(b.Bytes()))
	}
	return must(&content, archive.Close()).Bytes()
}
