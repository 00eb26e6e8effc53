package xlog

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Configure applies what follows "-Xlog:", which is selections:output:decorators:options with any part left out.
// It returns the selections that ask for messages that dewar does not have. parseSize reads a size such as 20M.
func (l *Log) Configure(text string, parseSize func(string) (uint64, bool)) (unserved []string, err error) {
	switch text {
	case "disable":
		l.outputs = nil
		l.enabled.Store(0)
		return nil, nil
	case "async", "async:drop", "async:stall": // these only say which thread writes
		return nil, nil
	}
	parts := append(splitOutsideQuotes(text), "", "", "")
	if len(parts) > 7 {
		return nil, errors.New("it has more than four parts")
	}
	o := l.outputNamed(outputName(parts[1]))
	if parts[0] == "" {
		parts[0] = "all"
	}
	for selection := range strings.SplitSeq(parts[0], ",") {
		topics, on, err := parseSelection(selection)
		if err != nil {
			return nil, err
		}
		if l.route(o, topics, on); on && topics == 0 {
			unserved = append(unserved, selection)
		}
	}
	return unserved, errors.Join(o.setDecorators(parts[2]), o.setOptions(parts[3], parseSize))
}

func splitOutsideQuotes(text string) []string {
	parts := []string{""}
	for i, piece := range strings.Split(text, `"`) {
		pieces := []string{piece}
		if i%2 == 0 {
			pieces = strings.Split(piece, ":")
		}
		parts[len(parts)-1] += pieces[0]
		parts = append(parts, pieces[1:]...)
	}
	return parts
}

func outputName(text string) string {
	switch text {
	case "", "stdout":
		return "stdout"
	case "stderr":
		return text
	}
	return "file=" + strings.TrimPrefix(text, "file=")
}

// parseSelection reads tag+tag*=level. Without the star, a topic must have those tags and no others.
func parseSelection(text string) (topics Topics, on bool, err error) {
	pattern, level, _ := strings.Cut(strings.ToLower(text), "=")
	switch level {
	case "", "info", "debug", "trace":
		on = true
	case "warning", "error", "off":
	default:
		return 0, false, errors.New("there is no level '" + level + "'")
	}
	pattern, orMore := strings.CutSuffix(pattern, "*")
	wanted := strings.Split(pattern, "+")
	for bit, joined := range topicTags {
		tags := strings.Split(joined, ",")
		hasAll := !slices.ContainsFunc(wanted, func(tag string) bool { return !slices.Contains(tags, tag) })
		if pattern == "all" || hasAll && (orMore || len(tags) == len(wanted)) {
			topics |= 1 << bit
		}
	}
	return topics, on, nil
}

func (o *output) setDecorators(text string) error {
	if text == "" {
		return nil
	}
	o.decorators = []string{}
	for word := range strings.SplitSeq(strings.ToLower(text), ",") {
		if name := decoratorNamed(word); name != "" {
			o.decorators = append(o.decorators, name)
		} else if word != "none" {
			return errors.New("there is no decorator '" + word + "'")
		}
	}
	return nil
}

func (o *output) setOptions(text string, parseSize func(string) (uint64, bool)) error {
	for option := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		ok := false
		switch key, value, _ := strings.Cut(option, "="); key {
		case "filecount":
			count, err := strconv.Atoi(value)
			o.file.count, ok = count, err == nil && count >= 0 && count <= mostFiles
		case "filesize":
			o.file.limitBytes, ok = parseSize(value)
		case "foldmultilines": // no message has two lines
			ok = true
		}
		if !ok {
			return errors.New("the option '" + option + "' is not valid")
		}
	}
	return nil
}
