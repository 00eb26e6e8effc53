package vm

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"dewar/internal/code"
)

// writePerfMap names generated code for Linux's perf, which looks for this very path.
func writePerfMap() error {
	file, err := os.OpenFile(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	code.Observe(func(c *code.Installed) {
		name := strings.ReplaceAll(c.Name, "\n", " ")
		if c.Tier != 0 {
			name = fmt.Sprintf("[%d] %s", c.Tier, name)
		}
		_, _ = fmt.Fprintf(file, "%x %x %s\n", c.Start, len(c.Bytes), name)
	})
	return nil
}
