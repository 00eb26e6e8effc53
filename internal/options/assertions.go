package options

import (
	"slices"
	"strings"
)

// Assertions holds the -ea, -da, -esa and -dsa options.
type Assertions struct {
	UserDefault, SystemDefault bool
	// Classes and Packages are in command-line order, with dotted names. The unnamed package is "".
	Classes, Packages []AssertionDirective
}

// AssertionDirective turns assertions on or off in one class, or in a package and those below it.
type AssertionDirective struct {
	Name    string
	Enabled bool
}

// Enabled is JVM_DesiredAssertionStatus. The class name may use dots or slashes; system classes are the boot loader's.
func (a *Assertions) Enabled(class string, system bool) bool {
	if len(a.Classes)+len(a.Packages) > 0 {
		name := dotted(class)
		if enabled, found := lastDirective(a.Classes, name); found {
			return enabled
		}
		for more := true; more; more = strings.Contains(name, ".") {
			name = name[:max(strings.LastIndexByte(name, '.'), 0)]
			if enabled, found := lastDirective(a.Packages, name); found {
				return enabled
			}
		}
	}
	if system {
		return a.SystemDefault
	}
	return a.UserDefault
}

func lastDirective(directives []AssertionDirective, name string) (enabled, found bool) {
	for _, d := range slices.Backward(directives) {
		if d.Name == name {
			return d.Enabled, true
		}
	}
	return false, false
}

// apply reports whether the argument is an assertion option.
func (a *Assertions) apply(argument string) bool {
	option, target, hasTarget := strings.Cut(argument, ":")
	enabled := strings.HasPrefix(option, "-e")
	switch option {
	case "-esa", "-enablesystemassertions", "-dsa", "-disablesystemassertions":
		a.SystemDefault = enabled
		return !hasTarget
	case "-ea", "-enableassertions", "-da", "-disableassertions":
		if name, isPackage := strings.CutSuffix(target, "..."); isPackage {
			a.Packages = append(a.Packages, AssertionDirective{name, enabled})
		} else if hasTarget {
			a.Classes = append(a.Classes, AssertionDirective{name, enabled})
		} else {
			a.UserDefault = enabled
		}
		return true
	}
	return false
}
