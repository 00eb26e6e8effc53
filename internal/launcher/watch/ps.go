package watch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"golang.org/x/sys/unix"

	"dewar/internal/observe/live"
	"dewar/internal/observe/printable"
)

const psUsage = "Usage: dewar ps\nLists this user's VMs. To run a class named ps, put an option before it.\n"

// PS is "dewar ps". The function picks the program and its arguments out of a command line.
func PS(args []string, out io.Writer, program func(commandLine []string) []string) error {
	if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
		_, err := io.WriteString(out, psUsage)
		return err
	} else if len(args) > 0 {
		return errors.New("dewar ps takes no arguments\n" + psUsage)
	}
	processes, err := live.Processes()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "PID\tUPTIME\tCPU\tRESIDENT\tPROGRAM") // Flush reports what fails
	for _, p := range processes {
		commandLine, _ := os.ReadFile(p.Path("cmdline"))
		if usage, ok := usageOf(p); ok && len(commandLine) > 0 { // or else it has just ended
			words := program(strings.Split(strings.TrimSuffix(string(commandLine), "\x00"), "\x00"))
			_, _ = fmt.Fprintf(table, "%d\t%s\t%s\n", p.PID, usage, printable.Text(strings.Join(words, " ")))
		}
	}
	return table.Flush()
}

// usageOf reads the fields that proc_pid_stat(5) numbers.
func usageOf(p live.Process) (columns string, ok bool) {
	const afterName, userTime, systemTime, startTime, residentPages, ticksPerSecond = 3, 14, 15, 22, 24, 100
	stat, _ := os.ReadFile(p.Path("stat"))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var sinceBoot unix.Timespec
	if len(fields) <= residentPages-afterName || unix.ClockGettime(unix.CLOCK_BOOTTIME, &sinceBoot) != nil {
		return "", false
	}
	field := func(number int) float64 { n, _ := strconv.ParseFloat(fields[number-afterName], 64); return n }
	return fmt.Sprintf("%v\t%v\t%s", elapsed(float64(sinceBoot.Nano())/1e9-field(startTime)/ticksPerSecond),
		elapsed((field(userTime)+field(systemTime))/ticksPerSecond), mebibytes(int(field(residentPages))*os.Getpagesize())), true
}
