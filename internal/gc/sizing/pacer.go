package sizing

import (
	"sync/atomic"
	"time"
)

// Pacer slows allocation while a cycle is under way, so that the free memory lasts until it ends. Each byte that is
// bound for the old space has a price in time, and threads wait only when they are ahead of the clock. The price
// rises as memory runs short, so the slowing is gradual.
type Pacer struct {
	remaining   time.Duration // of the cycle
	perEdenByte float64       // nanoseconds
	paidUntil   time.Duration
	inDebt      atomic.Bool
}

const (
	// A program may save up, or owe, so much time.
	mostCredit = 50 * time.Millisecond
	MostDebt   = 200 * time.Millisecond
)

// Plan spreads the room that is left over the time that the cycle still needs.
func (p *Pacer) Plan(roomBytes int, remaining time.Duration, promotedShare float64) {
	p.remaining, p.perEdenByte = remaining, float64(remaining)/float64(max(roomBytes, 1))*promotedShare
}

// Stretch makes eden last for at least some time.
func (p *Pacer) Stretch(edenBytes int, fillTime time.Duration) {
	p.perEdenByte = max(p.perEdenByte, float64(fillTime)/float64(edenBytes))
}

// Stop ends the slowing, with the cycle.
func (p *Pacer) Stop() {
	p.remaining, p.perEdenByte, p.paidUntil = 0, 0, 0
	p.inDebt.Store(false)
}

// IsBehind reports whether the program has used up much of its credit.
func (p *Pacer) IsBehind(now time.Duration) bool { return p.paidUntil > now-mostCredit/2 }

// InDebt reports whether threads should wait. It needs no lock.
func (p *Pacer) InDebt() bool { return p.inDebt.Load() }

// ChargeEden is told of bytes that have been taken from eden.
func (p *Pacer) ChargeEden(bytes int, clock func() time.Duration) {
	p.charge(float64(bytes)*p.perEdenByte, clock)
}

// ChargeLarge is told of an object that goes to the old space. It may count on half of the room, since promotion needs the same.
func (p *Pacer) ChargeLarge(bytes, roomBytes int, clock func() time.Duration) {
	p.charge(float64(bytes)*float64(p.remaining)/float64(roomBytes/2+bytes), clock)
}

// charge reads the clock only during a cycle.
func (p *Pacer) charge(nanoseconds float64, clock func() time.Duration) {
	if nanoseconds == 0 {
		return
	}
	now := clock()
	p.paidUntil = min(max(p.paidUntil, now-mostCredit)+time.Duration(min(nanoseconds, float64(MostDebt+mostCredit))), now+MostDebt)
	p.inDebt.Store(p.paidUntil > now)
}

// Delay is how long a thread should sleep before it allocates so many bytes.
func (p *Pacer) Delay(bytes int, goal, now time.Duration) time.Duration {
	return min(max(p.paidUntil-now, 0), goal/10*time.Duration(1+bytes/mib))
}
