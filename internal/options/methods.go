package options

import (
	"hash/fnv"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Names is a comma-separated list.
type Names []string

// Has reports whether the list holds the name.
func (n Names) Has(name string) bool { return slices.Contains(n, name) }

func (n Names) String() string { return strings.Join(n, ",") }

// MethodPattern selects methods by comma-separated alternatives, such as "java.lang.String::index*,*Map::get".
// An alternative without "::" may match either the class or the method. The empty pattern matches nothing.
type MethodPattern string

// Matches reports whether the pattern selects a method. Class names may use dots or slashes.
func (p MethodPattern) Matches(class, method string) bool {
	if p == "" {
		return false
	}
	for alternative := range strings.SplitSeq(string(p), ",") {
		if classGlob, methodGlob, both := strings.Cut(alternative, "::"); both {
			if globMatches(classGlob, class) && globMatches(methodGlob, method) {
				return true
			}
		} else if globMatches(alternative, class) || globMatches(alternative, method) {
			return true
		}
	}
	return false
}

func (p MethodPattern) String() string { return string(p) }

func globMatches(glob, name string) bool {
	matched, _ := path.Match(dotted(glob), dotted(name)) // a malformed glob matches nothing
	return matched
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// HashRange selects the methods whose MethodHash lies between two bounds, both included. Halving the range
// finds a miscompiled method. The zero value selects every method.
type HashRange struct {
	limited   bool
	low, high uint16
}

func parseHashRange(text string) (HashRange, bool) {
	lowText, highText, _ := strings.Cut(text, "-")
	low, lowErr := strconv.ParseUint(lowText, 10, 16)
	high, highErr := strconv.ParseUint(highText, 10, 16)
	return HashRange{true, uint16(low), uint16(high)}, lowErr == nil && highErr == nil && low <= high
}

func (r HashRange) String() string {
	if !r.limited {
		r.high = math.MaxUint16
	}
	return strconv.Itoa(int(r.low)) + "-" + strconv.Itoa(int(r.high))
}

// MethodHash is the same in every run: it leaves out the suffix that makes a hidden class's name unique.
func MethodHash(class, method string) uint16 {
	class, _, _ = strings.Cut(strings.ReplaceAll(dotted(class), "+0x", ".0x"), ".0x")
	h := fnv.New32a()
	_, _ = h.Write([]byte(class + "::" + method))
	return uint16(h.Sum32() ^ h.Sum32()>>16)
}

// MethodFilter says which methods a compiler may compile. The zero value allows all.
type MethodFilter struct {
	Only, Exclude MethodPattern
	Hashes        HashRange
}

// Allows reports whether the method may be compiled. Class names may use dots or slashes.
func (f *MethodFilter) Allows(class, method string) bool {
	if f.Only != "" && !f.Only.Matches(class, method) || f.Exclude.Matches(class, method) {
		return false
	}
	if !f.Hashes.limited {
		return true
	}
	hash := MethodHash(class, method)
	return f.Hashes.low <= hash && hash <= f.Hashes.high
}

// tuningCommands only steer HotSpot's compilers, as do the commands that set a tuning flag for some methods.
const tuningCommands = "option backgroundcompilation compilethresholdscaling memlimit vectorize"

// compileCommand applies the -XX:CompileCommand commands that choose methods.
func (o *Options) compileCommand(argument, text string) error {
	command, pattern, _ := strings.Cut(strings.Replace(text, " ", ",", 1), ",")
	pattern = hotSpotPattern(pattern)
	switch command = strings.ToLower(command); command {
	case "quiet":
	case "dontinline":
		addAlternative(pattern, &o.DontInline)
	case "inline":
		addAlternative(pattern, &o.ForceInline)
	case "exclude":
		addAlternative(pattern, &o.C1Filter.Exclude, &o.C2Filter.Exclude)
	case "compileonly":
		addAlternative(pattern, &o.C1Filter.Only, &o.C2Filter.Only)
	case "print":
		addAlternative(pattern, &o.PrintAssembly)
	default:
		if !listed(tuningCommands, command) && !listed(strings.ToLower(hotSpotTuning), command) {
			return refuse(argument, "its commands are exclude, compileonly, inline, dontinline, print and quiet")
		}
		o.Ignored = append(o.Ignored, argument)
	}
	return nil
}

// hotSpotPattern turns any of HotSpot's ways to name a method into Class::method.
func hotSpotPattern(pattern string) string {
	pattern, _, _ = strings.Cut(pattern, "(") // all overloads match
	pattern = strings.Join(strings.FieldsFunc(pattern, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), "::")
	if dot := strings.LastIndexByte(pattern, '.'); dot >= 0 && !strings.Contains(pattern, "::") {
		pattern = pattern[:dot] + "::" + pattern[dot+1:]
	}
	return pattern
}

func addAlternative(alternative string, patterns ...*MethodPattern) {
	for _, p := range patterns {
		if *p != "" {
			*p += ","
		}
		*p += MethodPattern(alternative)
	}
}
