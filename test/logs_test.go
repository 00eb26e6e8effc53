package test

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type element struct {
	name       string
	attributes map[string]string
}

// readCompilationLog also checks what JITWatch needs of any log.
func readCompilationLog(t *testing.T, path string) (elements []element) {
	t.Helper()
	text, queued := readText(t, path), map[string]bool{}
	expectText(t, "the log", text, " for linux-amd64 JRE ("+installed.RuntimeVersion+")\n</info>", "\n[Loaded ", "<hotspot_log_done ")
	for line := range strings.Lines(text) {
		if strings.LastIndexByte(line, '<') > 0 {
			t.Fatalf("a tag does not have its line to itself: %s", line)
		}
	}
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return elements
		}
		must(t, err)
		if start, isStart := token.(xml.StartElement); isStart {
			e := element{start.Name.Local, map[string]string{}}
			for _, a := range start.Attr {
				e.attributes[a.Name.Local] = a.Value
			}
			id, compiler := e.attributes["compile_id"], e.attributes["compiler"]
			if queued[id] = queued[id] || e.name == "task_queued"; id != "" && (!queued[id] || compiler != "c1" && compiler != "c2") {
				t.Errorf("%v was not queued, or has no known compiler", e)
			}
			elements = append(elements, e)
		}
	}
}

// expectElement takes the names and values of attributes in turn.
func expectElement(t *testing.T, elements []element, name string, attributes ...string) {
	t.Helper()
	for _, e := range elements {
		matches := e.name == name
		for i := 0; i < len(attributes); i += 2 {
			matches = matches && e.attributes[attributes[i]] == attributes[i+1]
		}
		if matches {
			return
		}
	}
	t.Errorf("the log has no %s with %q", name, attributes)
}

func TestCompilationLog(t *testing.T) {
	t.Parallel()
	const total = "Checkout total ([LCheckout$Order;)J"
	home, log := t.TempDir(), filepath.Join(t.TempDir(), "log.xml")
	args := []string{"-XX:+LogCompilation", "-XX:LogFile=" + log, "-cp", observedClasses(t), "Checkout", "400"}
	runAt(t, home, dewar(t), "-Xbatch", args...)
	first := readCompilationLog(t, log)
	expectElement(t, first, "nmethod", "method", total, "compiler", "c1", "level", "3")
	expectElement(t, first, "nmethod", "method", total, "compiler", "c2", "level", "4")
	expectElement(t, first, "inline_success")
	expectElement(t, first, "inline_fail")
	expectElement(t, first, "uncommon_trap", "reason", "class_check")
	expectElement(t, first, "jvms", "method", total, "bci", "35")
	expectElement(t, first, "make_not_entrant", "reason", "uncommon trap", "level", "4")

	runAt(t, home, dewar(t), "-Xbatch", args...)
	expectElement(t, readCompilationLog(t, log), "task", "level", "4", "comment", "from the cache")
}

func TestNamesStayTextInLogs(t *testing.T) {
	t.Parallel()
	vm := start(t, "-Xbatch", "-XX:+LogCompilation", "-XX:+PrintCompilation", "-XX:+PrintInlining", "-XX:PrintAssembly=*script*", "-XX:+TraceClassLoading",
		"-XX:+PerfMap", "-XX:Tier4BackEdgeThreshold=2000", "-cp", observedClasses(t), "Work", "named", "50")
	perfMap := "/tmp/perf-" + vm.pid + ".map"
	t.Cleanup(func() { _ = os.Remove(perfMap) })
	output, err := io.ReadAll(vm.stdout)
	must(t, err)
	class, _, _ := strings.Cut(oddName, "::")
	expectText(t, "the output", string(output), "3       "+oddName+" (", "; - "+oddName+"@", "[class,load] "+class+" source: ")
	expectText(t, "the perf map", readText(t, perfMap), " [3] "+oddName+"\n", " [4] Work::mix\n")
	elements := readCompilationLog(t, filepath.Join(vm.Dir, "hotspot_pid"+vm.pid+".log"))
	expectElement(t, elements, "nmethod", "method", strings.Replace(oddName, "::", " ", 1)+" (J)J", "compile_kind", "osr", "osr_bci", "2")
}
