package test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var editSteps = flag.Int("edit-steps", 20, "number of runs of random versions of a library on one cache")

// version is the library in testdata/edits after one of the edits.
type version struct {
	name, classes string
	stdout        string // of the client, without C2 and without a cache
}

func (v version) args(client string) []string {
	return []string{"-cp", client + ":" + v.classes, "Client"}
}

// TestEditedLibrary compiles a client once, and runs it on versions of its library with code that was stored for others.
func TestEditedLibrary(t *testing.T) {
	client, versions := buildVersions(t)
	for i := range versions {
		v := &versions[i]
		o := run(t, dewar(t), "-XX:TieredStopAtLevel=1 -XX:AOTMode=off", v.args(client)...)
		o.expect(t, o.stdout, 0)
		v.stdout = o.stdout
	}
	if strings.Contains(versions[0].stdout, "java.lang.") {
		t.Fatalf("a probe throws before any edit:\n%s", versions[0].stdout)
	}

	t.Run("each edit", func(t *testing.T) {
		trained := t.TempDir()
		for range 2 { // the first run's loops do not expect to end, and are dropped when they do
			runAt(t, trained, dewar(t), "-Xbatch", versions[0].args(client)...).expect(t, versions[0].stdout, 0)
		}
		runOnCopy := func(t *testing.T, flags string, v version) outcome {
			home := t.TempDir()
			must(t, runTool("cp", "-a", trained+"/.", home))
			return runAt(t, home, dewar(t), flags, v.args(client)...)
		}
		log := runOnCopy(t, "-Xbatch -XX:+PrintCompilation", versions[0]).stdout
		for i := range strings.Count(versions[0].stdout, "\n") {
			if !regexp.MustCompile(fmt.Sprintf(`Probe%d::loop @ .* from the cache`, i)).MatchString(log) {
				t.Errorf("probe %d has no stored loop", i)
			}
		}
		for _, v := range versions {
			t.Run(v.name, func(t *testing.T) { runOnCopy(t, "-Xbatch", v).expect(t, v.stdout, 0) })
		}
	})

	t.Run("one cache", func(t *testing.T) {
		home, random := t.TempDir(), rand.New(rand.NewPCG(uint64(*firstSeed), 0))
		for range *editSteps {
			v, other := versions[random.IntN(len(versions))], versions[random.IntN(len(versions))]
			args, stdout := v.args(client), v.stdout
			if random.IntN(2) == 0 {
				args, stdout = []string{"-cp", client, "Host", client, v.classes, other.classes}, v.stdout+other.stdout
			}
			runAt(t, home, dewar(t), "-Xbatch", args...).expect(t, stdout, 0)
		}
	})
}

// buildVersions returns the folder of the client, and the versions. One run of javac does for all of them, because each
// has a package of its own, whose name is then changed in the class files.
func buildVersions(t *testing.T) (client string, versions []version) {
	dir, library := t.TempDir(), readText(t, "testdata/edits/Library.java")
	sources := []string{"testdata/edits/Host.java"}
	addSource := func(path, text string) {
		sources = append(sources, filepath.Join(dir, path))
		writeBelow(t, dir, path, []byte(text))
	}
	packageOf := func(i int) string { return fmt.Sprintf("lib%03d", i) }
	addSource("Client.java", clientSource(readText(t, "testdata/edits/probes.txt")))
	for i, edit := range strings.Split(strings.TrimSpace(readText(t, "testdata/edits/edits.txt")), "\n\n") {
		lines := strings.Split(edit, "\n")
		if i == 0 {
			lines = []string{"no edit"} // in place of the file's comment
		}
		addSource(packageOf(i)+"/Library.java", strings.ReplaceAll(edited(t, library, lines[1:]), packageOf(0), packageOf(i)))
		versions = append(versions, version{name: lines[0], classes: filepath.Join(dir, strings.ReplaceAll(lines[0], " ", "-"))})
	}
	client = filepath.Join(dir, "client")
	compileJava(t, client, sources)
	for i, v := range versions {
		compiled := filepath.Join(client, packageOf(i))
		files, err := os.ReadDir(compiled)
		must(t, err)
		for _, file := range files {
			class, err := os.ReadFile(filepath.Join(compiled, file.Name()))
			must(t, err)
			writeBelow(t, v.classes, packageOf(0)+"/"+file.Name(), bytes.ReplaceAll(class, []byte(packageOf(i)), []byte(packageOf(0))))
		}
		must(t, os.RemoveAll(compiled))
	}
	return client, versions
}

func writeBelow(t *testing.T, dir, path string, data []byte) {
	path = filepath.Join(dir, path)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o644))
}

func edited(t *testing.T, source string, replacements []string) string {
	for _, line := range replacements {
		before, after, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), " => ")
		if count := strings.Count(source, before); count != 1 {
			t.Fatalf("the library has %q %d times", before, count)
		}
		source = strings.Replace(source, before, after, 1)
	}
	return source
}

// probeSource is compiled both as a method, which knows the types of its parameters, and within a running loop, which does not.
const probeSource = `
class Probe%[1]d {
    static int once(%[2]sint i) throws Throwable {%[3]s }

    static int loop() throws Throwable {
        %[4]s
        int sum = 0;
        for (int i = 0; i < 45_000; i++) sum = 31 * sum + once(%[5]si);
        return sum;
    }
}
`

// clientSource gives each probe a class, so that one which fails to link leaves the others alone.
func clientSource(probes string) string {
	var classes, calls string
	for i, probe := range strings.Split(strings.TrimSpace(probes), "\n")[1:] {
		head, body, _ := strings.Cut(probe, ":")
		var parameters, locals, arguments string
		for parameter := range strings.SplitSeq(head, ", ") {
			if class, name, found := strings.Cut(parameter, " "); found {
				parameters, arguments = parameters+parameter+", ", arguments+name+", "
				locals += fmt.Sprintf("%s = (%s) make(%q); ", parameter, class, name)
			}
		}
		classes += fmt.Sprintf(probeSource, i, parameters, body, locals, arguments)
		calls += fmt.Sprintf("try { System.out.println(Probe%d.loop()); } catch (Throwable e) { System.out.println(e.getClass()); }\n", i)
	}
	return "import static lib000.Library.*;\npublic class Client { public static void main(String[] args) {\n" + calls + "} }\n" + classes
}
