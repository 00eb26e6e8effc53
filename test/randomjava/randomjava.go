// Package randomjava writes small random programs whose results the specifications fix, as Java source or as class files.
//
// The grammars in java, bytecode and references say what the programs are made of. Each is a subclass of Driver, which runs any
// number of them in one VM and prints a checksum for each.
package randomjava

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"dewar/test/randomjava/grammar"
)

// Drivers has the sources of the classes that run the programs.
//
//go:embed *.java
var Drivers embed.FS

//go:embed java bytecode references
var grammars embed.FS

// self stands for a program's class name in its text.
const self = "SELF"

// A Family is a kind of program.
type Family struct {
	Name string
	// Extension is that of the files, ".java" or ".class".
	Extension string

	superclass string
	grammar    func() grammar.Grammar
	start      string
	size       int // about the most productions in a program; larger ones cost more than they find
}

// The families.
var (
	Java       = &Family{"Java", ".java", "Driver", javaGrammar, "program", 500}
	ArrayLoops = &Family{"ArrayLoops", ".java", "Driver", javaGrammar, "arrayLoopProgram", 500}
	Bytecode   = &Family{"Bytecode", ".class", "Driver", readGrammar("bytecode"), "program", 500}
	References = &Family{"References", ".java", "References", readGrammar("references"), "program", 26}

	javaGrammar = readGrammar("java")
)

func readGrammar(folder string) func() grammar.Grammar {
	return sync.OnceValue(func() grammar.Grammar {
		var source []byte
		names, _ := fs.Glob(grammars, folder+"/*")
		for _, name := range names {
			text, _ := grammars.ReadFile(name)
			source = append(source, text...)
		}
		return grammar.Parse(string(source))
	})
}

// Program is one program.
type Program struct {
	*Family
	Text grammar.Text
}

// Generate returns the program for a seed.
func (f *Family) Generate(seed uint64) Program {
	return Program{f, f.grammar().Generate(f.start, seed, f.size)}
}

// Listing returns the program for a person to read. Its class name must begin with Random.
func (p Program) Listing(class string) string {
	text := strings.ReplaceAll(p.Text.String(), self, class)
	if p.Family == Bytecode {
		return listBytecode(text)
	}
	return listJava(class, p.superclass, text)
}

// File returns the program's source file or class file.
func (p Program) File(class string) []byte {
	if p.Family == Bytecode {
		return assemble(class, p.Listing(class))
	}
	return []byte(p.Listing(class))
}
