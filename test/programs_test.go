package test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A program is testdata/programs/Name.java. It must print Name.out in every mode.
type program struct {
	stem     string // the path without ".java"
	flags    string // from "// vm:"
	exitCode int    // from "// exit:"
}

func readProgram(t *testing.T, path string) program {
	source, err := os.ReadFile(path)
	must(t, err)
	p := program{stem: strings.TrimSuffix(path, ".java")}
	for line := range strings.Lines(string(source)) {
		if flags, ok := strings.CutPrefix(line, "// vm:"); ok {
			p.flags = flags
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

func TestPrograms(t *testing.T) {
	sources, err := filepath.Glob("testdata/programs/*.java")
	must(t, err)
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
				must(t, os.WriteFile(p.stem+".out", []byte(reference.stdout), 0o644))
				return
			}
			want, err := os.ReadFile(p.stem + ".out")
			must(t, err)
			for _, m := range modes {
				t.Run(m.name, func(t *testing.T) { m.check(t, args, string(want), p.exitCode) })
			}
		})
	}
}
