// Package completion is "dewar completion". Each shell has a small script that asks dewar for the words,
// and the words come from the help text, so that neither can go out of date.
package completion

import (
	"embed"
	"errors"
	"io"
	"slices"
	"strings"
)

//go:embed dewar.bash dewar.zsh dewar.fish
var scripts embed.FS

// Run prints a shell's script or, for "words <line>", what the last word of the line may become.
// flags are the -XX options as they are typed.
func Run(args []string, help string, flags []string, out io.Writer) error {
	if len(args) == 2 && args[0] == "words" {
		for _, word := range candidates(args[1], help, flags) {
			if _, err := io.WriteString(out, word+"\n"); err != nil {
				return err
			}
		}
		return nil
	}
	script, err := scripts.ReadFile("dewar." + strings.Join(args, " "))
	if err != nil {
		return errors.New("dewar completion needs the name of a shell: bash, zsh or fish")
	}
	_, err = out.Write(script)
	return err
}

// candidates is empty where a file's name is wanted.
func candidates(line, help string, flags []string) (words []string) {
	typed := strings.Split(line, " ")[1:]
	if len(typed) == 0 {
		return nil
	}
	current, commands := typed[len(typed)-1], subcommands(help)
	switch {
	case len(typed) == 2 && commands[typed[0]] != nil:
		words = commands[typed[0]]
	case strings.HasPrefix(current, "-XX:"):
		words = slices.Clone(flags)
	case strings.HasPrefix(current, "-"):
		words = append(optionsIn(help), "-jar", "-m", "-XX:")
	case len(typed) == 1:
		for name := range commands {
			words = append(words, name)
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, current) })
	slices.Sort(words)
	return slices.Compact(words)
}

// synopsis is the part of a help line that shows what to type.
func synopsis(line string) []string {
	left, _, _ := strings.Cut(strings.TrimSpace(line), "  ")
	return strings.Fields(left)
}

// subcommands reads lines such as "dewar cache [list | clean]", and returns each command's fixed words.
func subcommands(help string) map[string][]string {
	commands := map[string][]string{}
	for line := range strings.Lines(help) {
		words := synopsis(line)
		if line[0] != ' ' || len(words) < 2 || words[0] != "dewar" || words[1][0] == '[' {
			continue
		}
		commands[words[1]] = []string{}
		for _, word := range words[2:] {
			if word = strings.Trim(word, "[|]"); word != "" && !strings.ContainsAny(word, "<>") {
				commands[words[1]] = append(commands[words[1]], word)
			}
		}
	}
	return commands
}

// optionsIn reads lines such as "    -Xmx<size>, -Xms<size>" and "    -Xverify:all|none".
func optionsIn(help string) (options []string) {
	for line := range strings.Lines(help) {
		if !strings.HasPrefix(line, "    -") || strings.HasPrefix(line, "    -XX:") {
			continue
		}
		for _, word := range synopsis(line) {
			if word[0] != '-' {
				continue
			}
			if end := strings.IndexAny(word, "<[,"); end >= 0 {
				word = word[:end]
			}
			start := strings.IndexAny(word, ":=") + 1
			for choice := range strings.SplitSeq(word[start:], "|") {
				options = append(options, word[:start]+choice)
			}
		}
	}
	return options
}
