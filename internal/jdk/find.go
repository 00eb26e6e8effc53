// Package jdk finds an installed JDK and reads the class library in its run-time image.
package jdk

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dewar/internal/textfile"
)

// JDK is an installed JDK or JRE.
type JDK struct {
	Home    string // absolute, with symbolic links resolved: java.home
	Feature int    // 25
	Version string // "25.0.3"
	// RuntimeVersion names the build ("25.0.3+9-LTS"). Images made by jlink do not record it, and repeat Version.
	RuntimeVersion string
	// Implementor is who built it.
	Implementor string
}

// Release is nil if dewar does not run this JDK.
func (j *JDK) Release() *Release { return releaseNumbered(j.Feature) }

// LibraryDir holds the native libraries: sun.boot.library.path.
func (j *JDK) LibraryDir() string { return filepath.Join(j.Home, "lib") }

// SystemLibraryPath is the end of java.library.path. Debian's and Ubuntu's Java packages count on their JDKs' own.
func (j *JDK) SystemLibraryPath() string {
	switch j.Implementor {
	case "Debian", "Ubuntu", "Private Build":
		return "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/lib:/usr/lib"
	}
	return "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
}

// ImagePath is the file that OpenImage reads.
func (j *JDK) ImagePath() string { return filepath.Join(j.Home, "lib", "modules") }

// Build tells JDKs apart well enough to choose a warm cache, whose records are still checked by content.
func (j *JDK) Build() string {
	var size int64
	if info, err := os.Stat(j.ImagePath()); err == nil {
		size = info.Size()
	}
	return j.RuntimeVersion + " (" + strconv.FormatInt(size, 10) + " bytes of modules)"
}

// Tool is the path of one of the JDK's commands, such as "javac".
func (j *JDK) Tool(name string) string { return filepath.Join(j.Home, "bin", name) }

// At describes the JDK in a folder, whatever its release. It returns nil if there is none.
func At(home string) *JDK {
	release, err := textfile.Read(filepath.Join(home, "release"))
	if err != nil {
		return nil
	}
	if home, err = filepath.Abs(home); err != nil {
		return nil
	}
	if home, err = filepath.EvalSymlinks(home); err != nil {
		return nil
	}
	j := &JDK{Home: home}
	for line := range strings.Lines(release) {
		key, value, _ := strings.Cut(line, "=")
		switch value = strings.Trim(strings.TrimSpace(value), `"'`); strings.TrimSpace(key) {
		case "JAVA_VERSION":
			j.Version = value
		case "IMPLEMENTOR":
			j.Implementor = value
		case "JAVA_RUNTIME_VERSION":
			j.RuntimeVersion = value
		}
	}
	if j.RuntimeVersion == "" {
		j.RuntimeVersion = j.Version
	}
	number := strings.TrimPrefix(j.Version, "1.")
	number = strings.TrimSuffix(number, strings.TrimLeft(number, "0123456789"))
	if j.Feature, err = strconv.Atoi(number); err != nil {
		return nil
	}
	return j
}

// Find returns the JDK in JAVA_HOME. Without one, it returns the first supported JDK on PATH, or else the newest in the usual folders.
func Find() (*JDK, error) { return search{os.Getenv, usualFolders}.find() }

// FindRelease looks in the same places for a JDK of one release.
func FindRelease(feature int) (*JDK, error) {
	return search{os.Getenv, usualFolders}.findRelease(feature)
}

// usualFolders are globs, which may use environment variables.
var usualFolders = []string{
	"$CONDA_PREFIX/lib/jvm",
	"/usr/lib/jvm/*",
	"/usr/lib64/jvm/*",
	"/usr/java/*",
	"/opt/java/*",
	"/opt/*jdk*",
	"$HOME/.jdks/*",
	"$HOME/.jdks/*/lib/jvm", // a conda environment, as scripts/jdk makes
	"$HOME/.sdkman/candidates/java/*",
	"$HOME/.local/share/mise/installs/java/*",
	"$HOME/.asdf/installs/java/*",
}

