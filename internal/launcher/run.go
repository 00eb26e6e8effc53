package launcher

import (
	"errors"

	"dewar/internal/jdk"
	"dewar/internal/options"
)

func runVM(*command, *options.Options, *jdk.JDK) int {
	return fail(errors.New("this build has no runtime to start"))
}
