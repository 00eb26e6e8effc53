package report

import (
	"time"

	"dewar/internal/observe/pprof"
	"dewar/internal/observe/printable"
	"dewar/internal/observe/sampler"
	"dewar/internal/vm"
)

// flameNode is a bar of the flame graph. The graph is a list of them in preorder.
type flameNode struct {
	Depth int `json:"depth"`
	Name  int `json:"name"`
	// CPU is the time below the bar, by the tier that its own frame was in.
	CPU     byTier `json:"cpu"`
	Inlined bool   `json:"inlined,omitempty"`
}

// bar joins the frames that have one name and one path of names.
type bar struct {
	flameNode
	children map[int]*bar
}

// mostBars keeps the page small. The narrowest are left out.
const mostBars = 30_000

func (a *analysis) drawFlame() {
	root := &bar{flameNode: flameNode{Name: a.name("all"), CPU: a.page.CPU}}
	var path []*node
	for _, s := range a.samples {
		path = path[:0]
		for f := range s.leaf.frames {
			path = append(path, f)
		}
		for i, b := len(path)-1, root; i >= 0; i-- {
			b = b.child(a.frameName(path[i]))
			b.CPU.add(path[i].tier, s.cpu)
			b.Inlined = b.Inlined && path[i].inlined
		}
	}
	narrowest := milliseconds(time.Millisecond / 2)
	for root.count(narrowest) > mostBars {
		narrowest += narrowest / 2
	}
	a.page.Flame = root.appendTo(nil, narrowest)
}

func (a *analysis) frameName(n *node) int {
	if n.Method == nil {
		return a.name(n.name())
	}
	return a.methodName(n.Method)
}

func (b *bar) child(name int) *bar {
	if b.children == nil {
		b.children = map[int]*bar{}
	}
	if b.children[name] == nil {
		b.children[name] = &bar{flameNode: flameNode{Depth: b.Depth + 1, Name: name, Inlined: true}}
	}
	return b.children[name]
}

func (b *bar) count(narrowest milliseconds) int {
	count := 1
	for _, c := range b.children {
		if c.CPU.total() >= narrowest {
			count += c.count(narrowest)
		}
	}
	return count
}

func (b *bar) appendTo(bars []flameNode, narrowest milliseconds) []flameNode {
	bars = append(bars, b.flameNode)
	for _, c := range sortedBy(b.children, func(c *bar) milliseconds { return c.CPU.total() }) {
		if c.CPU.total() >= narrowest {
			bars = c.appendTo(bars, narrowest)
		}
	}
	return bars
}

// profile has every sample, with source lines.
func (a *analysis) profile() []byte {
	type place struct {
		vm.Position
		label string
	}
	p, locations := pprof.New(vm.Started, a.end), map[place]uint64{}
	var stack []uint64
	for _, s := range a.samples {
		stack = stack[:0]
		for f := range s.leaf.frames {
			at := place{f.Position, f.label}
			if locations[at] == 0 {
				locations[at] = p.Location(f.line(a.page.Names[a.frameName(f)]))
			}
			stack = append(stack, locations[at])
		}
		p.Add(stack, s.cpu, s.tier.String())
	}
	return p.Bytes()
}

func (f *frame) line(function string) pprof.Line {
	line := pprof.Line{Function: function}
	if f.Method != nil {
		if line.File = printable.Name(f.Method.Class.File.SourceFile()); f.BCI != sampler.NoBCI {
			line.Number = f.Line()
		}
	}
	return line
}
