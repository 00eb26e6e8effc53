package launcher

import (
	"os"

	"dewar/internal/options"
)

// printFlags serves the options that list flags.
func printFlags(o *options.Options) {
	if o.PrintCommandLineFlags {
		say(os.Stdout, o.Unusual())
	}
	if o.PrintFlagsFinal {
		say(os.Stdout, "[Global flags]")
		for _, s := range o.Settings() {
			say(os.Stdout, s.Row())
		}
	}
	if o.PrintIgnoredFlags {
		for _, option := range o.Ignored {
			say(os.Stdout, "No effect on dewar: "+option)
		}
	}
}
