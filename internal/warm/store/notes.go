package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const maxReasons = 200 // for each topic

type notes []*Topic

// Topic counts one kind of reuse, such as "code", for the dewar cache command. A nil *Topic counts nothing.
type Topic struct {
	store        *Store
	name         string
	hits, misses atomic.Uint64
	reasons      []string
}

// Topic starts a count. Callers keep the result.
func (s *Store) Topic(name string) *Topic {
	if !s.Writable() {
		return nil
	}
	t := &Topic{store: s, name: name}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.notes = append(s.notes, t)
	return t
}

// Hit counts something that was reused.
func (t *Topic) Hit() {
	if t != nil {
		t.hits.Add(1)
	}
}

// Miss counts something that the cache did not have.
func (t *Topic) Miss() {
	if t != nil {
		t.misses.Add(1)
	}
}

// Reject counts something that was stored but could not be used, and says why: "Foo.bar", "Baz changed".
func (t *Topic) Reject(subject, reason string) {
	if t == nil {
		return
	}
	t.Miss()
	t.store.mutex.Lock()
	defer t.store.mutex.Unlock()
	if len(t.reasons) < maxReasons {
		t.reasons = append(t.reasons, subject+": "+reason)
	}
}

// Report is what a run reused. It is kept for the last run that learned something or fared differently.
type Report struct {
	Program, JDK string
	Time         time.Time
	Counts       []Count
}

// Count is the outcome of a Topic.
type Count struct {
	Topic        string
	Hits, Misses uint64
	Reasons      []string
}

func (s *Store) report() *Report {
	r := &Report{Program: s.config.Program, JDK: s.config.JDK, Time: s.config.now()}
	if s.IsOtherBuild(Program) {
		r.Counts = append(r.Counts, Count{Topic: "files", Misses: 1, Reasons: []string{"all but profiles: dewar or the CPU changed"}})
	}
	if f := s.files[Program]; f != nil && f.damaged.Load() {
		r.Counts = append(r.Counts, Count{Topic: "records", Misses: 1, Reasons: []string{"some were damaged"}})
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, t := range s.notes {
		r.Counts = append(r.Counts, Count{t.name, t.hits.Load(), t.misses.Load(), t.reasons})
	}
	return r
}

// HitPercent is the share of all lookups that hit.
func (r *Report) HitPercent() int {
	var hits, all uint64
	for _, c := range r.Counts {
		hits, all = hits+c.Hits, all+c.Hits+c.Misses
	}
	return int(100 * hits / cmp.Or(all, 1))
}

func (r *Report) hasReasons() bool {
	return slices.ContainsFunc(r.Counts, func(c Count) bool { return len(c.Reasons) > 0 })
}

// isNews reports whether the stored report would mislead, so that this one is worth a write of its own.
func (r *Report) isNews(stored []byte) bool {
	const slackPercent = 10
	old := decodeReport(stored)
	change := r.HitPercent() - old.HitPercent()
	return max(change, -change) > slackPercent || r.hasReasons() != old.hasReasons()
}

func (r *Report) encode() (data []byte) {
	number := func(n uint64) { data = binary.AppendUvarint(data, n) }
	text := func(s string) { number(uint64(len(s))); data = append(data, s...) }
	text(r.Program)
	text(r.JDK)
	number(uint64(r.Time.Unix()))
	for _, c := range r.Counts {
		text(c.Topic)
		number(c.Hits)
		number(c.Misses)
		text(strings.Join(c.Reasons, "\x00"))
	}
	return data
}

func decodeReport(data []byte) *Report {
	number := func() uint64 {
		n, size := binary.Uvarint(data)
		if size <= 0 {
			size = len(data)
		}
		data = data[size:]
		return n
	}
	text := func() string {
		size := number()
		s := string(data[:min(size, uint64(len(data)))])
		data = data[len(s):]
		return s
	}
	r := &Report{Program: text(), JDK: text(), Time: time.Unix(int64(number()), 0)}
	for len(data) > 0 {
		c := Count{Topic: text(), Hits: number(), Misses: number()}
		c.Reasons = strings.FieldsFunc(text(), func(r rune) bool { return r == 0 })
		r.Counts = append(r.Counts, c)
	}
	return r
}

// Report reads the report of a program's file, without counting as a use of it.
func (e Entry) Report() (*Report, error) {
	fd, err := unix.Open(e.Path, unix.O_RDONLY|unix.O_NOATIME|openFlags, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	f, err := readFile(fd, mapBytes)
	if err != nil {
		return nil, err
	}
	defer f.unmap()
	for scope := range scopes {
		if data := f.get(name{Kind: report, Scope: scope}); data != nil {
			return decodeReport(data), nil
		}
	}
	return nil, errors.New("it has no report")
}
