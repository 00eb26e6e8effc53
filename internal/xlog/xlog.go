// Package xlog is the log that -Xlog configures: which topics go to which streams and files, and how lines begin.
package xlog

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Topics is a set of kinds of message. All messages have the level "info".
type Topics uint32

// The topics.
const (
	GC Topics = 1 << iota
	ClassLoad
	ClassUnload
	Safepoint
	CodeCache

	Classes = ClassLoad | ClassUnload
)

// topicTags is in the order of the topics' bits.
var topicTags = [...]string{"gc", "class,load", "class,unload", "safepoint", "codecache"}

// Log has no outputs until it is configured.
type Log struct {
	enabled atomic.Uint32 // the topics of all outputs
	mu      sync.Mutex
	outputs []*output
	opened  time.Time
}

type output struct {
	name       string // "stdout", "stderr" or "file=..."
	topics     Topics
	decorators []string // nil is the default
	file       rotatingFile
}

// Enabled reports whether any output takes one of the topics.
func (l *Log) Enabled(topics Topics) bool { return Topics(l.enabled.Load())&topics != 0 }

// IsVerbose reports whether the standard output takes one of the topics.
func (l *Log) IsVerbose(topics Topics) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.outputNamed("stdout").topics&topics != 0
}

// SetVerbose turns topics on or off on the standard output. It may be called at any time.
func (l *Log) SetVerbose(topics Topics, on bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.route(l.outputNamed("stdout"), topics, on)
}

func (l *Log) route(to *output, topics Topics, on bool) {
	if to.topics &^= topics; on {
		to.topics |= topics
	}
	var all Topics
	for _, o := range l.outputs {
		all |= o.topics
	}
	l.enabled.Store(uint32(all))
}

func (l *Log) outputNamed(name string) *output {
	for _, o := range l.outputs {
		if o.name == name {
			return o
		}
	}
	o := &output{name: name, file: rotatingFile{count: 5, limitBytes: 20 << 20}}
	l.outputs = append(l.outputs, o)
	return o
}

// Open creates the log's files and starts its clock.
func (l *Log) Open() error {
	l.opened = time.Now()
	for _, o := range l.outputs {
		if name, isFile := strings.CutPrefix(o.name, "file="); isFile {
			if err := o.file.open(strings.ReplaceAll(WithPID(name), "%t", l.opened.Format("2006-01-02_15-04-05"))); err != nil {
				return fmt.Errorf("could not open the log file: %w", err)
			}
		}
	}
	return nil
}

// WithPID replaces %p by the id of this process, as options that name a file or a command do.
func WithPID(text string) string { return strings.ReplaceAll(text, "%p", strconv.Itoa(os.Getpid())) }

// Printf logs one line of a topic. A line that cannot be written is lost, and the program goes on.
func (l *Log) Printf(topic Topics, format string, args ...any) {
	if !l.Enabled(topic) {
		return
	}
	message, now := fmt.Sprintf(format, args...), time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.outputs {
		if o.topics&topic != 0 {
			_, _ = io.WriteString(o.writer(), decorate(o.decorators, topic, now, now.Sub(l.opened))+message+"\n")
		}
	}
}

func (o *output) writer() io.Writer {
	switch o.name {
	case "stdout":
		return os.Stdout
	case "stderr":
		return os.Stderr
	}
	return &o.file
}
