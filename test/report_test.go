package test

import (
	"context"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/pprof/profile"
)

type report struct {
	outcome
	path string
}

func runReport(t *testing.T, home string, args ...string) report {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	return report{runAt(t, home, dewar(t), "", slices.Concat([]string{"report", "-o", path, "--", "-cp", observedClasses(t)}, args)...), path}
}

// data returns the JSON in the page.
func (r report) data(t *testing.T) string {
	t.Helper()
	_, rest, _ := strings.Cut(readText(t, r.path), `<script type="application/json" id="data">`)
	data, _, _ := strings.Cut(rest, "</script>")
	return data
}

// findings returns the words of all of them.
func (r report) findings(t *testing.T) (text string) {
	t.Helper()
	var page struct {
		Findings []struct{ Title, Detail []string }
	}
	must(t, json.Unmarshal([]byte(r.data(t)), &page))
	for _, f := range page.Findings {
		text += strings.Join(f.Title, "") + ". " + strings.Join(f.Detail, "") + "\n"
	}
	return text
}

// share returns the part of the profile whose stacks, spelt from the leaf outwards, match a pattern.
func (r report) share(t *testing.T, pattern string) float64 {
	t.Helper()
	p, err := profile.ParseData([]byte(readText(t, strings.TrimSuffix(r.path, ".html")+".pb.gz")))
	must(t, err)
	var matching, all int64
	for _, s := range p.Sample {
		var stack []string
		for _, l := range s.Location {
			stack = append(stack, l.Line[0].Function.Name)
		}
		if all += s.Value[1]; regexp.MustCompile(pattern).MatchString(strings.Join(stack, " ")) {
			matching += s.Value[1]
		}
	}
	return float64(matching) / float64(all)
}

func TestReportFindings(t *testing.T) {
	for name, c := range map[string]struct {
		args  string
		wants []string
	}{
		"second receiver":       {"Checkout 20000", []string{"Loading Checkout$Voucher deoptimised Checkout::total", "Checkout$Discount::apply at Checkout.java:24"}},
		"second implementation": {"Work plug-in 200", []string{"Loading Work$Circle deoptimised Work::", "Work$Circle brought a second implementation"}},
		"calls": {"-XX:CompileCommand=dontinline,Work::mix Work calls 400", []string{
			"The call of java.util.function.IntUnaryOperator::applyAsInt in Work::calls is megamorphic",
			"The hot call of Work::mix was not inlined into Work::calls", "An option or an annotation forbids it",
		}},
		"interpreted": {"-XX:CompileCommand=exclude,Work::* Work mix 200", []string{"Work::mix is hot, but still interpreted. An option keeps it"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectText(t, "the findings", runReport(t, t.TempDir(), strings.Fields("-Xbatch "+c.args)...).findings(t), c.wants...)
		})
	}
}

func TestReportOfRejectedCode(t *testing.T) {
	t.Parallel()
	home, changed := t.TempDir(), t.TempDir()
	runReport(t, home, "-Xbatch", "Checkout", "400")
	source := filepath.Join(changed, "Checkout.java")
	must(t, os.WriteFile(source, []byte(strings.Replace(readText(t, "../docs/examples/Checkout.java"), "cents / 10", "cents / 5", 1)), 0o644))
	compileJava(t, changed, []string{source})
	expectText(t, "the findings", runReport(t, home, "-Xbatch", "-cp", changed, "Checkout", "400").findings(t), "The stored code of Checkout", "was rejected", "Checkout$Percentage")
}

func TestSamplesAreNotBiasedToSafepoints(t *testing.T) {
	t.Parallel()
	for flags, stack := range map[string]string{
		"Work mix 400":                         `^Work::mix Work::outer \S+ Work::spend Work::main$`,
		"-XX:TieredStopAtLevel=1 Work mix 400": `^Work::mix Work::outer \S+ Work::spend Work::main$`,
		"-Xint Work mix 400":                   `^Work::mix Work::outer \S+ Work::spend Work::main$`,
		"Work virtual 1000":                    `^Work::mix Work::outer .*Continuation::enter.*ForkJoinWorkerThread::run$`,
	} {
		if share := runReport(t, t.TempDir(), strings.Fields("-Xbatch "+flags)...).share(t, stack); !(share > 0.4) {
			t.Errorf("%s: only %.0f%% of the time is in %s", flags, 100*share, stack)
		}
	}
}

