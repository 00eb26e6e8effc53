package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const adoptiumAPI = "https://api.adoptium.net/v3"

// installAdoptium unpacks the latest build into a folder, which appears only once it is verified and whole.
func installAdoptium(api string, feature int, folder string) error {
	listing, err := download(fmt.Sprintf("%s/assets/latest/%d/hotspot?os=linux&architecture=x64&image_type=jdk", api, feature))
	if err != nil {
		return err
	}
	var builds []struct {
		Binary struct {
			Package struct{ Link, Checksum string }
		}
	}
	if err := json.Unmarshal(listing, &builds); err != nil || len(builds) == 0 {
		return errors.Join(fmt.Errorf("%s lists no build", api), err)
	}
	build := builds[0].Binary.Package
	archive, err := download(build.Link)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(archive)); sum != build.Checksum {
		return fmt.Errorf("%s has checksum %s, not the published %s", build.Link, sum, build.Checksum)
	}
	return unpack(archive, folder)
}

func download(url string) ([]byte, error) {
	response, err := (&http.Client{Timeout: 30 * time.Minute}).Get(url)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

func unpack(archive []byte, folder string) error {
	staging := folder + ".partial"
	defer func() { _ = os.RemoveAll(staging) }()
	file, home := filepath.Join(staging, "jdk.tar.gz"), filepath.Join(staging, "home")
	if err := errors.Join(os.MkdirAll(home, 0o755), os.WriteFile(file, archive, 0o644)); err != nil {
		return err
	}
	if err := runTool("tar", "-xzf", file, "-C", home, "--strip-components=1", "--no-same-owner"); err != nil {
		return err
	}
	return os.Rename(home, folder)
}
