package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dewar/internal/observe/listing"
	"dewar/internal/observe/printable"
	"dewar/internal/observe/sampler"
	"dewar/internal/options"
	"dewar/internal/vm"
)

// finding is something that held the program back, in plain words.
type finding struct {
	Kind   string       `json:"kind"`
	Title  prose        `json:"title"`
	Detail prose        `json:"detail"`
	Advice string       `json:"advice"`
	Time   milliseconds `json:"time"`
	// Measure says what Time is.
	Measure string `json:"measure"`
	// At is when it happened, and Method its index among the page's hot methods. Each may be negative.
	At     milliseconds `json:"at"`
	Method int          `json:"method"`

	subject *vm.Method
	// rank is above zero for a deoptimisation: see headline.
	rank int
}

// The kinds of finding.
const (
	deoptimisationFinding = "deoptimisation"
	inliningFinding       = "not inlined"
	megamorphicFinding    = "megamorphic call"
	slowTierFinding       = "slow tier"
	rejectionFinding      = "stored code"
	memoryFinding         = "memory"
)

// The measures. Most of the time that is lost could be won back, but only a little of that which is at stake.
const (
	lost    = "lost"
	atStake = "at stake"
)

func (f *finding) weight() milliseconds {
	const stakesPerLoss = 20
	if f.Measure == atStake {
		return f.Time / stakesPerLoss
	}
	return f.Time
}

// prose is plain text and names from the program in turn.
type prose []string

// say fills in each %v of a format. Methods, lists of them, classes and values of type name become names.
func say(format string, args ...any) prose { return prose{""}.and(format, args...) }

type name string

func (p prose) and(format string, args ...any) prose {
	for i, text := range strings.Split(format, "%v") {
		if p[len(p)-1] += text; i == len(args) {
			break
		}
		switch arg := args[i].(type) {
		case *vm.Method:
			p = append(p, listing.MethodName(arg), "")
		case []*vm.Method:
			switch p = p.and("%v", arg[0]); len(arg) {
			case 1:
			case 2:
				p = p.and(" and %v", arg[1])
			default:
				p = p.and(" and %v other methods", len(arg)-1)
			}
		case *vm.Class:
			p = append(p, listing.ClassName(arg), "")
		case name:
			p = append(p, string(arg), "")
		case vm.Position:
			p[len(p)-1] += listing.Source(arg)
		case time.Duration:
			p[len(p)-1] += milliseconds(arg).String()
		default:
			p[len(p)-1] += fmt.Sprint(arg)
		}
	}
	return p
}

const mostOfAKind = 6

func (a *analysis) find(losses []*loss) {
	worstFirst := func(x, y finding) int { return cmp.Compare(y.weight(), x.weight()) }
	for _, found := range [][]finding{a.findDeoptimisations(losses), a.findCalls(), a.findSlowTiers(), a.findRejections(), a.findMemory()} {
		slices.SortStableFunc(found, worstFirst)
		for i, f := range found {
			if i < mostOfAKind || i == headline(found) {
				a.page.Findings = append(a.page.Findings, f)
			}
		}
	}
	slices.SortStableFunc(a.page.Findings, worstFirst)
	a.page.Headline = headline(a.page.Findings)
}

// headline picks the worst of the deoptimisations that have the highest rank, or -1.
func headline(found []finding) int {
	best, rank := -1, 0
	for i, f := range found {
		if f.rank > rank {
			best, rank = i, f.rank
		}
	}
	return best
}

// isHot reports whether some samples are too many to be chance, and enough of the run to matter.
func (a *analysis) isHot(samples int, cpu milliseconds) bool {
	return samples >= 4 && cpu >= a.page.CPU.total()/200
}

