package test

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers maps each package in the table of docs/architecture.md to its row.
type layers map[string]int

func readLayers(t *testing.T) layers {
	document, err := os.ReadFile("../docs/architecture.md")
	must(t, err)
	_, section, _ := strings.Cut(string(document), "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")
	rows, quoted := layers{}, regexp.MustCompile("`([^`]+)`")
	for row, cell := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(section, -1) {
		for _, name := range quoted.FindAllStringSubmatch(cell, -1) {
			rows[strings.TrimSuffix(name[1], "/...")] = row
		}
	}
	return rows
}

// of returns the row of a package, or of the nearest folder above it. It is 0 if neither is listed.
func (l layers) of(pkg string) int {
	for pkg != "." && l[pkg] == 0 {
		pkg = path.Dir(pkg)
	}
	return l[pkg]
}

func TestImportsFollowTheLayers(t *testing.T) {
	rows := readLayers(t)
	must(t, fs.WalkDir(os.DirFS("../internal"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, err := build.ImportDir(filepath.Join("../internal", name), 0)
		if _, empty := err.(*build.NoGoError); empty || strings.Contains(name, "testdata") {
			return nil
		}
		if rows.of(name) == 0 {
			t.Errorf("%s is missing from the table of packages in docs/architecture.md", name)
			return err
		}
		if slices.Contains(pkg.Imports, "C") && !strings.HasPrefix(name+"/", "host/") {
			t.Errorf("%s uses cgo, which belongs in host", name)
		}
		for _, imported := range pkg.Imports {
			if other, ours := strings.CutPrefix(imported, "dewar/internal/"); ours && rows.of(other) > rows.of(name) {
				t.Errorf("%s imports %s, which docs/architecture.md puts in a higher layer", name, other)
			}
		}
		return err
	}))
}
