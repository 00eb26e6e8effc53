package gc

import (
	"sync/atomic"
	"time"
)

// pacer slows allocation while a cycle is under way, so that the free memory lasts until it ends. Each byte that is
// bound for the old space has a price in time, and threads wait only when they are ahead of the clock. The price
// rises as memory runs short, so the slowing is gradual.
type pacer struct {
	remaining   time.Duration // of the cycle
	perEdenByte float64       // nanoseconds
	paidUntil   time.Duration
	inDebt      atomic.Bool
}

const (
	// A program may save up, or owe, so much time.
	mostCredit = 50 * time.Millisecond
	mostDebt   = 200 * time.Millisecond
	// pacedTLABBytes makes waits frequent, and so short.
	pacedTLABBytes = 32 * kib
)

// plan spreads the room that is left over the time that the cycle still needs.
func (p *pacer) plan(roomBytes int, remaining time.Duration, promotedShare float64) {
	p.remaining, p.perEdenByte = remaining, float64(remaining)/float64(max(roomBytes, 1))*promotedShare
}

// stretch makes eden last for at least some time.
func (p *pacer) stretch(edenBytes int, fillTime time.Duration) {
	p.perEdenByte = max(p.perEdenByte, float64(fillTime)/float64(edenBytes))
}

func (p *pacer) stop() {
	p.remaining, p.perEdenByte, p.paidUntil = 0, 0, 0
	p.inDebt.Store(false)
}

func (p *pacer) isBehind(now time.Duration) bool { return p.paidUntil > now-mostCredit/2 }

func (h *Heap) charge(bytes int, price float64) {
	if price == 0 {
		return
	}
	p, now := &h.pacer, h.now()
	p.paidUntil = min(max(p.paidUntil, now-mostCredit)+time.Duration(min(float64(bytes)*price, float64(mostDebt+mostCredit))), now+mostDebt)
	p.inDebt.Store(p.paidUntil > now)
}

// Delay is how long a thread should sleep, with safepoints allowed, before it calls Allocate for so many bytes.
func (h *Heap) Delay(bytes int) time.Duration {
	if !h.pacer.inDebt.Load() {
		return 0
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	longest := h.policy.goal.pause / 10 * time.Duration(1+bytes/mib)
	delay := min(max(h.pacer.paidUntil-h.now(), 0), longest)
	h.stats.Delayed += delay
	return delay
}
