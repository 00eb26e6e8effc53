package watch

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"dewar/internal/observe/live"
	"dewar/internal/observe/printable"
	"dewar/internal/observe/sampler"
)

const statUsage = `Usage: dewar stat <pid> [--json] [--live] [--interval <time>]
Shows a VM's tiers, queues, code cache, heap and warm cache. In a terminal it goes on until Ctrl-C.
    --json              print one line of JSON
    --live              go on until the VM ends, also as JSON or outside a terminal
    --interval <time>   time over which the tiers' shares are measured (default 500ms)
`

// Stat is "dewar stat".
func Stat(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("stat", flag.ContinueOnError)
	asJSON, repeats, interval := flags.Bool("json", false, ""), flags.Bool("live", false, ""), duration(flags, "interval", 500*time.Millisecond)
	pid, err := parse(flags, statUsage, args, out)
	if pid == 0 {
		return err
	}
	client, err := live.Dial(pid, time.Now().Add(startPatience))
	if err != nil {
		return failure(err)
	}
	defer client.Close()
	redraws := !*asJSON && isTerminal(out)
	earlier, err := client.Read(time.Now().Add(answerPatience))
	for shown := 0; err == nil && (shown == 0 || redraws || *repeats); shown++ {
		time.Sleep(*interval)
		var now *live.Figures
		switch now, err = client.Read(time.Now().Add(answerPatience)); {
		case errors.Is(err, live.ErrNoVM) && shown > 0:
			return nil
		case err != nil:
		case *asJSON:
			err = writeJSON(out, earlier, now)
		case redraws:
			const homeAndClear = "\x1b[H\x1b[J"
			_, err = io.WriteString(out, homeAndClear+panel(earlier, now))
		default:
			_, err = io.WriteString(out, panel(earlier, now)+"\n")
		}
		earlier = now
	}
	return failure(err)
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile {
		return false
	}
	_, err := unix.IoctlGetTermios(int(file.Fd()), unix.TCGETS)
	return err == nil
}

func writeJSON(out io.Writer, earlier, now *live.Figures) error {
	shares, _ := live.Shares(earlier, now)
	named := map[string]float64{}
	for tier, share := range shares {
		named[sampler.Tier(tier).String()] = share
	}
	return json.NewEncoder(out).Encode(struct {
		*live.Figures
		Shares map[string]float64 `json:"cpu_shares"`
	}{now, named})
}

func panel(earlier, now *live.Figures) string {
	const barWidth = 40
	var b strings.Builder
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "%-14s%s\n", name, fmt.Sprintf(format, args...))
	}
	shares, seconds := live.Shares(earlier, now)
	row(fmt.Sprint("VM ", now.PID), "up %v, %d classes, Java threads use %.2f processors\n",
		elapsed(now.UptimeSeconds), now.Classes, seconds/(now.UptimeSeconds-earlier.UptimeSeconds))
	for tier, share := range shares {
		row(sampler.Tier(tier).Title(), "%s", strings.TrimRight(fmt.Sprintf("%3.0f%% %s", 100*share, strings.Repeat("█", int(share*barWidth+0.5))), " "))
	}
	b.WriteByte('\n')
	byTier := func(counts map[int]int) string {
		return fmt.Sprintf("%d C1, %d C1 final, %d C2", counts[2]+counts[3], counts[1], counts[4])
	}
	row("methods", "%s", byTier(now.Methods))
	row("compilations", "%s in %.2f s; %d failed, %d deoptimised", byTier(now.Compilations), now.CompileSeconds, now.Failures, now.Deoptimisations)
	row("queues", "%d for C1, %d for C2", now.Queued.C1, now.Queued.C2)
	code, heap, warm := now.CodeCache, now.Heap, now.WarmCache
	row("code cache", "%s of %s; %d sweeps, %d times full", mebibytes(code.UsedBytes), mebibytes(code.LimitBytes), code.Sweeps, code.Refusals)
	row("heap", "%s used of %s, at most %s", mebibytes(heap.UsedBytes), mebibytes(heap.CommittedBytes), mebibytes(heap.LimitBytes))
	row("collections", "%d young, %d full, in %.2f s", heap.YoungCollections, heap.FullCollections, heap.PauseSeconds)
	row("warm cache", "%d hits, %d misses, %d rejected", warm.Hits, warm.Misses, warm.Rejected)
	if now.MetricsURL != "" {
		row("metrics", "%s", printable.Text(now.MetricsURL))
	}
	return b.String()
}
