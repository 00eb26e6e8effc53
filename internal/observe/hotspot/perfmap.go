package hotspot

import (
	"fmt"
	"os"
	"syscall"

	"dewar/internal/code"
	"dewar/internal/observe/printable"
	"dewar/internal/options"
)

// startPerfMap names generated code for Linux's perf, which looks for this very path.
func startPerfMap(o *options.Options) error {
	if !o.PerfMap {
		return nil
	}
	file, err := os.OpenFile(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	code.Installs.Listen(func(c *code.Installed) {
		name := printable.Name(c.Name)
		if c.Tier != 0 {
			name = fmt.Sprintf("[%d] %s", c.Tier, name)
		}
		_, _ = fmt.Fprintf(file, "%x %x %s\n", c.Start, len(c.Bytes), name)
	})
	return nil
}
