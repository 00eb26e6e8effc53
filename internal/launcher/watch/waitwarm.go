package watch

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"dewar/internal/observe/live"
)

const waitUsage = `Usage: dewar wait-warm <pid> [--timeout <time>] [--for <time>] [--share <percent>] [--idle-ok]
Returns when the VM has settled in optimised code and C2 has nothing queued.
    --timeout <time>    when to give up (default 60s)
    --for <time>        least time for which it must have settled (default 1s)
    --share <percent>   part of the time in Java code that must be in a method's last tier (default 90)
    --idle-ok           also return when the VM runs next to no Java code
Exit codes: 0 warm, 2 still warming up, 3 idle, 4 no such VM or it ended, 1 any other error.
`

const readingPeriod = 100 * time.Millisecond

// WaitWarm is "dewar wait-warm".
func WaitWarm(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("wait-warm", flag.ContinueOnError)
	timeout, span := duration(flags, "timeout", time.Minute), duration(flags, "for", time.Second)
	percent, idleOK := flags.Float64("share", 90, ""), flags.Bool("idle-ok", false, "")
	pid, err := parse(flags, waitUsage, args, out)
	if pid == 0 {
		return err
	}
	if !(*percent >= 0 && *percent <= 100) {
		return errors.New("dewar wait-warm: --share must be from 0 to 100")
	}
	if *span >= *timeout {
		return fmt.Errorf("dewar wait-warm: --timeout must be longer than --for, which is %v", *span)
	}
	deadline := time.Now().Add(*timeout)
	// A start script may do much else before it becomes the VM.
	client, err := live.Dial(pid, deadline)
	if err != nil {
		return failure(err)
	}
	defer client.Close()
	for judge := (live.Judge{Seconds: span.Seconds(), Share: *percent / 100}); ; time.Sleep(readingPeriod) {
		now, err := client.Read(deadline.Add(time.Second))
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return Failure{err, exitWarming}
		} else if err != nil {
			return failure(err)
		}
		verdict, share := judge.Add(now)
		state := fmt.Sprintf("%.0f%% of Java time is in optimised code, and %d methods wait for C2", 100*share, now.Queued.C2)
		switch late := time.Now().After(deadline); {
		case verdict == live.Warm:
			_, err = fmt.Fprintf(out, "Warm at %v of uptime: %s.\n", elapsed(now.UptimeSeconds), state)
			return err
		case verdict == live.Idle && *idleOK:
			_, err = fmt.Fprintf(out, "Idle at %v of uptime.\n", elapsed(now.UptimeSeconds))
			return err
		case late && verdict == live.Idle:
			return Failure{fmt.Errorf("the VM ran too little Java code in %v to tell; send it traffic, or use --idle-ok", *timeout), exitIdle}
		case late:
			return Failure{fmt.Errorf("not warm after %v: %s", *timeout, state), exitWarming}
		}
	}
}
