// Package jdk finds an installed JDK and reads the class library in its run-time image.
package jdk

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// SupportedFeature is the Java release whose class library dewar runs.
const SupportedFeature = 25

// JDK is an installed JDK or JRE.
type JDK struct {
	Home    string // absolute, with symbolic links resolved: java.home
	Feature int    // 25
	Version string // "25.0.3"
	// RuntimeVersion names the build ("25.0.3+9-LTS"). Images made by jlink do not record it, and repeat Version.
	RuntimeVersion string
}

// LibraryDir holds the native libraries: sun.boot.library.path.
func (j *JDK) LibraryDir() string { return filepath.Join(j.Home, "lib") }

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
	release, err := os.ReadFile(filepath.Join(home, "release"))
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
	for line := range strings.Lines(strings.TrimPrefix(string(release), "\ufeff")) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), "="); key {
		case "JAVA_VERSION":
			j.Version = strings.Trim(value, `"`)
		case "JAVA_RUNTIME_VERSION":
			j.RuntimeVersion = strings.Trim(value, `"`)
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

// Find returns the first supported JDK in JAVA_HOME, on PATH or in the usual folders.
func Find() (*JDK, error) { return firstSupported(candidates(os.Getenv, usualFolders)) }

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

// candidates yields folders lazily, since the first is usually right and start-up pays for each look.
func candidates(getenv func(string) string, globs []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if home := getenv("JAVA_HOME"); home != "" && !yield(home) {
			return
		}
		for _, dir := range filepath.SplitList(getenv("PATH")) {
			if !filepath.IsAbs(dir) {
				continue // never load libraries from wherever the user happens to stand
			}
			java := filepath.Join(dir, "java")
			if _, err := os.Lstat(java); err != nil {
				continue
			}
			if java, err := filepath.EvalSymlinks(java); err == nil && !yield(filepath.Dir(filepath.Dir(java))) {
				return
			}
		}
		for _, glob := range globs {
			homes, _ := filepath.Glob(os.Expand(glob, getenv)) // a malformed glob matches nothing
			for _, home := range slices.Backward(homes) {
				if !yield(home) {
					return
				}
			}
		}
	}
}

func firstSupported(homes iter.Seq[string]) (*JDK, error) {
	missing := &NotFoundError{}
	for home := range homes {
		j := At(home)
		if j == nil {
			continue
		}
		if _, err := os.Stat(j.ImagePath()); err == nil && j.Feature == SupportedFeature {
			return j, nil
		}
		if !slices.Contains(missing.PassedOver, *j) {
			missing.PassedOver = append(missing.PassedOver, *j)
		}
	}
	return nil, missing
}

// NotFoundError says that no supported JDK is installed, and how to get one.
type NotFoundError struct{ PassedOver []JDK }

func (e *NotFoundError) Error() string {
	feature := strconv.Itoa(SupportedFeature)
	message := "dewar runs the class library of JDK " + feature + ", and found none in JAVA_HOME, on PATH or in the usual folders.\n"
	for _, j := range e.PassedOver {
		reason := "version " + j.Version
		if j.Feature == SupportedFeature {
			reason = "lib/modules is missing"
		}
		message += "  Passed over " + j.Home + " (" + reason + ").\n"
	}
	return message + "Install JDK " + feature + " with your package manager (openjdk-" + feature + "-jdk) or from https://adoptium.net,\n" +
		"or set JAVA_HOME to the one you have."
}
