package store

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"
	"time"
)

// Background saves come at growing intervals: a program learns most at its start.
const (
	firstSaveAfter  = 2 * time.Second
	maxSaveInterval = time.Minute
)

func (s *Store) saveAfter(interval time.Duration) {
	time.AfterFunc(interval, func() {
		_ = s.Save()
		s.saveAfter(min(interval+interval/2, maxSaveInterval))
	})
}

// Save writes what has been learned so far to the automatic cache.
func (s *Store) Save() error { return s.save(false) }

// Close makes the final save. Records can still be read afterwards.
func (s *Store) Close() error { return s.save(true) }

func (s *Store) save(final bool) error {
	if !s.Writable() || s.WritesAOT() && !final {
		return nil
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.closed {
		return nil
	}
	s.closed = final
	s.mutex.Lock()
	callbacks := s.callbacks
	s.mutex.Unlock()
	for _, callback := range callbacks {
		callback(final)
	}
	changes := s.takeChanges()
	if r := s.report(); len(changes[Program])+len(changes[Shared]) > 0 || final && r.isNews(s.GetIn(Program, report, Key{})) {
		changes[Program] = append(changes[Program], entry{name: name{Kind: report}, value: r.encode(), day: dayOf(s.config.now())})
	}
	if path := s.config.Output; path != "" {
		return s.replace(path, path+"."+strconv.Itoa(os.Getpid())+temporarySuffix, 0o644, withoutDeletions(slices.Concat(changes[:]...)))
	}
	if len(changes[Program]) == 0 {
		return nil
	}
	err := s.saveToDirectory(changes)
	if errors.Is(err, errBusy) {
		s.putBack(changes)
	}
	return err
}

// takeChanges returns the pending records that differ from what this run found or has saved, in the order they were put.
func (s *Store) takeChanges() (changes [scopes][]entry) {
	s.mutex.Lock()
	pending := s.pending
	s.pending = map[name]entry{}
	s.mutex.Unlock()
	today := dayOf(s.config.now())
	for n, e := range pending {
		if s.changed[n] || !sameValue(e.value, s.GetIn(n.Scope, n.Kind, n.Key)) {
			e.day, s.changed[n] = today, true
			changes[n.Scope] = append(changes[n.Scope], e)
		}
	}
	for _, entries := range changes {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	}
	return changes
}

func (s *Store) putBack(changes [scopes][]entry) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, e := range slices.Concat(changes[:]...) {
		if _, newer := s.pending[e.name]; !newer && e.Kind != report {
			s.pending[e.name] = e
		}
	}
}

func withoutDeletions(entries []entry) []entry {
	return slices.DeleteFunc(entries, func(e entry) bool { return e.value == nil })
}

func (s *Store) saveToDirectory(changes [scopes][]entry) error {
	unlock, err := lockDirectory(s.config.Directory)
	if err != nil {
		return err
	}
	defer unlock()
	shared := make(chan error, 1) // the exit waits for both files
	go func() { shared <- s.update(Shared, changes[Shared]) }()
	err = errors.Join(s.update(Program, changes[Program]), <-shared)
	evict(s.config.Directory, s.config.limit(), s.paths[:])
	return err
}

// update merges entries into a scope's file as it is now, which other runs may have changed.
func (s *Store) update(scope Scope, entries []entry) error {
	path := s.paths[scope]
	if len(entries) == 0 {
		return nil
	}
	if to, err := os.OpenFile(path, os.O_RDWR|openFlags, 0); err == nil {
		defer func() { _ = to.Close() }()
		if old, err := s.mapPrivateFile(int(to.Fd())); err == nil {
			defer old.unmap()
			if old.Build == s.build {
				entries = slices.DeleteFunc(entries, func(e entry) bool { return sameValue(e.value, old.get(e.name)) })
			}
			if len(entries) == 0 {
				return nil
			}
			if !s.needsRewrite(old, scope, entries) {
				return appendTo(to, old, entries)
			}
			entries = append(s.survivors(old, scope, entries), entries...)
		}
	}
	return s.replace(path, path+temporarySuffix, 0o600, withoutDeletions(entries))
}