// search is where to look. It looks lazily, since the first place is usually right and start-up pays for each.
type search struct {
	getenv func(string) string
	globs  []string
}

func (s search) find() (*JDK, error) {
	missing := &NotFoundError{wanted: supportedText(), advised: Newest}
	if j := s.named(); j != nil {
		if j.Release() == nil {
			return nil, errors.New("dewar runs the class library of JDK " + missing.wanted + ", and JAVA_HOME (" + j.Home + ") is version " +
				j.Version + ".\nSet JAVA_HOME to a supported JDK, or unset it to let dewar look for one.")
		}
		if missing.accepts(j, j.Feature) {
			return j, nil
		}
	} else if damaged := (JDK{Home: s.getenv("JAVA_HOME")}); damaged.Home != "" && damaged.hasImage() {
		return nil, errors.New("dewar cannot tell the version of JAVA_HOME (" + damaged.Home + "): its file \"release\" is missing or has no JAVA_VERSION.")
	}
	for j := range s.onPath {
		if missing.accepts(j, j.Feature) {
			return j, nil
		}
	}
	for _, r := range releases {
		for j := range s.inFolders {
			if missing.accepts(j, r.Feature) {
				return j, nil
			}
		}
	}
	return nil, missing
}

func (s search) findRelease(feature int) (*JDK, error) {
	missing := &NotFoundError{wanted: strconv.Itoa(feature), advised: feature}
	if j := s.named(); j != nil && missing.accepts(j, feature) {
		return j, nil
	}
	for _, place := range [...]iter.Seq[*JDK]{s.onPath, s.inFolders} {
		for j := range place {
			if missing.accepts(j, feature) {
				return j, nil
			}
		}
	}
	return nil, missing
}

func (s search) named() *JDK {
	if home := s.getenv("JAVA_HOME"); home != "" {
		return At(home)
	}
	return nil
}

func (s search) onPath(yield func(*JDK) bool) {
	for _, dir := range filepath.SplitList(s.getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue // never load libraries from wherever the user happens to stand
		}
		java := filepath.Join(dir, "java")
		if _, err := os.Lstat(java); err != nil {
			continue
		}
		if java, err := filepath.EvalSymlinks(java); err == nil {
			if j := At(filepath.Dir(filepath.Dir(java))); j != nil && !yield(j) {
				return
			}
		}
	}
}

func (s search) inFolders(yield func(*JDK) bool) {
	for _, glob := range s.globs {
		homes, _ := filepath.Glob(os.Expand(glob, s.getenv)) // a malformed glob matches nothing
		for _, home := range slices.Backward(homes) {
			if j := At(home); j != nil && !yield(j) {
				return
			}
		}
	}
}

// NotFoundError says that no fitting JDK is installed, and how to get one.
type NotFoundError struct {
	wanted     string
	advised    int
	passedOver []JDK
}

// accepts reports whether j is a usable JDK of a release, and otherwise notes it.
func (e *NotFoundError) accepts(j *JDK, feature int) bool {
	if j.Feature == feature && j.Release() != nil && j.hasImage() {
		return true
	}
	if !slices.Contains(e.passedOver, *j) {
		e.passedOver = append(e.passedOver, *j)
	}
	return false
}

func (j *JDK) hasImage() bool {
	_, err := os.Stat(j.ImagePath())
	return err == nil
}

func (e *NotFoundError) Error() string {
	message := "dewar needs the class library of JDK " + e.wanted + ", and found none in JAVA_HOME, on PATH or in the usual folders.\n"
	for _, j := range e.passedOver {
		reason := "version " + j.Version
		if j.Release() != nil && !j.hasImage() {
			reason = "lib/modules is missing"
		}
		message += "  Passed over " + j.Home + " (" + reason + ").\n"
	}
	feature := strconv.Itoa(e.advised)
	return message + "Install JDK " + feature + " with your package manager (openjdk-" + feature + "-jdk) or from https://adoptium.net,\n" +
		"or set JAVA_HOME to the one you have."
}
