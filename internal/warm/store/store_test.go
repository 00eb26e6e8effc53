package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func automatic(t *testing.T) Config {
	return Config{Directory: filepath.Join(t.TempDir(), "a", "dewar"), JDK: "25", Program: "Main", Build: "1"}
}

func open(t *testing.T, c Config) *Store {
	t.Helper()
	s, err := Open(c)
	must(t, err)
	return s
}

// run is one run of a program.
func run(t *testing.T, c Config, work func(*Store)) {
	t.Helper()
	s := open(t, c)
	work(s)
	must(t, s.Close())
}

func key(n int) Key { return KeyOf(strconv.Itoa(n)) }

func value(n, size int) []byte { return bytes.Repeat([]byte{byte(n)}, size) }

func putting(from, to, size int) func(*Store) {
	return func(s *Store) {
		for n := from; n < to; n++ {
			s.Put(Code, key(n), value(n, size), Program)
		}
	}
}

// present counts the records that putting made. One with another value is an error.
func present(t *testing.T, s *Store, from, to, size int) (count int) {
	t.Helper()
	for n := from; n < to; n++ {
		if got := s.Get(Code, key(n)); got != nil {
			if count++; !bytes.Equal(got, value(n, size)) {
				t.Fatalf("record %d has another value", n)
			}
		}
	}
	return count
}

func expectPresent(t *testing.T, c Config, from, to, size, want int) {
	t.Helper()
	if got := present(t, open(t, c), from, to, size); got != want {
		t.Fatalf("%d of records %d to %d are there, want %d", got, from, to, want)
	}
}

func programFile(t *testing.T, c Config) string { return open(t, c).paths[Program] }

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestAgreesWithAMapOverManyRuns(t *testing.T) {
	c, random, model := automatic(t), rand.New(rand.NewPCG(1, 2)), map[name][]byte{}
	for range 60 {
		run(t, c, func(s *Store) {
			for n, want := range model {
				got := s.GetIn(n.Scope, n.Kind, n.Key)
				if !sameValue(got, want) || len(got) > 0 && uintptr(unsafe.Pointer(&got[0]))%wordBytes != 0 {
					t.Fatalf("%v has %d bytes, want %d, aligned", n, len(got), len(want))
				}
			}
			for range random.IntN(40) {
				n := name{key(random.IntN(50)), []Kind{Code, Profile}[random.IntN(2)], Scope(random.IntN(2))}
				switch random.IntN(10) {
				case 0:
					must(t, s.Save())
				case 1, 2:
					s.Delete(n.Kind, n.Key, n.Scope)
					model[n] = nil
				default:
					model[n] = value(random.IntN(2), []int{0, 5, 40 << 10}[random.IntN(3)])
					s.Put(n.Kind, n.Key, model[n], n.Scope)
				}
			}
		})
	}
	if size := len(read(t, programFile(t, c))); size > 4<<20 {
		t.Errorf("the file has grown to %d bytes", size)
	}
}

func TestWhoSeesARecord(t *testing.T) {
	c := automatic(t)
	run(t, c, func(s *Store) {
		s.Put(Code, key(1), []byte("own "), Program)
		s.Put(Code, key(1), []byte("shared "), Shared)
		s.Put(Profile, key(1), []byte("profile"), Program)
	})
	for want, change := range map[string]func(*Config){
		"own profile": func(*Config) {},
		"shared ":     func(c *Config) { c.Program = "Other" },
		"profile":     func(c *Config) { c.Build = "2" },
		"":            func(c *Config) { c.JDK = "26" },
	} {
		other := c
		change(&other)
		s := open(t, other)
		if got := string(s.Get(Code, key(1))) + string(s.Get(Profile, key(1))); got != want {
			t.Errorf("%+v sees %q, want %q", other, got, want)
		}
	}
	c.Build = "2"
	run(t, c, putting(2, 3, 1))
	if s := open(t, c); s.GetIn(Program, Code, key(1)) != nil || s.Get(Profile, key(1)) == nil || s.Get(Code, key(2)) == nil {
		t.Error("a new build must drop the old code and keep the profiles")
	}
}

