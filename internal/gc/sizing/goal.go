package sizing

import "time"

const (
	BalancedLargeBytes = 128 * mib
	// fullBytesPerMillisecond is roughly the speed of a full collection.
	fullBytesPerMillisecond = 1 * mib

	// The young collection aims at the first share of the goal, and a cycle's step ends at the second.
	// The rest is for stopping the threads, and for error.
	youngGoalShare, stepGoalShare = 0.4, 0.7
	// edenBytesPerMillisecond of the goal bounds eden, and so the pause when suddenly all of it survives.
	edenBytesPerMillisecond = 3 * mib
	// oldBytesPerEdenByte lifts that bound in a vast heap, where each pause has many clean cards to pass.
	oldBytesPerEdenByte = 128
	leastCappedEden     = 1 * mib
)

// PauseGoal turns the longest pause that is wanted into sizes and deadlines.
type PauseGoal struct {
	pause time.Duration
	// costPerByte of eden, in nanoseconds, rises at once and falls slowly.
	costPerByte float64
	costPerCard float64       // that is dirty, in nanoseconds
	fixedCost   time.Duration // of a pause, however small eden is
}

func share(d time.Duration, part float64) time.Duration { return time.Duration(float64(d) * part) }

func (g *PauseGoal) perMillisecond(bytes int) int {
	return int(g.pause.Seconds() * 1000 * float64(bytes))
}

func (g *PauseGoal) afterYoung(took, fixed time.Duration, edenUsed int) {
	sample := float64(took-fixed) / float64(edenUsed)
	g.costPerByte = max(sample, 0.9*g.costPerByte+0.1*sample)
	g.fixedCost = (3*g.fixedCost + fixed) / 4
}

// AfterCards is told how long a pause took over its dirty cards.
func (g *PauseGoal) AfterCards(took time.Duration, cards int) {
	const enoughToTell = 4000
	if cards >= enoughToTell {
		g.costPerCard = (3*g.costPerCard + float64(took)/float64(cards)) / 4
	}
}

// MostDirtyCards can be read within the goal.
func (g *PauseGoal) MostDirtyCards() int {
	const leastCost = 40
	return int(float64(g.pause) * youngGoalShare / max(g.costPerCard, leastCost))
}

// MostClearedReferences fit one pause, as they must: the program may not see some cleared and others not.
func (g *PauseGoal) MostClearedReferences() int {
	const perMillisecond = 30_000
	return g.perMillisecond(perMillisecond)
}

func (g *PauseGoal) edenBound(oldBytes int) int {
	return max(g.perMillisecond(edenBytesPerMillisecond), oldBytes/oldBytesPerEdenByte)
}

// edenCap is the largest eden that meets the goal. Where the fixed cost rules that out, a tiny eden would only multiply it.
func (g *PauseGoal) edenCap(oldBytes int, stepIsShortOfTime bool) int {
	allowed := share(g.pause, youngGoalShare)
	if stepIsShortOfTime {
		allowed /= 2
	}
	allowed = max(allowed-g.fixedCost, g.fixedCost)
	return edenSize(max(int(min(float64(allowed)/g.costPerByte, float64(g.edenBound(oldBytes)))), leastCappedEden))
}

// StepDeadline gives a step some time however long the young collection took, and more each time it has not sufficed.
func (g *PauseGoal) StepDeadline(pauseBegan, now time.Duration, retries int) time.Duration {
	return max(pauseBegan+share(g.pause, stepGoalShare), now+max(g.pause/8, 10*time.Microsecond)<<(retries/2))
}

// FillTimeFor holds back a program that dirties cards faster than a cycle revisits them, which could never end otherwise.
func (g *PauseGoal) FillTimeFor(lag int) time.Duration {
	const tolerated, most = 2, 8
	return g.pause * time.Duration(min(max(lag-tolerated, 0), most))
}

// StepInterval is the time that the program gets between pauses that a cycle asks for.
func (g *PauseGoal) StepInterval(urgent bool) time.Duration {
	if urgent {
		return g.pause / 2
	}
	return 2 * g.pause
}
