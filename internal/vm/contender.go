package vm

// Whoever clears Locked and finds Contended wakes one entrant and clears Contended too;
// that entrant sets it again if others remain. So a burst of unlocking wakes one thread, not all of them.

import (
	"cmp"
	"sync"
	"sync/atomic"

	"dewar/internal/object"
	"dewar/internal/stubs"
	"dewar/internal/vm/threadstate"
)

// contender is a thread that wants a monitor or waits on it: a parked platform thread or an unmounted virtual one.
type contender struct {
	thread           *Thread // nil for a virtual thread
	monitor, virtual object.Handle
	index            uint32 // in virtualContenders
	gaveUp           bool   // a virtual thread's wait ended without a notification

	// The rest is guarded by the monitor's shard.
	state          queueState
	previous, next *contender
}

// queueState says which of an object's queues a contender is in.
type queueState uint8

const (
	notQueued queueState = iota
	entering
	waiting
)

type queue struct{ first, last *contender }

func (q *queue) add(c *contender, state queueState) {
	if c.state, c.previous, c.next = state, q.last, nil; q.last == nil {
		q.first = c
	} else {
		q.last.next = c
	}
	q.last = c
}

func (q *queue) remove(c *contender) {
	if c.previous == nil {
		q.first = c.next
	} else {
		c.previous.next = c.next
	}
	if c.next == nil {
		q.last = c.previous
	} else {
		c.next.previous = c.previous
	}
	c.state, c.previous, c.next = notQueued, nil, nil
}

// take removes the first contender, if there is one.
func (q *queue) take() *contender {
	c := q.first
	if c != nil {
		q.remove(c)
	}
	return c
}

// queues are the contenders for one object. One entrant of each kind is woken at a time,
// because the carriers that a virtual thread needs may all be among the parked entrants.
type queues struct {
	parked, unmounted, waiters queue
	waiterCount                int32
}

func (q *queues) addEntrant(c *contender) {
	if c.thread == nil {
		q.unmounted.add(c, entering)
	} else {
		q.parked.add(c, entering)
	}
}

func (q *queues) any() *contender { return cmp.Or(q.parked.first, q.unmounted.first, q.waiters.first) }

func (q *queues) countWaiters(r object.Ref, change int32) {
	q.waiterCount += change
	atomic.AddInt32(stubs.WaiterCount(r), change)
}

// A shard has an entry for an object only while it has contenders. Only Running threads use it.
type shard struct {
	sync.Mutex
	// Young collections need not look at the old objects, on which any number of virtual threads may be waiting.
	young, old monitorTable
	_          [40]byte // the rest of a cache line
}

type monitorTable map[object.Ref]queues

const shardBits = 6

var shards [1 << shardBits]shard

func shardOf(r object.Ref) *shard { return &shards[uint32(r)*0x9e3779b1>>(32-shardBits)] }

// lockShard returns the shard of an object, locked.
func lockShard(r object.Ref) *shard {
	s := shardOf(r)
	s.Lock()
	return s
}

func tableOf(r object.Ref) *monitorTable {
	if Heap.IsYoung(r) {
		return &shardOf(r).young
	}
	return &shardOf(r).old
}

func queuesOf(r object.Ref) queues { return (*tableOf(r))[r] }

func putQueues(r object.Ref, q queues) {
	switch table := tableOf(r); {
	case q.any() == nil:
		delete(*table, r)
	case *table == nil:
		*table = monitorTable{r: q}
	default:
		(*table)[r] = q
	}
}

// rekeyMonitors follows the objects that a collection has moved.
func rekeyMonitors() {
	var moved []monitorTable
	movedOld, old := Heap.MovedOld(), monitorTable{}
	for i := range shards {
		shard := &shards[i]
		if len(shard.young) != 0 {
			moved = append(moved, shard.young)
		}
		if shard.young = nil; movedOld == nil {
			continue
		}
		for from, q := range shard.old {
			if movedOld(from) && q.any().monitor.Ref() != from {
				old[from] = q
				delete(shard.old, from)
			}
		}
	}
	for _, table := range append(moved, old) {
		for from, q := range table {
			to := q.any().monitor.Ref()
			*stubs.WaiterCount(from) -= q.waiterCount
			*stubs.WaiterCount(to) += q.waiterCount
			putQueues(to, q)
		}
	}
}

// acquireOrQueue takes the lock, or else leaves the contender among the entrants.
func (c *contender) acquireOrQueue() bool {
	r := c.monitor.Ref()
	defer lockShard(r).Unlock()
	if c.state == entering {
		return false
	}
	q := queuesOf(r)
	for {
		mark := atomic.LoadUint32(r.Mark())
		free, bits := mark&object.Locked == 0, uint32(object.Locked)
		if !free || q.parked.first != nil || q.unmounted.first != nil {
			bits |= object.Contended
		}
		if !atomic.CompareAndSwapUint32(r.Mark(), mark, mark|bits) {
			continue
		}
		if !free {
			q.addEntrant(c)
			putQueues(r, q)
		}
		return free
	}
}

func wakeEntrant(r object.Ref) {
	s := lockShard(r)
	atomic.AndUint32(r.Mark(), ^uint32(object.Contended))
	q := queuesOf(r)
	parked := q.parked.take()
	var virtual object.Ref
	if c := q.unmounted.take(); c != nil {
		virtual = c.virtual.Ref()
	}
	putQueues(r, q)
	s.Unlock()
	if parked != nil {
		parked.thread.wakeUp.Signal()
	}
	if virtual != 0 {
		wakeVirtual(virtual)
	}
}

// startWaiting gives up the lock, which the contender holds, for a place among the waiters.
func (c *contender) startWaiting() {
	r := c.monitor.Ref()
	s := lockShard(r)
	q := queuesOf(r)
	q.waiters.add(c, waiting)
	q.countWaiters(r, 1)
	putQueues(r, q)
	s.Unlock()
	unlockMark(r)
}

func (c *contender) endWait(giveUp bool) (notified, done bool) {
	r := c.monitor.Ref()
	defer lockShard(r).Unlock()
	if c.state != waiting {
		return true, true
	}
	if giveUp {
		q := queuesOf(r)
		q.waiters.remove(c)
		q.countWaiters(r, -1)
		putQueues(r, q)
	}
	return false, giveUp
}

// notifyWaiters makes entrants of them, so they wake only when the lock is theirs to try.
func notifyWaiters(r object.Ref, all bool) {
	defer lockShard(r).Unlock()
	q := queuesOf(r)
	if q.waiters.first == nil {
		return
	}
	for more := true; more; more = all && q.waiters.first != nil {
		c := q.waiters.take()
		q.countWaiters(r, -1)
		if q.addEntrant(c); c.thread == nil {
			notifyVirtual(c.virtual)
		} else {
			c.thread.setStatus(threadstate.Blocked)
		}
	}
	putQueues(r, q)
	atomic.OrUint32(r.Mark(), object.Contended)
}
