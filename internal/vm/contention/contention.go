// Package contention is the side table of the threads that are entering a monitor or waiting on it.
package contention

// Whoever clears Locked and finds Contended wakes one entrant and clears Contended too;
// that entrant sets it again if others remain. So a burst of unlocking wakes one thread, not all of them.

import (
	"sync"
	"sync/atomic"

	"dewar/internal/object"
	"dewar/internal/stubs"
)

// Contender is a thread that wants a monitor or waits on it: a parked platform thread or an unmounted virtual one.
type Contender struct {
	Monitor object.Handle
	// Virtual holds a virtual thread, and is zero for a platform thread.
	Virtual object.Handle
	// ID and GaveUp are the runtime's: its number for the contender, and whether a wait ended without a notification.
	ID     uint32
	GaveUp bool
	// The rest is guarded by the monitor's shard.
	state          queueState
	previous, next *Contender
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

// Table holds the queues of all objects. It wakes nobody itself, but says who is to be woken.
type Table struct {
	shards [1 << shardBits]shard
	Heap   Heap
}

// Heap says which objects a collection may move.
type Heap interface {
	IsYoung(object.Ref) bool
	MovedOld() func(object.Ref) bool
}

func (t *Table) shardOf(r object.Ref) *shard { return &t.shards[uint32(r)*0x9e3779b1>>(32-shardBits)] }

// lockShard returns the shard of an object, locked.
func (t *Table) lockShard(r object.Ref) *shard {
	s := t.shardOf(r)
	s.Lock()
	return s
}

func (t *Table) tableOf(r object.Ref) *monitorTable {
	if t.Heap.IsYoung(r) {
		return &t.shardOf(r).young
	}
	return &t.shardOf(r).old
}

func (t *Table) queuesOf(r object.Ref) queues { return (*t.tableOf(r))[r] }

func (t *Table) putQueues(r object.Ref, q queues) {
	switch table := t.tableOf(r); {
	case q.any() == nil:
		delete(*table, r)
	case *table == nil:
		*table = monitorTable{r: q}
	default:
		(*table)[r] = q
	}
}

// Rekey follows the objects that a collection has moved.
func (t *Table) Rekey() {
	var moved []monitorTable
	movedOld, old := t.Heap.MovedOld(), monitorTable{}
	for i := range t.shards {
		shard := &t.shards[i]
		if len(shard.young) != 0 {
			moved = append(moved, shard.young)
		}
		if shard.young = nil; movedOld == nil {
			continue
		}
		for from, q := range shard.old {
			if movedOld(from) && q.any().Monitor.Ref() != from {
				old[from] = q
				delete(shard.old, from)
			}
		}
	}
	for _, table := range append(moved, old) {
		for from, q := range table {
			to := q.any().Monitor.Ref()
			*stubs.WaiterCount(from) -= q.waiterCount
			*stubs.WaiterCount(to) += q.waiterCount
			t.putQueues(to, q)
		}
	}
}

// AcquireOrQueue takes the lock, or else leaves the contender among the entrants.
func (t *Table) AcquireOrQueue(c *Contender) bool {
	r := c.Monitor.Ref()
	defer t.lockShard(r).Unlock()
	if c.state == entering {
		return false
	}
	q := t.queuesOf(r)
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
			t.putQueues(r, q)
		}
		return free
	}
}

// TakeEntrants clears an object's Contended bit, and removes one entrant of each kind for the caller to wake.
// Either result may be nil or null.
func (t *Table) TakeEntrants(r object.Ref) (parked *Contender, virtual object.Ref) {
	s := t.lockShard(r)
	atomic.AndUint32(r.Mark(), ^uint32(object.Contended))
	q := t.queuesOf(r)
	parked = q.parked.take()
	if c := q.unmounted.take(); c != nil {
		virtual = c.Virtual.Ref()
	}
	t.putQueues(r, q)
	s.Unlock()
	return parked, virtual
}

// AddWaiter is for a contender that holds the lock, and is about to give it up.
func (t *Table) AddWaiter(c *Contender) {
	r := c.Monitor.Ref()
	s := t.lockShard(r)
	q := t.queuesOf(r)
	q.waiters.add(c, waiting)
	q.countWaiters(r, 1)
	t.putQueues(r, q)
	s.Unlock()
}

// EndWait reports whether a waiter has been notified. If not, and it is to give up, it leaves the waiters.
func (t *Table) EndWait(c *Contender, giveUp bool) (notified, done bool) {
	r := c.Monitor.Ref()
	defer t.lockShard(r).Unlock()
	if c.state != waiting {
		return true, true
	}
	if giveUp {
		q := t.queuesOf(r)
		q.waiters.remove(c)
		q.countWaiters(r, -1)
		t.putQueues(r, q)
	}
	return false, giveUp
}

// Notify makes entrants of waiters, so they wake only when the lock is theirs to try.
// It calls notified for each, under the shard's lock.
func (t *Table) Notify(r object.Ref, all bool, notified func(*Contender)) {
	defer t.lockShard(r).Unlock()
	q := t.queuesOf(r)
	if q.waiters.first == nil {
		return
	}
	for more := true; more; more = all && q.waiters.first != nil {
		c := q.waiters.take()
		q.countWaiters(r, -1)
		q.addEntrant(c)
		notified(c)
	}
	t.putQueues(r, q)
	atomic.OrUint32(r.Mark(), object.Contended)
}
