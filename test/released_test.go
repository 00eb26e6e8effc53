package test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"dewar/internal/warm/store"
)

// TestReleasedAOTFileStillGivesItsProfiles uses a file that must never be made again: users have its like.
// It holds the two profiles that a run of "Hot 100000" left in the first layout.
func TestReleasedAOTFileStillGivesItsProfiles(t *testing.T) {
	const jdkKeyAt, checksumAt = 8, 84
	file, err := os.ReadFile("testdata/released/profiles-1.aot")
	must(t, err)
	image, err := os.Stat(installed.ImagePath())
	must(t, err)
	// The file is given to the installed JDK, under the name that its writer would have used.
	nameOf := func(version string, imageBytes int64) store.Key {
		return store.KeyOf(fmt.Sprintf("%s (%d bytes of modules)", version, imageBytes))
	}
	if nameOf("25.0.3+9-LTS", 145959730) != store.Key(file[jdkKeyAt:]) {
		t.Fatal("the JDK that the file was made with has another key now")
	}
	key := nameOf(installed.RuntimeVersion, image.Size())
	copy(file[jdkKeyAt:], key[:])
	binary.LittleEndian.PutUint32(file[checksumAt:], crc32.ChecksumIEEE(file[:checksumAt]))
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "app.aot"), file, 0o644))
	compileJava(t, dir, []string{"testdata/released/Hot.java"})

	o := run(t, dewar(t), "-Xbatch -XX:+PrintCompilation -XX:AOTMode=on", "-XX:AOTCache="+filepath.Join(dir, "app.aot"), "-cp", dir, "Hot", "100000")
	compiledIn := func(tier string) bool { return regexp.MustCompile(" " + tier + " +Hot::step ").MatchString(o.stdout) }
	if o.exitCode != 0 || !compiledIn("4") || compiledIn("3") {
		t.Errorf("Hot::step must reach C2 without being profiled again:\n%s%s", o.stdout, o.stderr)
	}
}
