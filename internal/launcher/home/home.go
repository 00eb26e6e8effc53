// Package home makes a folder that works as JAVA_HOME, and knows when the executable runs from one.
//
// All of a home is symbolic links into a real JDK, except that its commands are one copy of dewar under many names.
// They are not symbolic links, since scripts follow those to find the home.
package home

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dewar/internal/jdk"
)

// homeMarker is a home's link to the real JDK.
const homeMarker = "dewar-jdk"

const usage = `Usage: dewar home [<folder>]

Makes or refreshes a folder that works as JAVA_HOME, and prints its path. Its java, javac
and other tools run on dewar. To run a class named home, put an option before it.
`

// Run is "dewar home".
func Run(args []string, out io.Writer) error {
	switch {
	case len(args) == 1 && (args[0] == "--help" || args[0] == "-h"):
		_, err := io.WriteString(out, usage)
		return err
	case len(args) > 1 || len(args) == 1 && (args[0] == "" || args[0][0] == '-'):
		return errors.New("dewar home takes at most a folder\n" + strings.TrimSpace(usage))
	}
	library, err := jdk.Find()
	if err != nil {
		return err
	}
	library = realJDK(library)
	home, err := homeFolder(args, library)
	if err == nil {
		err = makeHome(home, library)
	}
	if err != nil {
		return fmt.Errorf("could not make the home: %w", err)
	}
	_, _ = fmt.Fprintln(out, home)
	return nil
}

// realJDK is the JDK that a home was made from, or j if that is no home.
func realJDK(j *jdk.JDK) *jdk.JDK { return cmp.Or(jdk.At(filepath.Join(j.Home, homeMarker)), j) }

func homeFolder(args []string, library *jdk.JDK) (string, error) {
	if len(args) > 0 {
		return filepath.Abs(args[0])
	}
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		data = filepath.Join(user, ".local", "share")
	}
	return filepath.Join(data, "dewar", "jdk-"+strconv.Itoa(library.Feature)), nil
}

func openHome(home string) (*jdk.JDK, error) {
	if j := jdk.At(home); j != nil && j.Release() != nil {
		return j, nil
	}
	return nil, errors.New("the JDK that " + home + " was made from has gone; run \"dewar home " + home + "\" again")
}

// makeHome replaces entries one at a time, so that programs may start from the home meanwhile.
func makeHome(home string, library *jdk.JDK) error {
	marker := filepath.Join(home, homeMarker)
	if present, _ := os.ReadDir(home); len(present) > 0 {
		if _, err := os.Lstat(marker); err != nil {
			return errors.New(home + " holds other files")
		}
	}
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	if err := replace(marker, os.Symlink, library.Home); err != nil {
		return err
	}
	if err := linkEntries(library.Home, home, "bin", "lib"); err != nil {
		return err
	}
	// Without lib/server, a program that embeds a JVM fails, where it would have run on HotSpot unnoticed.
	if err := linkEntries(library.LibraryDir(), filepath.Join(home, "lib"), "server", "client"); err != nil {
		return err
	}
	return installCommands(filepath.Join(home, "bin"), library)
}

func linkEntries(from, to string, except ...string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.MkdirAll(to, 0o755)
	}
	for _, entry := range entries {
		if name := entry.Name(); err == nil && !slices.Contains(except, name) {
			err = replace(filepath.Join(to, name), os.Symlink, filepath.Join(from, name))
		}
	}
	return err
}

func installCommands(bin string, library *jdk.JDK) error {
	executable, err := os.Executable()
	java := filepath.Join(bin, "java")
	if err == nil {
		err = os.MkdirAll(bin, 0o755)
	}
	if err == nil {
		err = replace(java, copyExecutable, executable)
	}
	for _, t := range tools {
		if _, absent := os.Stat(library.Tool(t.Name)); err == nil && absent == nil {
			err = replace(filepath.Join(bin, t.Name), os.Link, java)
		}
	}
	return err
}

func copyExecutable(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o755)
}

// replace makes a file from a source under another name, and then moves it to path.
func replace(path string, create func(source, path string) error, source string) error {
	draft := path + "." + strconv.Itoa(os.Getpid())
	defer func() { _ = os.Remove(draft) }() // it is gone if all went well
	if err := create(source, draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
