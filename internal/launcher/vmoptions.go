package launcher

import (
	"errors"
	"io"
	"slices"
	"strings"

	"dewar/internal/options"
)

// vmOptions surrounds the command's VM arguments with those of the environment, and parses them all.
func vmOptions(vmArgs []string, lookupEnv func(string) (string, bool), notes io.Writer) (*options.Options, error) {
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
	say(notes, "Picked up "+name+": "+value)
	return splitOptions(value, name)
}

func splitOptions(text, origin string) ([]string, error) {
	words, ok := splitVariable(text)
	if !ok {
		return nil, errors.New("Unmatched quote in " + origin)
	}
	return words, nil
}

func expandOptionFiles(args []string) (expanded []string, err error) {
	for _, arg := range args {
		words := []string{arg}
		if file, ok := strings.CutPrefix(arg, "-XX:VMOptionsFile="); ok {
			content, err := readOptionFile(file, "Could not open options file '"+file+"'")
			if err != nil {
				return nil, err
			}
			if words, err = splitOptions(strings.TrimPrefix(content, byteOrderMark), file); err != nil {
				return nil, err
			}
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}
