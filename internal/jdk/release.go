package jdk

import (
	"slices"
	"strconv"
	"strings"
)

// Release is what dewar must know of one release of the class library. The VM names the library's members as the
// newest release does, and asks the library itself about those that only some releases have.
type Release struct {
	Feature int
	// JNIVersion is what GetVersion answers.
	JNIVersion int32
	// ManagementVersion is RuntimeMXBean.getManagementSpecVersion.
	ManagementVersion string
	// SourceLauncher is the module and class that run a source file.
	SourceLauncher string
	// LambdaSuffix follows the host's name in that of a lambda's class, and libraries look for it.
	LambdaSuffix string
	// MonitorsPin says that a virtual thread stays on its carrier while it holds or awaits a monitor.
	MonitorsPin bool
	// GroupsListThreads says that a ThreadGroup must be told of each thread that the VM starts or attaches.
	GroupsListThreads bool
	// HiddenReferences are fields that the VM adds, since the library does not declare them. Their classes extend Object
	// and have references of their own.
	HiddenReferences []Member

	changes [][]Change
}

// Member is a field, without a descriptor, or a method.
type Member struct{ Class, Name, Descriptor string }

// Change is a member that a release spells in its own way.
type Change struct {
	Newest, Here Member
	// Arguments has the position among the newest method's arguments of each of this one's, or Unused.
	// It is nil if they are the same.
	Arguments []int
}

// Unused stands for an argument that the newest release has dropped. It is passed as zero.
const Unused = -1

// Newest is the release that dewar prefers.
const Newest = 25

// Releases lists those that dewar runs, newest first.
func Releases() []*Release { return releases[:] }

var releases = [...]*Release{&release25, &release21, &release17}

func releaseNumbered(feature int) *Release {
	for _, r := range releases {
		if r.Feature == feature {
			return r
		}
	}
	return nil
}

// supportedText is "25, 21 or 17".
func supportedText() string {
	var features []string
	for _, r := range releases {
		features = append(features, strconv.Itoa(r.Feature))
	}
	last := len(features) - 1
	return strings.Join(features[:last], ", ") + " or " + features[last]
}

// ClassVersion is the major version of the newest class files that the release runs.
func (r *Release) ClassVersion() int {
	const beforeJava1 = 44
	return beforeJava1 + r.Feature
}

// Hides reports whether a field is among HiddenReferences.
func (r *Release) Hides(class, field string) bool {
	return slices.Contains(r.HiddenReferences, Member{Class: class, Name: field})
}

// Spell returns how this release has a member of the newest.
func (r *Release) Spell(newest Member) Change {
	return r.find(newest, func(c *Change) bool { return c.Newest == newest })
}

// Recognise is the reverse of Spell.
func (r *Release) Recognise(here Member) Change {
	return r.find(here, func(c *Change) bool { return c.Here == here })
}

func (r *Release) find(unchanged Member, matches func(*Change) bool) Change {
	for _, changes := range r.changes {
		for i := range changes {
			if matches(&changes[i]) {
				return changes[i]
			}
		}
	}
	return Change{Newest: unchanged, Here: unchanged}
}
