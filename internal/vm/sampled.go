package vm

import (
	"dewar/internal/host"
)

// What a sampler needs in order to read a stack that has not stopped at a safepoint.

// Sampled describes a thread that has started.
func (t *Thread) Sampled() host.SampledThread {
	return host.SampledThread{OSThread: t.OSThread, Stack: t.stack, ABI: t.ABI, InCode: &t.inCode, Context: &t.freeSP}
}

// WithStartedThreads runs a function during which no thread starts or ends.
func WithStartedThreads(f func([]*Thread)) {
	WithHeap(func() {
		var started []*Thread
		for _, t := range world.threads {
			if t.stack.Top != 0 {
				started = append(started, t)
			}
		}
		f(started)
	})
}
