package classpath

import (
	"os"
	"path/filepath"
	"strings"
)

// ExpandWildcards replaces each "dir/*" of a class path with the jars in that directory. They come in the
// directory's own order, as with java, so that the same one of two clashing jars wins.
// A wildcard that matches nothing stays as it is.
func ExpandWildcards(path string) string {
	if !strings.Contains(path, "*") {
		return path
	}
	var expanded []string
	for _, element := range filepath.SplitList(path) {
		if jars := wildcardJars(element); len(jars) > 0 {
			expanded = append(expanded, jars...)
		} else {
			expanded = append(expanded, element)
		}
	}
	return strings.Join(expanded, string(filepath.ListSeparator))
}

func wildcardJars(element string) (jars []string) {
	dir, name := filepath.Split(element)
	if name != "*" {
		return nil
	}
	if _, err := os.Stat(element); err == nil {
		return nil // a file really named "*"
	}
	directory, err := os.Open(dir + ".")
	if err != nil {
		return nil
	}
	defer func() { _ = directory.Close() }()
	files, _ := directory.Readdirnames(0) // what cannot be listed has no jars
	for _, file := range files {
		extension := filepath.Ext(file)
		if (extension == ".jar" || extension == ".JAR") && !strings.ContainsRune(file, filepath.ListSeparator) {
			jars = append(jars, dir+file)
		}
	}
	return jars
}
