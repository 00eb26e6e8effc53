package launcher

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"dewar/internal/asm/amd64/cpu"
	"dewar/internal/jdk"
	"dewar/internal/launcher/command"
	"dewar/internal/options"
	"dewar/internal/warm/store"
)

// openCache returns nil if the run goes without the warm cache, and an error only if the options insist on one.
func openCache(c *command.Line, o *options.Options, j *jdk.JDK) (*store.Store, error) {
	config := store.Config{Input: o.AOTCache, Output: o.AOTCacheOutput, Directory: store.DefaultDirectory(), LimitBytes: int64(o.WarmCacheBytes)}
	automatic := config.Input == "" && config.Output == ""
	if o.AOTMode == options.AOTOff || automatic && config.Directory == "" {
		return nil, nil
	}
	var cache *store.Store
	build, err := store.BuildID()
	if err == nil {
		config.JDK, config.Program = j.Build(), programName(c)
		config.Build = build + " " + strconv.FormatUint(cpu.Features(), 16)
		cache, err = store.Open(config)
	}
	switch {
	case err == nil:
	case config.Output != "" || config.Input != "" && o.AOTMode == options.AOTOn:
		return nil, options.InconsistentError("AOT cache: " + err.Error())
	case !automatic || errors.Is(err, store.ErrNotPrivate):
		say(os.Stderr, "dewar warning: running without the warm cache: "+err.Error())
	}
	return cache, nil
}

// programName leaves out what varies between runs of a program: folders, the class path and a jar's version.
// Programs that share a name share a file, which is safe because records are checked by content.
func programName(c *command.Line) string {
	switch {
	case c.Target == "":
		return "(no program)"
	case c.Mode == command.Jar:
		return "-jar " + strings.Join(strings.FieldsFunc(filepath.Base(c.Target), unicode.IsDigit), "*")
	case c.Mode == command.Module:
		return "-m " + c.Target
	case c.Mode == command.Source:
		return command.SourceLauncher
	}
	return strings.ReplaceAll(c.Target, "/", ".")
}
