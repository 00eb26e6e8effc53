package contention

import (
	"cmp"
	"sync/atomic"

	"dewar/internal/object"
	"dewar/internal/stubs"
)

// queueState says which of an object's queues a contender is in.
type queueState uint8

const (
	notQueued queueState = iota
	entering
	waiting
)

type queue struct{ first, last *Contender }

func (q *queue) add(c *Contender, state queueState) {
	if c.state, c.previous, c.next = state, q.last, nil; q.last == nil {
		q.first = c
	} else {
		q.last.next = c
	}
	q.last = c
}

func (q *queue) remove(c *Contender) {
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
func (q *queue) take() *Contender {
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

func (q *queues) addEntrant(c *Contender) {
	if c.Virtual != 0 {
		q.unmounted.add(c, entering)
	} else {
		q.parked.add(c, entering)
	}
}

func (q *queues) any() *Contender { return cmp.Or(q.parked.first, q.unmounted.first, q.waiters.first) }

func (q *queues) countWaiters(r object.Ref, change int32) {
	q.waiterCount += change
	atomic.AddInt32(stubs.WaiterCount(r), change)
}
