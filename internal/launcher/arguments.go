package launcher

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

const launcherVariable = "JDK_JAVA_OPTIONS"

// An argument remembers where it came from, because that limits what it may be.
type argument struct {
	text         string
	file         string // the @file that held it
	fromVariable bool   // from JDK_JAVA_OPTIONS, directly or through a file
}

// argumentQueue expands @files one at a time, since those after the main class belong to the program.
type argumentQueue struct {
	pending      []argument
	filesIgnored bool
}

func newArgumentQueue(variable string, commandLine []string) (*argumentQueue, error) {
	words, ok := splitVariable(variable)
	if !ok {
		return nil, errors.New("Unmatched quote in environment variable " + launcherVariable)
	}
	q := &argumentQueue{}
	for i, text := range slices.Concat(words, commandLine) {
		q.pending = append(q.pending, argument{text: text, fromVariable: i < len(words)})
	}
	return q, nil
}

// next takes an argument that is meant for the launcher. It returns nil at the end.
func (q *argumentQueue) next() (*argument, error) {
	for len(q.pending) > 0 {
		a := q.pending[0]
		q.pending = q.pending[1:]
		file, isFile := strings.CutPrefix(a.text, "@")
		if !isFile || file == "" || a.file != "" || q.filesIgnored {
			return &a, nil
		}
		if file[0] == '@' {
			a.text = file
			return &a, nil
		}
		content, err := readOptionFile(file, "could not open `"+file+"'")
		if err != nil {
			return nil, err
		}
		var expanded []argument
		for _, text := range splitArgumentFile(content) {
			expanded = append(expanded, argument{text, a.text, a.fromVariable})
		}
		q.pending = append(expanded, q.pending...)
	}
	return nil, nil
}

// readOptionFile reads a file of arguments, which may be a pipe or a device that never ends.
func readOptionFile(path, complaint string) (string, error) {
	const maxBytes = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", errors.New(complaint)
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return "", errors.New(complaint)
	}
	if len(content) > maxBytes {
		return "", errors.New("the argument file " + path + " is larger than the limit of 64 MiB")
	}
	return string(content), nil
}

// rest takes the program's arguments.
func (q *argumentQueue) rest() (texts []string) {
	for _, a := range q.pending {
		texts = append(texts, a.text)
	}
	return texts
}

// onlyOnCommandLine refuses an option that would make every launch do something else than it was asked.
func (a *argument) onlyOnCommandLine() error {
	if !a.fromVariable {
		return nil
	}
	option := a.text
	if a.file != "" {
		option += " in " + a.file
	}
	return errors.New("Option " + option + " is not allowed in environment variable " + launcherVariable)
}
