package vm

import (
	"cmp"
	"sync/atomic"
	"time"

	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/options"
	"dewar/internal/warm/store"
	"dewar/internal/xlog"
)

// On another core, an internal thread repeats the loading and linking of the program's last run, as far as that
// needs no Java code. Its plan is the number of methods in it, and then steps, which start with operand<<stepBits | kind.
const (
	classStep = iota + 1 // of a loader; a QuietName and a Key follow. It numbers the class.
	linkStep             // in a numbered class; index<<16 | bci follows
	awaitStep            // for a bootStage

	stepBits = 2
	// wholeMethod is no instruction's index. It stands for preparing the method.
	wholeMethod = 1<<16 - 1
)

type bootStage = uint32

const (
	canThrow bootStage = iota
	hasModules
	bootStages
)

// linkEvent is kept only for classes that are never unloaded.
type linkEvent struct{ atomic.Uint64 }

// read returns no class for an event that is still being noted.
func (e *linkEvent) read() (class meta.ClassID, place uint32) {
	both := e.Load()
	return meta.ClassID(both >> 32), uint32(both)
}

var ahead struct {
	stage    atomic.Uint32 // the number reached
	reached  event
	progress [bootStages]progress
	// beforeGraph is set by a run that stores the module graph, which the next will not build.
	beforeGraph *progress
	outdated    atomic.Bool

	// events is mapped, so that noting one takes no lock and copies nothing. It is empty if no plan can be saved.
	events     []linkEvent
	eventCount atomic.Int64
}

const maxLinkEvents = 2 << 20

func noteLinked(m *Method, bci int) {
	if m.Class.cohort == nil && ahead.events != nil {
		if i := ahead.eventCount.Add(1) - 1; i < maxLinkEvents {
			ahead.events[i].Store(uint64(m.Meta.Class)<<32 | uint64(m.Meta.Index<<16) | uint64(bci))
		}
	}
}

func linkEvents() []linkEvent {
	return ahead.events[:min(ahead.eventCount.Load(), maxLinkEvents)]
}

// progress counts what has been done.
type progress struct{ classes, events int }

func progressNow() *progress { return &progress{len(definedClasses()), len(linkEvents())} }

func reachBootStage(stage bootStage) {
	ahead.progress[stage] = *progressNow()
	ahead.stage.Store(stage + 1)
	ahead.reached.signal()
}

// firstPlanAfter spares a short run the plans that its last would replace.
const firstPlanAfter = 3 * time.Second

func startLoadingAhead() {
	plan, planned := wordsOf(Cache.GetIn(store.Program, store.Plan, store.Key{})), 0
	if len(plan) > 0 {
		planned = int(plan.next())
	}
	if Cache.Writable() {
		if at, err := mem.Map(maxLinkEvents * 8); err == nil {
			ahead.events = mem.Slice[linkEvent](at, maxLinkEvents)
		}
	}
	Cache.OnSave(func(final bool) {
		if final || Uptime() > firstPlanAfter {
			planned = savePlan(planned)
		}
	})
	if len(plan) > 0 && host.Processors() > 1 && !hasAgent() && !Options.Log.Enabled(xlog.ClassLoad) && Options.Mode != options.Compiled {
		_ = StartInternal(func(t *Thread) { t.follow(plan) }) // without the thread, the program does its own loading
	}
}

func (t *Thread) follow(plan words) {
	var classes []*Class
	running, offered := false, 0 // the compiler hears of classes only once methods can be prepared
	for ; len(plan) > 0; t.Poll() {
		step := plan.next()
		switch operand := step >> stepBits; step & (1<<stepBits - 1) {
		case classStep:
			classes = append(classes, t.loadAhead(BuiltInLoader(operand), plan.text(), plan.text()))
		case linkStep:
			if c, place := classes[operand], plan.next(); c != nil {
				t.linkPlanned(&c.Methods[place>>16], int(place&wholeMethod))
			}
		case awaitStep:
			for ahead.stage.Load() <= operand {
				t.await(&ahead.reached, host.Forever)
			}
			running = true
		}
		for ; running && offered < len(classes); offered++ {
			if c := classes[offered]; c != nil && extensions.Compiler != nil {
				extensions.Compiler.ClassAhead(t, c)
			}
		}
	}
}

func (t *Thread) loadAhead(loader BuiltInLoader, name string, key string) *Class {
	c := t.LoadQuietly(loader, name)
	if c == nil || !t.LinkQuietly(c) {
		return nil
	}
	if string(c.Key[:]) != key {
		ahead.outdated.Store(true)
		return nil
	}
	return c
}

func (t *Thread) linkPlanned(m *Method, bci int) {
	if m.Prepare(); bci != wholeMethod && m.LinkAt(bci).Snapshot().State == meta.Unlinked {
		t.quietly(func() { t.linkInstruction(m, bci) })
	}
}

// savePlan returns the number of methods in the plan. It leaves one alone that is nearly right.
func savePlan(planned int) int {
	classes, events, count := definedClasses(), linkEvents(), 0
	for i := range events {
		if class, place := events[i].read(); place&wholeMethod == wholeMethod && ClassByID(class).isPlannable() {
			count++
		}
	}
	if ahead.stage.Load() < bootStages || count < planned+planned/20 && count > planned*3/4 && !ahead.outdated.Swap(false) {
		return planned
	}
	w := planWriter{words: make(words, 0, 2*len(events)+20*len(classes)), numbers: make(map[*Class]uint32, len(classes))}
	w.put(uint32(count))
	// Linking may throw, so until the VM can, there is only loading to do.
	early, late := ahead.progress[canThrow], ahead.progress[hasModules]
	w.addClasses(classes[:early.classes])
	w.put(canThrow<<stepBits | awaitStep)
	middle := cmp.Or(ahead.beforeGraph, &late)
	w.addEvents(events[early.events:middle.events])
	w.addClasses(classes[:middle.classes])
	w.put(hasModules<<stepBits | awaitStep)
	w.addEvents(events[late.events:])
	if ahead.beforeGraph != nil {
		w.words[0] = 0 // so that the next run, which boots differently, makes a new plan
	}
	Cache.Put(store.Plan, store.Key{}, w.bytes(), store.Program)
	return count
}

func (c *Class) isPlannable() bool {
	if c.IsSpun() {
		return c.IsInitialised() && c.site.Method.Class.isPlannable()
	}
	return c.IsInitialised() && c.Loader.BuiltIn != NotBuiltIn && !c.IsHidden()
}

type planWriter struct {
	words
	numbers map[*Class]uint32
}

func (w *planWriter) number(c *Class) uint32 {
	number, known := w.numbers[c]
	if !known {
		loader, name := c.QuietName()
		number = uint32(len(w.numbers))
		w.numbers[c] = number
		w.put(uint32(loader)<<stepBits | classStep)
		w.putText(name)
		w.putText(string(c.Key[:]))
	}
	return number
}

func (w *planWriter) addClasses(classes []*Class) {
	for _, c := range classes {
		if c.isPlannable() && !c.IsSpun() {
			w.number(c)
		}
	}
}

func (w *planWriter) addEvents(events []linkEvent) {
	var class meta.ClassID
	var step uint32 // for that class; zero if it is left out
	for i := range events {
		next, place := events[i].read()
		if next != class {
			if class, step = next, 0; class != 0 && ClassByID(class).isPlannable() {
				step = w.number(ClassByID(class))<<stepBits | linkStep
			}
		}
		if step != 0 {
			w.put(step, place)
		}
	}
}
