// Package cache is "dewar cache", which shows and cleans the warm cache.
package cache

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"dewar/internal/observe/printable"
	"dewar/internal/warm/store"
)

const usage = `Usage: dewar cache [list]             show each entry with its size, age and hit rate
       dewar cache explain [<program>]  say what the last run reused, what it could not, and why
       dewar cache clean [<program>]    remove all entries, or those of one program

<program> is any part of a name that "list" shows. To run a class named cache, put an option before it.
`

// entry is a file of the automatic cache. A shared or unreadable one has only a name in its report.
type entry struct {
	store.Entry
	report *store.Report
}

// Run takes the arguments that follow "dewar cache".
func Run(args []string, out io.Writer) error {
	verb, program := "list", ""
	if len(args) > 0 {
		verb, program = args[0], strings.Join(args[1:], " ")
	}
	directory := store.DefaultDirectory()
	entries := readCache(directory, program)
	switch {
	case verb == "--help" || verb == "-h" || verb == "help":
		_, err := io.WriteString(out, usage)
		return err
	case verb != "list" && verb != "explain" && verb != "clean":
		return errors.New("dewar cache has no command " + verb + "\n" + strings.TrimSpace(usage))
	case directory == "":
		return errors.New("there is no warm cache, because neither XDG_CACHE_HOME nor HOME names a folder")
	case len(entries) == 0 && program != "":
		return errors.New("no program in " + directory + " matches " + program)
	case len(entries) == 0:
		_, _ = fmt.Fprintln(out, "The warm cache in "+directory+" is empty.")
		return nil
	case verb == "explain":
		return explain(entries, out)
	case verb == "clean":
		return clean(entries, out)
	}
	return list(entries, out)
}

func readCache(directory, program string) (entries []entry) {
	for _, e := range store.List(directory) {
		report := &store.Report{Program: "(class library)"}
		if !e.IsShared() {
			var err error
			if report, err = e.Report(); err != nil {
				report = &store.Report{Program: "(unreadable: " + err.Error() + ")"}
			}
		}
		if strings.Contains(report.Program, program) {
			entries = append(entries, entry{e, report})
		}
	}
	return entries
}

func list(entries []entry, out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(table, "PROGRAM\tSIZE\tLAST USED\tHIT RATE")
	for _, e := range entries {
		rate := "-"
		if len(e.report.Counts) > 0 {
			rate = fmt.Sprintf("%d%%", e.report.HitPercent())
		}
		_, _ = fmt.Fprintln(table, strings.Join([]string{printable.Text(e.report.Program), sizeText(e.Bytes), ageText(e.Used), rate}, "\t"))
	}
	_, _ = fmt.Fprintln(table, "\n"+totalText(entries)+" in "+filepath.Dir(entries[0].Path))
	return table.Flush()
}

func explain(entries []entry, out io.Writer) error {
	r := slices.MaxFunc(entries, func(a, b entry) int { return a.report.Time.Compare(b.report.Time) }).report
	if r.Time.IsZero() {
		return errors.New("no run has left a report")
	}
	_, _ = fmt.Fprintln(out, printable.Text(r.Program+" on JDK "+r.JDK)+", "+ageText(r.Time)+":")
	for _, c := range r.Counts {
		if c.Hits+c.Misses > 0 {
			_, _ = fmt.Fprintf(out, "  %s: %d of %d reused\n", c.Topic, c.Hits, c.Hits+c.Misses)
		}
		for _, reason := range c.Reasons {
			_, _ = fmt.Fprintln(out, "    "+printable.Text(reason))
		}
	}
	return nil
}

func clean(entries []entry, out io.Writer) error {
	for _, e := range entries {
		if err := e.Remove(); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	_, _ = fmt.Fprintln(out, "Removed "+totalText(entries)+".")
	return nil
}

func totalText(entries []entry) string {
	var total int64
	for _, e := range entries {
		total += e.Bytes
	}
	return sizeText(total)
}

func sizeText(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KiB", (bytes+1023)>>10)
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}

func ageText(then time.Time) string {
	switch age := time.Since(then); {
	case age < time.Minute:
		return "just now"
	case age < 2*time.Hour:
		return fmt.Sprintf("%.0f min ago", age.Minutes())
	case age < 48*time.Hour:
		return fmt.Sprintf("%.0f hours ago", age.Hours())
	default:
		return fmt.Sprintf("%.0f days ago", age.Hours()/24)
	}
}
