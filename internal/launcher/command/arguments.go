package command

import (
	"errors"
	"slices"
	"strings"

	"dewar/internal/textfile"
)

// Variable holds arguments that go before the command line's.
const Variable = "JDK_JAVA_OPTIONS"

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
		return nil, errors.New("Unmatched quote in environment variable " + Variable)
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
		words := splitArgumentFile(content)
		if len(words) > maxWords {
			return nil, errors.New("the argument file " + file + " has more arguments than the limit of 1,000,000")
		}
		expanded := make([]argument, 0, len(words)+len(q.pending))
		for _, text := range words {
			expanded = append(expanded, argument{text, a.text, a.fromVariable})
		}
		q.pending = append(expanded, q.pending...)
	}
	return nil, nil
}

// readOptionFile has java's complaint for a file that cannot be opened.
func readOptionFile(path, complaint string) (string, error) {
	text, err := textfile.Read(path)
	if _, isRead := errors.AsType[textfile.ContentError](err); isRead {
		return "", errors.New("the argument file " + err.Error())
	} else if err != nil {
		return "", errors.New(complaint)
	}
	return text, nil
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
	return errors.New("Option " + option + " is not allowed in environment variable " + Variable)
}
