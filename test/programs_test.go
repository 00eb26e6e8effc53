package test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dewar/internal/jdk"
)

// A program is testdata/programs/Name.java. It must print Name.out in every mode.
type program struct {
	stem     string   // the path without ".java"
	flags    string   // from "// vm:"
	exitCode int      // from "// exit:"
	releases []string // from "// releases:", or else only the newest
}

func readProgram(t *testing.T, path string) program {
	source, err := os.ReadFile(path)
	must(t, err)
	p := program{stem: strings.TrimSuffix(path, ".java"), releases: []string{strconv.Itoa(jdk.Newest)}}
	for line := range strings.Lines(string(source)) {
		if flags, ok := strings.CutPrefix(line, "// vm:"); ok {
			p.flags = flags
		} else if releases, ok := strings.CutPrefix(line, "// releases:"); ok {
			p.releases = strings.Fields(releases)
		} else if code, ok := strings.CutPrefix(line, "// exit:"); ok {
			p.exitCode, err = strconv.Atoi(strings.TrimSpace(code))
			must(t, err)
		}
	}
	return p
}

// buildLibrary makes libName.so from Name.c, if there is one.
func (p program) buildLibrary(t *testing.T, dir string) {
	if _, err := os.Stat(p.stem + ".c"); err != nil {
		return
	}
	include := filepath.Join(installed.Home, "include")
	library := filepath.Join(dir, "lib"+filepath.Base(p.stem)+".so")
	must(t, runTool("cc", "-shared", "-fPIC", "-pthread", "-O1", "-I", include, "-I", filepath.Join(include, "linux"), "-o", library, p.stem+".c"))
}

// releaseOutput holds what the program prints on the release under test, if that differs from Name.out.
func (p program) releaseOutput() string {
	return p.stem + "." + strconv.Itoa(installed.Feature) + ".out"
}

func (p program) outputPath() string {
	if _, err := os.Stat(p.releaseOutput()); err == nil {
		return p.releaseOutput()
	}
	return p.stem + ".out"
}

// record writes Name.out on the last of the program's releases, and on the others only what differs from it.
func (p program) record(t *testing.T, stdout string) {
	path := p.stem + ".out"
	if p.releases[len(p.releases)-1] != strconv.Itoa(installed.Feature) {
		common, err := os.ReadFile(path)
		must(t, err)
		if path = p.releaseOutput(); string(common) == stdout {
			must(t, os.RemoveAll(path))
			return
		}
	}
	must(t, os.WriteFile(path, []byte(stdout), 0o644))
}

func TestPrograms(t *testing.T) {
	sources, err := filepath.Glob("testdata/programs/*.java")
	must(t, err)
	sources = slices.DeleteFunc(sources, func(source string) bool {
		return !slices.Contains(readProgram(t, source).releases, strconv.Itoa(installed.Feature))
	})
	classes := filepath.Join(workDir, "programs")
	compileJava(t, classes, sources)
	for _, source := range sources {
		p := readProgram(t, source)
		name := filepath.Base(p.stem)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p.buildLibrary(t, classes)
			args := append(strings.Fields(p.flags), "-Djava.library.path="+classes, "-cp", classes, name)
			if *update {
				reference := run(t, installed.Tool("java"), "-Xint", args...)
				reference.expect(t, reference.stdout, p.exitCode)
				p.record(t, reference.stdout)
				return
			}
			want, err := os.ReadFile(p.outputPath())
			must(t, err)
			for _, m := range modes {
				if *quick && m.name != warmMode && m.name != "stress-gc" {
					continue
				}
				t.Run(m.name, func(t *testing.T) { m.check(t, args, string(want), p.exitCode) })
			}
		})
	}
}
