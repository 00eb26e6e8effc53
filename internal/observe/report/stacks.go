package report

import (
	"math/rand"
	"slices"
	"time"

	"dewar/internal/observe/listing"
	"dewar/internal/observe/printable"
	"dewar/internal/observe/sampler"
	"dewar/internal/vm"
)

// stacks keeps samples as paths in a tree of calls.
type stacks struct {
	root    node
	samples []sample

	frames    []frame
	positions []vm.Position
}

type sample struct {
	at, cpu time.Duration
	tier    sampler.Tier
	leaf    *node
}

// frame is a Java frame, inlined or not, or a piece of the VM that has a label.
type frame struct {
	vm.Position // the BCI may be sampler.NoBCI
	label       string
	code        *compilation
	tier        sampler.Tier
	inlined     bool
}

type node struct {
	frame
	parent, firstChild, nextSibling *node
}

func (f *frame) name() string {
	if f.Method == nil {
		return printable.Name(f.label)
	}
	return listing.MethodName(f.Method)
}

// frames yields a node and its callers.
func (n *node) frames(yield func(*node) bool) {
	for ; n.parent != nil && yield(n); n = n.parent {
	}
}

// running returns the innermost Java method that has a machine frame, or nil.
func (n *node) running() *node {
	for f := range n.frames {
		if f.Method != nil && !f.inlined {
			return f
		}
	}
	return nil
}

func (n *node) child(f *frame) *node {
	for c := n.firstChild; c != nil; c = c.nextSibling {
		if c.frame == *f {
			return c
		}
	}
	n.firstChild = &node{frame: *f, parent: n, nextSibling: n.firstChild}
	return n.firstChild
}

// samplesPerHalving bounds the memory of a long run: each time that so many samples have been kept, only half as many
// of those to come are, at twice the weight.
const samplesPerHalving = 20_000

func (r *recording) addSample(s sampler.Sample) {
	r.mu.Lock()
	defer r.mu.Unlock()
	weight := 1 << (len(r.samples) / samplesPerHalving)
	if rand.Intn(weight) != 0 {
		return
	}
	kept := sample{s.At, s.CPU * time.Duration(weight), s.Tier, &r.root}
	r.frames = r.frames[:0]
	for i := range s.Frames {
		f := &s.Frames[i]
		if f.Code == nil {
			r.frames = append(r.frames, frame{Position: vm.Position{Method: f.Method, BCI: f.BCI}, label: f.Label, tier: f.Tier})
			continue
		}
		c := r.compilationOf(f.Code)
		if c.code == nil {
			c.code, c.heat = listing.Copy(f.Code, c.decisions), map[uint32]time.Duration{}
		}
		if i == 0 {
			c.heat[f.Offset] += kept.cpu
			c.cpu += kept.cpu
		}
		r.addCompiled(f, c)
	}
	for i := range slices.Backward(r.frames) {
		kept.leaf = kept.leaf.child(&r.frames[i])
	}
	r.samples = append(r.samples, kept)
}

func (s *stacks) addCompiled(f *sampler.Frame, c *compilation) {
	if f.Site != nil {
		s.positions = c.code.AppendSite(s.positions[:0], f.Site)
	} else if s.positions = c.code.AppendOrigin(s.positions[:0], f.Offset); len(s.positions) == 0 {
		s.positions = append(s.positions, vm.Position{Method: f.Method, BCI: sampler.NoBCI})
	}
	for i, p := range s.positions {
		s.frames = append(s.frames, frame{Position: p, code: c, tier: f.Tier, inlined: i < len(s.positions)-1})
	}
}
