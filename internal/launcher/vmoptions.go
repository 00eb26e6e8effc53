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
		if option, file, _ := strings.Cut(arg, "="); option == "-XX:VMOptionsFile" || option == "-XX:Flags" || option == "-XX:CompileCommandFile" {
			if words, err = optionsIn(option, file); err != nil {
				return nil, err
			}
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}

// optionsIn returns the VM options that an option's file stands for.
func optionsIn(option, file string) (words []string, err error) {
	text, err := readOptionFile(file, "Could not open options file '"+file+"'")
	switch text = strings.TrimPrefix(text, byteOrderMark); {
	case err != nil:
		return nil, err
	case option == "-XX:Flags":
		for _, flag := range splitArgumentFile(text) {
			words = append(words, "-XX:"+flag)
		}
	case option == "-XX:CompileCommandFile":
		for line := range strings.Lines(text) {
			if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
				words = append(words, "-XX:CompileCommand="+strings.Join(strings.Fields(line), " "))
			}
		}
	default:
		return splitOptions(text, file)
	}
	return words, nil
}
