package classpath

import (
	"bytes"
	"iter"
	"slices"
)

// packageIndex spares a long class path from asking every jar for every class. It covers the start of the path, and
// takes in the next jar once fruitless searches of that jar have cost as much as listing it would.
type packageIndex struct {
	covered int
	jars    map[string][]int // the places in Search.opened of those that have a package
	always  []int            // and of sources whose packages cannot be listed
}

// bytesPerProbe is how much of a jar's directory can be listed in the time of one search.
const bytesPerProbe = 64

func folderOf(name []byte) []byte { return name[:bytes.LastIndexByte(name, '/')+1] }

func (x *packageIndex) extend(opened []*Source) {
	for ; x.covered < len(opened); x.covered++ {
		source := opened[x.covered]
		if source.jar == nil || source.unsure || len(source.versions) > 0 {
			x.always = append(x.always, x.covered)
			continue
		}
		if int(source.misses.Load()) < len(source.jar.directory)/bytesPerProbe {
			return
		}
		for e := range source.jar.entries() {
			if places := x.jars[string(folderOf(e.name()))]; len(places) == 0 || places[len(places)-1] != x.covered {
				x.jars[string(folderOf(e.name()))] = append(places, x.covered)
			}
		}
	}
}

// candidates yields, in the order of search, the sources that may have a file.
func (s *Search) candidates(file []byte) iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		const fewSources = 16
		var buffer [16]int
		s.mutex.Lock()
		if len(s.opened) > fewSources {
			s.index.extend(s.opened)
		}
		opened, covered := s.opened, s.index.covered
		places := append(append(buffer[:0], s.index.jars[string(folderOf(file))]...), s.index.always...)
		s.mutex.Unlock()
		slices.Sort(places)
		for _, place := range places {
			if !yield(opened[place]) {
				return
			}
		}
		s.sourcesFrom(covered, yield)
	}
}
