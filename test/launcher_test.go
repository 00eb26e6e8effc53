package test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLauncher runs the scripts in testdata/launcher. They have dewar on their PATH, and the JDK in $JAVA_HOME.
func TestLauncher(t *testing.T) {
	bin := t.TempDir()
	must(t, os.Symlink(dewar(t), filepath.Join(bin, "dewar")))
	testscript.Run(t, testscript.Params{
		Dir:       "testdata/launcher",
		Deadline:  time.Now().Add(3 * *hangLimit),
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Condition: func(condition string) (bool, error) { return condition == "jdk"+strconv.Itoa(installed.Feature), nil },
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment(env.WorkDir)...)
			env.Setenv("RELEASE", strconv.Itoa(installed.Feature))
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			return nil
		},
	})
}

// exits is the script command "exits CODE program args...".
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits code program [args...]")
	}
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit code %s, got error %v", args[0], err)
	}
}