func TestWritesOnlyWhatWasLearned(t *testing.T) {
	c := automatic(t)
	run(t, c, func(*Store) {})
	if _, err := os.Stat(c.Directory); err == nil {
		t.Fatal("a run that put nothing made the directory")
	}
	run(t, c, putting(0, 500, 1000))
	path := programFile(t, c)
	before := read(t, path)
	run(t, c, putting(0, 500, 1000))
	if !bytes.Equal(read(t, path), before) {
		t.Fatal("putting the same values changed the file")
	}
	run(t, c, putting(500, 501, 1000))
	if after := read(t, path); len(after) > len(before)+1500 || !bytes.HasPrefix(after[headerBytes:], before[headerBytes:]) {
		t.Errorf("one more record took the file from %d to %d bytes, or rewrote it", len(before), len(after))
	}
}

func TestCallbacksPutBeforeEachSave(t *testing.T) {
	c := automatic(t)
	s, calls := open(t, c), ""
	s.OnSave(func(final bool) {
		calls += fmt.Sprint(final, " ")
		putting(len(calls), len(calls)+1, 1)(s)
	})
	must(t, s.Save())
	expectPresent(t, c, 0, 20, 1, 1) // as if the program had been killed now
	must(t, errors.Join(s.Close(), s.Save()))
	if expectPresent(t, c, 0, 20, 1, 2); calls != "false true " {
		t.Errorf("calls: %s", calls)
	}
}

func TestDamageNeverGivesAWrongValueAndIsRepaired(t *testing.T) {
	c := automatic(t)
	run(t, c, putting(0, 4, 20))
	run(t, c, putting(4, 6, 20))
	path := programFile(t, c)
	whole := read(t, path)
	for at := 0; at < len(whole); at += 5 {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		for _, damaged := range [][]byte{flipped, whole[:at]} {
			must(t, errors.Join(os.Remove(path), os.WriteFile(path, damaged, 0o600)))
			run(t, c, func(s *Store) {
				present(t, s, 0, 6, 20)
				putting(0, 6, 20)(s)
			})
			expectPresent(t, c, 0, 6, 20, 6)
		}
	}
}

// A killed writer leaves some of what it was appending under the old header, or a part of a new file.
func TestKilledWriter(t *testing.T) {
	c := automatic(t)
	run(t, c, putting(0, 4, 100))
	path := programFile(t, c)
	before := read(t, path)
	run(t, c, putting(4, 8, 100))
	appended := read(t, path)[len(before):]
	for cut := 0; cut <= len(appended); cut += 37 {
		must(t, errors.Join(os.Remove(path), os.WriteFile(path, append(bytes.Clone(before), appended[:cut]...), 0o600)))
		must(t, os.WriteFile(path+temporarySuffix, appended[:cut], 0o600))
		expectPresent(t, c, 0, 8, 100, 4)
		run(t, c, putting(8, 9, 100))
		expectPresent(t, c, 0, 9, 100, 5)
		if _, err := os.Stat(path + temporarySuffix); err == nil {
			t.Fatal("the part of a file was left")
		}
	}
}

const childVariable = "STORE_TEST_CHILD"

// TestMain also serves as a process that writes: it is given a directory and a first key, "forever" or "full <size>".
func TestMain(m *testing.M) {
	directory, task, isChild := strings.Cut(os.Getenv(childVariable), "\n")
	if !isChild {
		os.Exit(m.Run())
	}
	first, _ := strconv.Atoi(task)
	for {
		s, err := Open(Config{Directory: directory, JDK: "25", Program: "Main", Build: "1"})
		if err != nil {
			os.Exit(1)
		}
		if text, full := strings.CutPrefix(task, "full "); full {
			size, _ := strconv.Atoi(text)
			putting(4, 8, size)(s)
			if unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 4096, Max: 4096}) != nil || !errors.Is(s.Close(), unix.EFBIG) {
				os.Exit(1)
			}
			os.Exit(0)
		}
		putting(first, first+10, 30<<10)(s)
		for errors.Is(s.Save(), errBusy) {
		}
		if first += 10; task != "forever" {
			os.Exit(0)
		}
		fmt.Println()
	}
}

