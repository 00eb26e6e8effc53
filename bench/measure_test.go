package main

import (
	"bytes"
	"testing"

	"dewar/internal/jdk"
)

func TestPeakMemoryIsTheChildsOwn(t *testing.T) {
	const ownMiB = 200
	if filled := bytes.Repeat([]byte{1}, ownMiB<<20); bytes.IndexByte(filled, 0) >= 0 {
		t.Fatal("the memory was not touched")
	}
	s, err := (&comparison{dir: t.TempDir(), jdk: &jdk.JDK{}}).measure([]string{"true"})
	if err != nil || s.peakMiB > ownMiB/2 {
		t.Errorf("true took %d MiB; error %v", s.peakMiB, err)
	}
}
