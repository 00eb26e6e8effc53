// Package observe starts whatever the options ask to listen to the VM's events.
package observe

import (
	"dewar/internal/jdk"
	"dewar/internal/jit"
	"dewar/internal/observe/hotspot"
	"dewar/internal/observe/live"
	"dewar/internal/observe/report"
	"dewar/internal/options"
)

// Start runs before the VM does. The compiler is nil if everything is interpreted.
func Start(o *options.Options, j *jdk.JDK, compiler *jit.JIT) error {
	if err := hotspot.Start(o, j, compiler); err != nil {
		return err
	}
	if err := report.Start(o, j); err != nil {
		return err
	}
	return live.Start(o, compiler)
}
