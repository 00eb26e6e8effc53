// Command dewar is a Java Virtual Machine that takes java's command line.
package main

import (
	"os"

	"dewar/internal/launcher"
)

func main() { os.Exit(launcher.Main(os.Args[1:])) }