func child(c Config, task string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{childVariable + "=" + c.Directory + "\n" + task}
	return cmd
}

func TestTwentyProcessesAtOnce(t *testing.T) {
	c := automatic(t)
	var all sync.WaitGroup
	for i := range 20 {
		all.Go(func() {
			if err := child(c, strconv.Itoa(10*i)).Run(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	expectPresent(t, c, 0, 200, 30<<10, 200)
}

func TestKillDuringSaves(t *testing.T) {
	c := automatic(t)
	for saves := 1; saves <= 8; saves++ {
		cmd := child(c, "forever")
		progress, err := cmd.StdoutPipe()
		must(t, errors.Join(err, cmd.Start()))
		for range saves {
			_, err = progress.Read([]byte{0})
			must(t, err)
		}
		must(t, cmd.Process.Kill())
		_ = cmd.Wait()
		expectPresent(t, c, 0, 10*saves, 30<<10, 10*saves)
	}
}

// A limit on the size of files fails a write part of the way, as a full disk does.
func TestFullDisk(t *testing.T) {
	c := automatic(t)
	run(t, c, putting(0, 4, 100))
	before := read(t, programFile(t, c))
	for _, size := range []int{10 << 10, minRewriteBytes} {
		err := child(c, "full "+strconv.Itoa(size)).Run()
		if files, _ := os.ReadDir(c.Directory); err != nil || len(files) != 1 || !bytes.Equal(read(t, programFile(t, c)), before) {
			t.Errorf("records of %d bytes: error %v, files %v", size, err, files)
		}
	}
}

func TestLockedDirectoryKeepsRecordsForTheNextSave(t *testing.T) {
	c := automatic(t)
	unlock, err := lockDirectory(c.Directory)
	must(t, err)
	run(t, c, func(s *Store) {
		if putting(0, 3, 1)(s); !errors.Is(s.Save(), errBusy) {
			t.Error("saved without the lock")
		}
		unlock()
	})
	expectPresent(t, c, 0, 3, 1, 3)
}

func TestHomeThatCannotBeWritten(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", "relative")
	t.Setenv("HOME", filepath.Join(t.TempDir(), "missing"))
	if got := DefaultDirectory(); got != "" {
		t.Errorf("a missing home gives %s", got)
	}
	c := automatic(t)
	if c.Directory = filepath.Join(os.Args[0], "dewar"); func() bool { s, _ := Open(c); return s.Writable() }() {
		t.Error("a directory under a file is writable")
	}
	c = automatic(t)
	run(t, c, putting(0, 3, 1))
	must(t, os.Chmod(c.Directory, 0o500))
	defer func() { must(t, os.Chmod(c.Directory, 0o700)) }()
	if run(t, c, putting(3, 4, 1)); os.Geteuid() != 0 { // root writes there anyway
		expectPresent(t, c, 3, 4, 1, 0)
	}
	expectPresent(t, c, 0, 3, 1, 3)
}

func TestOwnerOnly(t *testing.T) {
	c := automatic(t)
	run(t, c, putting(0, 3, 1))
	path := programFile(t, c)
	for _, made := range []string{c.Directory, path} {
		if info, err := os.Stat(made); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", made, err)
		}
	}
	must(t, os.Chmod(path, 0o602))
	expectPresent(t, c, 0, 3, 1, 0)
	must(t, os.Chmod(c.Directory, 0o720))
	if _, err := Open(c); !errors.Is(err, ErrNotPrivate) {
		t.Errorf("a group's directory: %v", err)
	}
	if must(t, os.Chmod(c.Directory, 0o700)); os.Chown(c.Directory, os.Geteuid()+1, -1) == nil {
		if _, err := Open(c); !errors.Is(err, ErrNotPrivate) {
			t.Errorf("another user's directory: %v", err)
		}
	}
}

func TestEvictsTheLeastRecentlyUsed(t *testing.T) {
	c := automatic(t)
	c.LimitBytes = 100 << 10
	as := func(program string) Config { c.Program = program; return c }
	for i, program := range []string{"read lately", "old", "newer"} {
		run(t, as(program), putting(0, 3, 10<<10))
		written := time.Now().Add(time.Duration(i-10) * time.Hour)
		used := map[bool]time.Time{true: time.Now(), false: written}[i == 0]
		must(t, os.Chtimes(programFile(t, c), used, written))
	}
	run(t, as("last"), putting(0, 3, 10<<10))
	for program, want := range map[string]int{"read lately": 3, "old": 0, "newer": 3, "last": 3} {
		expectPresent(t, as(program), 0, 3, 10<<10, want)
	}
	run(t, as("last"), putting(3, 6, 10<<10))
	expectPresent(t, c, 0, 3, 10<<10, 0) // one file is capped too
	expectPresent(t, c, 3, 6, 10<<10, 3)
}

func TestDropsRecordsThatNoRunUses(t *testing.T) {
	c := automatic(t)
	run(t, c, putting(0, 4, 1))
	c.Clock = func() time.Time { return time.Now().AddDate(0, 0, staleDays+2) }
	run(t, c, func(s *Store) {
		present(t, s, 0, 1, 1)
		putting(4, 5, 2*minRewriteBytes)(s)
	})
	expectPresent(t, c, 0, 1, 1, 1)
	expectPresent(t, c, 1, 4, 1, 0)
}

func TestReportFollowsTheRuns(t *testing.T) {
	c := automatic(t)
	for _, step := range []struct {
		note func(*Topic)
		want string
	}{
		{func(n *Topic) { n.Hit(); n.Reject("Foo.bar", "Baz changed") }, "50 [{code 1 1 [Foo.bar: Baz changed]}]"},
		{func(n *Topic) { n.Hit() }, "100 [{code 1 0 []}]"},
		{func(n *Topic) { n.Hit(); n.Hit() }, "100 [{code 1 0 []}]"}, // not worth a write
	} {
		run(t, c, func(s *Store) { step.note(s.Topic("code")) })
		r, err := List(c.Directory)[0].Report()
		must(t, err)
		if got := fmt.Sprint(r.HitPercent(), r.Counts); got != step.want || r.Program != "Main" {
			t.Errorf("%s: %s, want %s", r.Program, got, step.want)
		}
	}
}

func TestBuildIDIsTheGoCommands(t *testing.T) {
	want, err := exec.Command("go", "tool", "buildid", os.Args[0]).Output()
	must(t, err)
	if got, err := BuildID(); err != nil || got != strings.TrimSpace(string(want)) {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}

func TestDetailWaitsForASecondRunAndForRoom(t *testing.T) {
	roomy := automatic(t)
	first := open(t, roomy).WantsDetail()
	run(t, roomy, putting(0, 1, 8))
	small := roomy
	small.LimitBytes = 16 << 20
	if second, cramped := open(t, roomy).WantsDetail(), open(t, small).WantsDetail(); first || !second || cramped {
		t.Errorf("first run %v, second run %v, small cache %v", first, second, cramped)
	}
}

func TestMayHave(t *testing.T) {
	c := automatic(t)
	run(t, c, putting(0, 100, 8))
	s := open(t, c)
	for n := range 200 {
		if got := s.MayHave(Program, Code, key(n)); got != (n < 100) {
			t.Errorf("record %d: %v", n, got)
		}
	}
}
