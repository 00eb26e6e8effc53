// Command jdk prints the home of a JDK of the release that its argument names, or else of the newest that dewar supports.
// If there is none it installs one under ~/.jdks, where dewar looks: conda-forge's build if micromamba or conda is present,
// and otherwise Adoptium's.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"dewar/internal/jdk"
)

func main() {
	log.SetFlags(0)
	feature := jdk.Newest
	if len(os.Args) > 1 {
		var err error
		if feature, err = strconv.Atoi(os.Args[1]); err != nil {
			log.Fatalf("%q is not the number of a release", os.Args[1])
		}
	}
	home, err := findOrInstall(feature)
	if err != nil {
		log.Fatalf("cannot set up JDK %d: %v", feature, err)
	}
	fmt.Println(home)
}

func findOrInstall(feature int) (string, error) {
	if found, err := jdk.FindRelease(feature); err == nil && hasCompiler(found) {
		return found.Home, nil
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(userHome, ".jdks", fmt.Sprint("dewar-", feature))
	if home := installedIn(folder); home != "" {
		return home, nil
	}
	log.Printf("Installing JDK %d in %s", feature, folder)
	if err := install(feature, folder); err != nil {
		return "", err
	}
	if home := installedIn(folder); home != "" {
		return home, nil
	}
	return "", fmt.Errorf("the installation in %s is incomplete; remove it and try again", folder)
}

// hasCompiler tells a JDK from a JRE, which would run dewar but not its tests.
func hasCompiler(j *jdk.JDK) bool {
	_, err := os.Stat(j.Tool("javac"))
	return err == nil
}

func installedIn(folder string) string {
	for _, home := range []string{folder, filepath.Join(folder, "lib", "jvm")} {
		if j := jdk.At(home); j != nil && hasCompiler(j) {
			return j.Home
		}
	}
	return ""
}

func install(feature int, folder string) error {
	for _, tool := range []string{"micromamba", "conda"} {
		if _, err := exec.LookPath(tool); err == nil {
			return runTool(tool, "create", "--yes", "--quiet", "--prefix", folder,
				"--override-channels", "--channel", "conda-forge", fmt.Sprint("openjdk=", feature))
		}
	}
	return installAdoptium(adoptiumAPI, feature, folder)
}

// runTool keeps stdout free for the answer.
func runTool(name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
