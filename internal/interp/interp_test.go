package interp_test

import (
	"testing"

	"dewar/internal/baseline/enginetest"
)

func interpret(*enginetest.Machine) {}

func TestPrograms(t *testing.T) { enginetest.Check(t, interpret) }

func TestProfiling(t *testing.T) { enginetest.CheckProfiling(t, interpret) }
