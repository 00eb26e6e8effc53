package command

import (
	"errors"
	"io"
	"slices"
	"strings"

	"dewar/internal/options"
)

// VMOptions surrounds the command's VM arguments with those of the environment, and parses them all.
func VMOptions(vmArgs []string, lookupEnv func(string) (string, bool), notes io.Writer) (*options.Options, error) {
	before, err := variableArguments("JAVA_TOOL_OPTIONS", lookupEnv, notes)
	if err != nil {
		return nil, err
	}
	after, err := variableArguments("_JAVA_OPTIONS", lookupEnv, notes)
	if err != nil {
		return nil, err
	}
	all, err := expandOptionFiles(slices.Concat(before, vmArgs, after))
	if err != nil {
		return nil, err
	}
	return options.Parse(all)
}

func variableArguments(name string, lookupEnv func(string) (string, bool), notes io.Writer) ([]string, error) {
	value, _ := lookupEnv(name)
	if value == "" {
		return nil, nil
	}
	_, _ = io.WriteString(notes, "Picked up "+name+": "+value+"\n")
	return splitOptions(value, name)
}

func splitOptions(text, origin string) ([]string, error) {
	words, ok := splitVariable(text)
	if !ok {
		return nil, errors.New("Unmatched quote in " + origin)
	}
	return words, nil
}

// optionFiles are the options that name a file of further options. A file may name only those of later kinds.
var optionFiles = [...]struct {
	prefix string
	split  func(text, path string) ([]string, error)
	// goesFirst says that any other source overrides the file, wherever it is named.
	goesFirst bool
}{
	{"-XX:VMOptionsFile=", splitOptions, false},
	{"-XX:Flags=", splitFlags, true},
	{"-XX:CompileCommandFile=", splitCompileCommands, false},
}

func expandOptionFiles(args []string) ([]string, error) {
	for stage, kind := range optionFiles {
		var first, rest []string
		for _, arg := range args {
			path, isFile := strings.CutPrefix(arg, kind.prefix)
			if !isFile {
				rest = append(rest, arg)
				continue
			}
			words, err := optionsIn(path, stage)
			if err != nil {
				return nil, err
			}
			if len(first)+len(rest)+len(words) > options.MaxArguments {
				return nil, options.ErrTooMany
			}
			if kind.goesFirst {
				first = append(first, words...)
			} else {
				rest = append(rest, words...)
			}
		}
		args = append(first, rest...)
	}
	return args, nil
}

// optionsIn returns the VM options in a file of the kind optionFiles[stage].
func optionsIn(path string, stage int) ([]string, error) {
	text, err := readOptionFile(path, "Could not open options file '"+path+"'")
	if err != nil {
		return nil, err
	}
	words, err := optionFiles[stage].split(text, path)
	for _, word := range words {
		for _, kind := range optionFiles[:stage+1] {
			if strings.HasPrefix(word, kind.prefix) {
				return nil, errors.New("The option '" + word + "' may not be in the options file '" + path + "'")
			}
		}
	}
	return words, err
}

func splitFlags(text, _ string) ([]string, error) {
	words := splitArgumentFile(text)
	for i := range words {
		words[i] = "-XX:" + words[i]
	}
	return words, nil
}

func splitCompileCommands(text, _ string) (words []string, err error) {
	for line := range strings.Lines(text) {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" && len(words) <= options.MaxArguments {
			words = append(words, "-XX:CompileCommand="+strings.TrimSpace(strings.ReplaceAll(line, "\t", " ")))
		}
	}
	return words, nil
}
