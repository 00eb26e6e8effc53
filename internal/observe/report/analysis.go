package report

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"dewar/internal/observe/listing"
	"dewar/internal/observe/printable"
	"dewar/internal/observe/sampler"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
)

// analysis turns a recording into a page.
type analysis struct {
	*recording
	page *page
	end  time.Duration
	// disassembling takes as long as all the rest.
	disassembling sync.WaitGroup

	methods     map[*vm.Method]*methodRecord
	names       map[string]int
	methodNames map[*vm.Method]int
}

// methodRecord is what a run knows of a method. Its own time includes that of what was inlined into it, but not
// the runtime's: a collection is not the work of the method that happens to set it off.
type methodRecord struct {
	*vm.Method
	self            byTier
	total           time.Duration
	samples         int
	lastSample      int
	compilations    []*compilation
	deoptimisations []*loss
}

func (r *recording) page() *page {
	defer reading.Begin().End()
	r.mu.Lock()
	defer r.mu.Unlock()
	a := &analysis{recording: r, end: vm.Uptime(), methods: map[*vm.Method]*methodRecord{}, names: map[string]int{}, methodNames: map[*vm.Method]int{}}
	a.page = &page{Length: milliseconds(a.end), Samples: len(r.samples)}
	for tier := range sampler.TierCount {
		a.page.Tiers = append(a.page.Tiers, tier.Title())
	}
	slices.SortFunc(r.samples, func(a, b sample) int { return cmp.Compare(a.at, b.at) })
	a.sumSamples()
	a.listCompilations()
	losses := a.reckonLosses()
	a.drawTimeline(losses)
	a.drawFlame()
	a.find(losses)
	a.describeHotMethods()
	a.page.Profile = a.profile()
	a.disassembling.Wait()
	return a.page
}

func (a *analysis) method(m *vm.Method) *methodRecord {
	if a.methods[m] == nil {
		a.methods[m] = &methodRecord{Method: m, lastSample: -1}
	}
	return a.methods[m]
}

// name returns the index of a text in the page's Names.
func (a *analysis) name(text string) int {
	index, known := a.names[text]
	if !known {
		index, a.page.Names = len(a.page.Names), append(a.page.Names, text)
		a.names[text] = index
	}
	return index
}

func (a *analysis) methodName(m *vm.Method) int {
	index, known := a.methodNames[m]
	if !known {
		index = a.name(listing.MethodName(m))
		a.methodNames[m] = index
	}
	return index
}

func (a *analysis) sumSamples() {
	for i, s := range a.samples {
		a.page.CPU.add(s.tier, s.cpu)
		if running := s.leaf.running(); running != nil && (s.tier != sampler.Runtime || running == s.leaf) {
			m := a.method(running.Method)
			m.self.add(s.tier, s.cpu)
			if m.samples++; running.code != nil && running.code.stored {
				a.page.StoredCPU += milliseconds(s.cpu)
			}
		}
		for f := range s.leaf.frames {
			if f.Method == nil {
				continue
			}
			if m := a.method(f.Method); m.lastSample != i {
				m.total, m.lastSample = m.total+s.cpu, i
			}
		}
	}
}

// compilationTable is in columns, which keeps a long one small.
type compilationTable struct {
	At    []float64 `json:"at"`
	Took  []float64 `json:"took"`
	Name  []int     `json:"name"`
	Tier  []int     `json:"tier"`
	Bytes []int     `json:"bytes"`
	Note  []int     `json:"note"`
}

func (a *analysis) listCompilations() {
	t := &a.page.Compilations
	for _, c := range a.compilations {
		m := a.method(c.Method)
		m.compilations = append(m.compilations, c)
		t.At, t.Took = append(t.At, milliseconds(c.ended).number()), append(t.Took, milliseconds(c.ended-c.began).number())
		t.Name, t.Tier, t.Bytes = append(t.Name, a.methodName(c.Method)), append(t.Tier, c.Tier), append(t.Bytes, c.bytes)
		t.Note = append(t.Note, a.name(c.note()))
	}
}

func (c *compilation) note() (note string) {
	switch {
	case c.failure != nil:
		return "failed: " + printable.Text(c.failure.Error())
	case c.stored && c.Loop >= 0:
		note = "from the warm cache, "
	case c.stored:
		return "from the warm cache"
	}
	if c.Loop >= 0 {
		note += "for the loop at " + listing.Source(vm.Position{Method: c.Method, BCI: c.Loop})
	}
	return note
}

func (c *compilation) isOptimised() bool { return c.Tier == 4 && c.failure == nil }

// sortedBy returns the values of a map, the heaviest first.
func sortedBy[K comparable, V any, W cmp.Ordered](all map[K]V, weight func(V) W) (sorted []V) {
	for _, v := range all {
		sorted = append(sorted, v)
	}
	slices.SortFunc(sorted, func(a, b V) int { return cmp.Compare(weight(b), weight(a)) })
	return sorted
}
