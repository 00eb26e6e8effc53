package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"dewar/internal/code"
	"dewar/internal/observe/listing"
	"dewar/internal/vm"
)

// findDeoptimisations joins those that have one culprit, or else are of one method.
func (a *analysis) findDeoptimisations(losses []*loss) (found []finding) {
	groups := map[any][]*loss{}
	for _, l := range losses {
		var key any = l.Method
		if l.culprit != nil {
			key = l.culprit
		}
		groups[key] = append(groups[key], l)
	}
	for _, group := range groups {
		worst := slices.MaxFunc(group, func(x, y *loss) int { return cmp.Compare(x.lost, y.lost) })
		methods := []*vm.Method{worst.Method}
		for _, l := range group {
			if !slices.Contains(methods, l.Method) {
				methods = append(methods, l.Method)
			}
		}
		f := finding{Kind: deoptimisationFinding, Time: milliseconds(totalLost(group)), Measure: lost, At: milliseconds(worst.at), subject: worst.Method, rank: worst.rank()}
		if f.Time < max(milliseconds(100*time.Microsecond), a.page.CPU.total()/1000) && f.rank < ofOwnClass {
			continue
		}
		switch {
		case worst.loaded:
			f.Title = say("Loading %v deoptimised %v", worst.culprit, methods)
			f.Advice = "Load and use this class during warm-up, before the code that calls it is compiled."
		case worst.culprit != nil:
			f.Title = say("The first %v deoptimised %v", worst.culprit, methods)
			f.Advice = "Let the warm-up bring objects of this class to the same place."
		case len(group) > 1:
			f.Title, f.Advice = say("%v was deoptimised %v times", worst.Method, len(group)), "Let the warm-up take the paths that real work takes."
		default:
			f.Title, f.Advice = say("%v was deoptimised", worst.Method), "Let the warm-up take the paths that real work takes."
		}
		f.Detail = a.explain(worst)
		found = append(found, f)
	}
	return found
}

// A warm-up can prevent the deoptimisation that a class's loading causes, and most easily if the class is the program's own.
const (
	ofAnyCause = iota + 1
	ofLibraryClass
	ofOwnClass
)

func (l *loss) rank() int {
	if !l.loaded {
		return ofAnyCause
	}
	if module := l.culprit.Module().Name; strings.HasPrefix(module, "java.") || strings.HasPrefix(module, "jdk.") {
		return ofLibraryClass
	}
	return ofOwnClass
}

func (a *analysis) explain(l *loss) prose {
	p := say("At %v, ", l.at)
	switch {
	case l.trap.Method == nil && l.culprit != nil:
		p = p.and("%v brought a second implementation of a method that the code took to have only one.", l.culprit)
	case l.trap.Method == nil:
		p = p.and("the VM gave up the code: %v.", l.cause)
	case l.class != nil:
		if listing.Named(l.trap).Name != "" {
			p = p.and("the call of %v at %v met its first %v", name(listing.NamedMethod(l.trap)), l.trap, l.class)
		} else {
			p = p.and("the type test at %v met its first %v", l.trap, l.class)
		}
		if l.loaded {
			p = p.and(", a class that was loaded %v before", l.at-a.loadedAt[l.class])
		}
		p = p.and(".")
	default:
		p = p.and("the code %v at %v.", describeTrap(l.reason), l.trap)
		if l.culprit != nil {
			p = p.and(" %v, loaded at %v, is a second receiver for the call of %v at %v.", l.culprit, a.loadedAt[l.culprit], name(listing.NamedMethod(l.call)), l.call)
		}
	}
	if l.replacement == nil {
		return p.and(" The method did not get optimised code again.")
	}
	return p.and(" New optimised code was ready %v later.", l.until-l.at)
}

func describeTrap(reason code.TrapReason) string {
	return cmp.Or([code.TrapReasonCount]string{
		code.TrapNullCheck:     "met its first null",
		code.TrapRangeCheck:    "met its first index out of bounds",
		code.TrapDivideByZero:  "first divided by zero",
		code.TrapCastFailed:    "met an object of an unexpected class",
		code.TrapReceiverType:  "met an object of an unexpected class",
		code.TrapUntakenBranch: "took a branch that had never been taken",
		code.TrapUnlinked:      "came to an instruction that had never run",
		code.TrapUninitialised: "needed a class that was not initialised",
		code.TrapLoopPredicate: "failed a check that it had moved out of the loop",
		code.TrapCaught:        "kept catching exceptions",
	}[reason], "made a wrong guess ("+reason.String()+")")
}
