package classpath

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

const (
	metaFolder     = "META-INF/"
	versionsFolder = metaFolder + "versions/"
	firstVersioned = 8
)

// readMetadata reads what META-INF says about finding classes, and returns the Class-Path attribute.
func (s *Source) readMetadata(release int) (classPath string, err error) {
	var manifest entry
	var versions []int
	for e := range s.jar.entries() {
		name := e.name()
		if len(name) <= len(metaFolder) || name[len(metaFolder)-1] != '/' || !bytes.EqualFold(name[:len(metaFolder)], []byte(metaFolder)) {
			continue
		}
		switch rest := strings.ToUpper(string(name[len(metaFolder):])); {
		case rest == "MANIFEST.MF":
			manifest = e
		case strings.HasSuffix(rest, ".SF"):
			s.signed = true
		case strings.HasPrefix(rest, "VERSIONS/"):
			number, _, _ := strings.Cut(rest[len("VERSIONS/"):], "/")
			if n, err := strconv.Atoi(number); err == nil && n >= firstVersioned && n <= release && !slices.Contains(versions, n) {
				versions = append(versions, n)
			}
		}
	}
	if manifest == nil {
		return "", nil
	}
	packed, err := s.jar.packed(manifest)
	if err != nil || packed.Size() > maxManifestBytes {
		return "", ErrUnsure
	}
	if s.Manifest, err = packed.Unpack(); err != nil {
		return "", err
	}
	wellFormed := readManifest(string(s.Manifest), func(inMain bool, name, value string) {
		switch {
		case strings.EqualFold(name, "Sealed"):
			s.Sealed = s.Sealed || strings.EqualFold(value, "true")
		case inMain && strings.EqualFold(name, "Class-Path"):
			classPath = value
		case inMain && strings.EqualFold(name, "Multi-Release") && strings.EqualFold(value, "true"):
			slices.Sort(versions)
			s.versions = versions
		}
	})
	if !wellFormed {
		return "", ErrUnsure
	}
	return classPath, nil
}

// readManifest visits each attribute. It accepts less than java.util.jar.Manifest, and nothing more.
func readManifest(text string, visit func(inMain bool, name, value string)) bool {
	const maxLineBytes, maxNameBytes = 500, 70
	inMain, startsSection := true, false
	var name string
	var value []byte
	flush := func() {
		if name != "" {
			visit(inMain, name, string(value))
		}
		name = ""
	}
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		line = strings.TrimSuffix(line, "\r")
		switch {
		case !ended || len(line) > maxLineBytes || strings.Contains(line, "\r"):
			return false
		case line == "":
			flush()
			inMain, startsSection = false, true
		case line[0] == ' ' && name != "":
			value = append(value, line[1:]...)
		default:
			flush()
			key, rest, found := strings.Cut(line, ": ")
			if !found || key == "" || len(key) > maxNameBytes || strings.ContainsFunc(key, notInName) || startsSection && !strings.EqualFold(key, "Name") {
				return false
			}
			name, value, startsSection = key, append(value[:0], rest...), false
		}
	}
	flush()
	return true
}

func notInName(r rune) bool {
	return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
}