func TestInterruptedReport(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"-Xmixed", "-Xrs"} {
		vm := start(t, "report", "--", flag, "-cp", observedClasses(t), "Work", "serve", "100000")
		vm.awaitLine(t)
		must(t, vm.Process.Signal(syscall.SIGTERM))
		_ = vm.Wait()
		page := "dewar-report-" + vm.pid + ".html"
		expectText(t, "the summary", vm.stderr.String(), "exited with status 143", page)
		expectText(t, "the page", readText(t, filepath.Join(vm.Dir, page)), "</html>")
	}
}

func TestReportOfAProgramThatWillNotEnd(t *testing.T) {
	t.Parallel()
	vm := start(t, "report", "-o", "page.html", "--", "-cp", observedClasses(t), "Work", "stubborn", "100000")
	vm.awaitLine(t)
	must(t, vm.Process.Signal(syscall.SIGTERM))
	for deadline := time.Now().Add(*hangLimit); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(vm.Dir, "page.pb.gz")); err == nil {
			break
		}
	}
	expectText(t, "the page", readText(t, filepath.Join(vm.Dir, "page.html")), "was told to end (SIGTERM)")
}

// render returns the document that a browser makes of a page, without its scripts.
func render(t *testing.T, path string) string {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir=" + filepath.Join(workDir, "chromium", t.Name()), "--enable-logging=stderr", "--window-size=1280,800", "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), *hangLimit)
	defer cancel()
	var log strings.Builder
	browser := exec.CommandContext(ctx, chromium, args...)
	browser.Stderr, browser.WaitDelay = &log, time.Second
	document, err := browser.Output()
	if len(document) == 0 || strings.Contains(log.String(), ":CONSOLE") {
		t.Fatalf("the browser failed or complained: %v\n%s", err, &log)
	}
	drawn, _, _ := strings.Cut(string(document), `<script type="application/json"`)
	return drawn
}

func textOf(markup string) string {
	return html.UnescapeString(regexp.MustCompile(`<(?:"[^"]*"|[^">])*>`).ReplaceAllString(markup, ""))
}

func TestFirstScreenNamesTheClass(t *testing.T) {
	t.Parallel()
	r := runReport(t, t.TempDir(), "-Xbatch", "Checkout", "20000")
	r.expect(t, "198244542400\n", 0)
	const finding = `Loading Checkout\$Voucher deoptimised Checkout::total`
	if !regexp.MustCompile(finding + `.* \((under )?[\d.]+ ms lost\)`).MatchString(r.stderr) {
		t.Errorf("the summary is:\n%s", r.stderr)
	}
	firstScreen, rest, _ := strings.Cut(render(t, r.path), `<details id="more"`)
	if !regexp.MustCompile(`\d ms ?lost ?deoptimisation ?` + finding).MatchString(textOf(firstScreen)) {
		t.Errorf("the page begins:\n%s", textOf(firstScreen[strings.Index(firstScreen, "<body"):]))
	}
	expectText(t, "the page", textOf(rest), "Time by tier", "Checkout::takeOrders", "Tier history", "C2 code (tier 4)", "Checkout.java:", "imul ")
}

func TestPageOfOddNamesAndManyCompilations(t *testing.T) {
	t.Parallel()
	const argument, compilations = "</script><script>alert(2)</script>", 50_000
	r := runReport(t, t.TempDir(), "-Xbatch", "-XX:CompileCommand=dontinline,*script*::*", "Work", "named", "200", argument)
	_, summary, _ := strings.Cut(r.stderr, "dewar report:") // the program's own stack trace comes first
	expectText(t, "the summary", summary, "exited with status 1", oddName)

	var page map[string]any
	must(t, json.Unmarshal([]byte(r.data(t)), &page))
	table := page["compilations"].(map[string]any)
	for name, column := range table {
		table[name] = slices.Repeat(column.([]any), compilations/len(column.([]any))+1)[:compilations]
	}
	larger, err := json.Marshal(page)
	must(t, err)
	must(t, os.WriteFile(r.path, []byte(strings.Replace(readText(t, r.path), r.data(t), string(larger), 1)), 0o644))

	drawn := render(t, r.path)
	expectText(t, "the page", textOf(drawn), oddName, argument, "The first 200 of 50,000 compilations.")
	if elements := strings.Count(drawn, "</"); elements > 10_000 || strings.Contains(drawn, `<img src="x"`) {
		t.Errorf("the page has %d elements, or one that came from a name", elements)
	}
}