func (a *analysis) findSlowTiers() (found []finding) {
	for _, m := range a.methods {
		slow := m.self.warmingUp() + m.self[sampler.Plain]
		if !a.isHot(m.samples, slow) || slow < a.page.CPU.total()/50 || slices.ContainsFunc(m.compilations, (*compilation).isOptimised) {
			continue
		}
		f := finding{Kind: slowTierFinding, Time: slow, Measure: "interpreted", At: never, subject: m.Method}
		why, advice, certain := m.whyNotOptimised()
		if f.Title = say("%v is hot, but still interpreted", m.Method); m.self[sampler.Interpreted] < slow/2 {
			if f.Title, f.Measure = say("%v is hot, but never reached C2", m.Method), "in C1"; !certain {
				continue
			}
		}
		f.Detail, f.Advice = say("%v", why), advice
		found = append(found, f)
	}
	return found
}

// whyNotOptimised is not certain if the method may simply have been on its way.
func (m *methodRecord) whyNotOptimised() (why, advice string, certain bool) {
	o := vm.Options
	for _, c := range slices.Backward(m.compilations) {
		if c.failure != nil {
			return fmt.Sprintf("Its compilation for tier %d failed: %s.", c.Tier, printable.Text(c.failure.Error())),
				"Move its hot part into a small method of its own.", true
		}
	}
	switch {
	case o.Mode == options.Interpreted:
		return "The compilers are turned off.", "Run without -Xint.", true
	case !o.C2Filter.Allows(m.Class.Name, m.Name):
		return "An option keeps it from being compiled.", "Look at -XX:CompileCommand and the C2 filters.", true
	case o.TieredCompilation && o.TieredStopAtLevel < 4:
		return "C2 is turned off.", "Run without -XX:TieredStopAtLevel.", true
	case !o.UseOnStackReplacement:
		return "A call that is under way cannot move to compiled code.", "Run without -XX:-UseOnStackReplacement.", true
	}
	return "The run ended before it had compiled code, or the code cache had no room for it.", "", false
}

// findRejections joins the methods whose stored code had one reason to be of no use.
func (a *analysis) findRejections() (found []finding) {
	groups := map[string][]*vm.Method{}
	for method, r := range a.rejections {
		m := a.method(method)
		recalled := slices.ContainsFunc(m.compilations, func(c *compilation) bool { return c.stored })
		// Code that waits for a class is no loss unless the method turned out to be needed without it.
		if !recalled && (r.permanent || slices.ContainsFunc(m.compilations, (*compilation).isOptimised)) {
			groups[r.reason] = append(groups[r.reason], method)
		}
	}
	for reason, methods := range groups {
		slices.SortFunc(methods, func(x, y *vm.Method) int { return cmp.Compare(a.method(y).total, a.method(x).total) })
		var slow, compiling milliseconds
		for _, method := range methods {
			m := a.method(method)
			slow += m.self.warmingUp()
			for _, c := range m.compilations {
				compiling += milliseconds(c.ended - c.began)
			}
		}
		found = append(found, finding{
			Kind: rejectionFinding, Time: slow + compiling, Measure: lost, At: milliseconds(a.rejections[methods[0]].at), subject: methods[0],
			Title:  say("The stored code of %v was rejected", methods),
			Detail: say("It %v. Compiling again took %v, and samples found %v in slower tiers.", reason, compiling, slow),
			Advice: "The automatic cache learns this for the next run. An AOT file must be trained again.",
		})
	}
	return found
}

func (a *analysis) findMemory() (found []finding) {
	var all collection
	for _, c := range a.collections {
		all.took, all.count, all.full = all.took+c.took, all.count+c.count, all.full+c.full
	}
	if all.took > a.end/5 {
		found = append(found, finding{
			Kind: memoryFinding, Time: milliseconds(all.took), Measure: "paused", At: never,
			Title:  say("Collections stopped the program for %v% of the run", int64(100*all.took/a.end)),
			Detail: say("There were %v, of which %v were of the whole heap.", all.count, all.full),
			Advice: "Allocate less, or allow a larger heap with -Xmx.",
		})
	}
	if a.cacheFull > 0 {
		found = append(found, finding{
			Kind: memoryFinding, Time: a.page.CPU.warmingUp(), Measure: "in slow tiers", At: never, Title: say("The code cache was full"),
			Detail: say("There was no room for the code of %v compilations.", a.cacheFull), Advice: "Raise -XX:ReservedCodeCacheSize.",
		})
	}
	return found
}
