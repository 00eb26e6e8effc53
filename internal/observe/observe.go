// Package observe starts whatever the options ask to listen to the VM's events.
package observe

import (
	"dewar/internal/jdk"
	"dewar/internal/jit"
	"dewar/internal/observe/hotspot"
	"dewar/internal/options"
)

// Start runs before the VM does. The compiler is nil if everything is interpreted.
func Start(o *options.Options, j *jdk.JDK, compiler *jit.JIT) error {
	return hotspot.Start(o, j, compiler)
}
