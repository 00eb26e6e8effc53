package vm

// A server may have thousands of threads that sleep through many collections. Such a thread is put aside as idle:
// stopping the world passes it by, and collections see a copy of its roots instead of walking its stack.
// Its Poll stays set, so it cannot run again without rousing itself.

import (
	"dewar/internal/abi"
	"dewar/internal/object"
	"dewar/internal/vm/safepoint"
)

// idleRoot is a copy of a root.
type idleRoot struct {
	now, written object.Ref
	slot         object.Slot
}

// fewThreads are walked so fast that none need be put aside.
const fewThreads = 64

// rootsVisited is set by a collection, until the world restarts.
var rootsVisited bool

func (t *Thread) isIdle() bool { return t.idleRoots != nil }

func (t *Thread) visitIdleRoots(visit func(object.Slot)) {
	for i := range t.idleRoots {
		visit(slotOf(&t.idleRoots[i].now))
	}
}

// updateIdleThreads follows each collection, so that the rest of the pause may read their stacks.
func updateIdleThreads() {
	for _, t := range world.threads {
		for i := range t.idleRoots {
			if root := &t.idleRoots[i]; root.now != root.written {
				*root.slot.Ptr(), root.written = root.now, root.now
			}
		}
	}
}

// putIdleThreadsAside ends a pause that has collected. Idle are the threads that have made no request since the one before.
func putIdleThreadsAside() {
	if len(world.threads) <= fewThreads {
		return
	}
	for _, t := range world.threads {
		if t.isIdle() {
			continue
		}
		var requests uint64
		for _, count := range &t.crossings {
			requests += count
		}
		if requests == t.requestsSeen && safepoint.IsSafe(t.ABI) && t.ABI.TLAB.End == 0 {
			t.putAside()
		}
		t.requestsSeen = requests
	}
}

func (t *Thread) putAside() {
	t.idleRoots = make([]idleRoot, 0, 16)
	t.VisitRoots(func(slot object.Slot) {
		if ref := slot.Load(); ref != 0 {
			t.idleRoots = append(t.idleRoots, idleRoot{ref, ref, slot})
		}
	})
	safepoint.PutAside(t.ABI)
}

// rouse makes the thread Running, whether it was idle or not. It needs the world lock.
func (t *Thread) rouse() {
	if t.isIdle() {
		t.idleRoots, t.requestsSeen = nil, 0
		safepoint.Allow(t.ABI, t.stackLimit())
	}
	safepoint.SetState(t.ABI, abi.Running)
}
