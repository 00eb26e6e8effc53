package command

import (
	"bytes"
	"errors"
	"os"
)

// CheckJar gives java's messages for a -jar file that is missing or is no zip file. It reads only the end of the
// file, since the class library is about to parse the whole directory.
func CheckJar(path string) error {
	const (
		endSignature      = "PK\x05\x06"
		maxEndRecordBytes = 22 + 0xFFFF // with the longest comment
	)
	file, err := os.Open(path)
	if err != nil {
		return errors.New("Unable to access jarfile " + path)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil {
		for _, size := range []int64{256, maxEndRecordBytes} {
			tail := make([]byte, min(size, info.Size()))
			if _, err := file.ReadAt(tail, info.Size()-int64(len(tail))); err == nil && bytes.Contains(tail, []byte(endSignature)) {
				return nil
			}
		}
	}
	return errors.New("Invalid or corrupt jarfile " + path)
}
