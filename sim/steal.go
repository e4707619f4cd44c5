package sim

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// Victim says from which phone a thief steals, of those with jobs waiting.
type Victim uint8

const (
	NoStealing  Victim = iota
	WorstRanked        // the thesis's WRAS
	BestRanked         // the thesis's BRAS
)

// Stealing is the second phase of scheduling: a phone that runs out of jobs
// takes the oldest waiting jobs of another. The zero value is no stealing.
type Stealing struct {
	Victim Victim
	// Exponential makes a phone take 2^k jobs at its k-th steal, counted from 0.
	Exponential bool
	// Jobs is how many a fixed steal takes (0 means 1), or the most that an
	// exponential one takes (0 means no limit).
	Jobs int
	// Edge gives jobs to mains nodes only, and lets idle phones steal from
	// those as soon as they have any waiting.
	Edge bool
}

// ParseStealing reads none, or worst or best followed by -fixed or -exponential,
// with edge- in front for edge stealing. Plain edge is edge-best-fixed.
func ParseStealing(mode string) (Stealing, error) {
	mode = strings.ToLower(mode)
	switch mode {
	case "none":
		return Stealing{}, nil
	case "edge":
		return Stealing{Victim: BestRanked, Edge: true}, nil
	}
	rest, edge := strings.CutPrefix(mode, "edge-")
	victimName, policy, _ := strings.Cut(rest, "-")
	victim := map[string]Victim{"worst": WorstRanked, "best": BestRanked}[victimName]
	if victim == NoStealing || policy != "fixed" && policy != "exponential" {
		return Stealing{}, fmt.Errorf("%q is not a stealing mode; choose one of %s", mode, strings.Join(StealingModes(), ", "))
	}
	return Stealing{Victim: victim, Exponential: policy == "exponential", Edge: edge}, nil
}

// StealingModes lists the usual modes of [ParseStealing].
func StealingModes() []string {
	return []string{"none", "worst-fixed", "worst-exponential", "best-fixed", "best-exponential", "edge"}
}

// jobsAt returns how many jobs a phone asks for at its k-th steal.
func (s Stealing) jobsAt(k int) int {
	if !s.Exponential {
		return max(s.Jobs, 1)
	}
	return min(1<<min(k, 30), cmp.Or(s.Jobs, math.MaxInt32))
}

// stealRankings holds the rankings that steals need, each made at its first use.
type stealRankings struct {
	victims, idle *Ranking
}

func (g *grid) findVictim() *node {
	if g.steals.victims == nil {
		hasSpareJobs := func(n *node) bool { return n.waiting.length > 0 && n.online && g.getsJobsFirst(n) }
		g.steals.victims = g.newRanking(g.victimRule(), hasSpareJobs, g.config.Stealing.Victim == WorstRanked)
	}
	return g.steals.victims.first()
}

// victimRule returns the scheduler's rule, shown the job that would be stolen.
func (g *grid) victimRule() Rule {
	ranker, ok := g.scheduler.(Ranker)
	if !ok {
		return Rule{Rank: func(v *View) float64 { return -float64(v.Jobs) }, Local: true}
	}
	rule := ranker.Rule()
	rank := rule.Rank
	rule.Rank = func(v *View) float64 {
		g.inbox.offered = g.nodes[v.Index].waiting.head
		value := rank(v)
		g.inbox.offered = NoJob
		return value
	}
	return rule
}

// trySteal sends a request only if there is something to steal, which the
// proxy can tell a phone as it acknowledges its last result.
func (g *grid) trySteal(thief *node) {
	if g.inbox.arrived > 0 && !thief.asking && g.findVictim() != nil {
		thief.asking = true
		g.send(thief, message{kind: stealRequest})
	}
}

// steal answers a request that has reached the proxy.
func (g *grid) steal(thief *node) {
	thief.asking = false
	g.changed(thief)
	victim := g.findVictim()
	if victim == nil || thief.Jobs > 0 || !thief.machine.MayWork(g.nowMS) {
		return
	}
	count := min(g.config.Stealing.jobsAt(int(thief.stealRounds)), int(victim.waiting.length))
	thief.stealRounds++
	thief.stolen += int32(count)

	// All the jobs are reassigned before any is sent. Otherwise an instant
	// transfer that fails would leave the thief idle, and it would steal again
	// in the middle of this steal.
	var taken jobList
	for range count {
		job := g.takeQueued(victim)
		g.unassign(victim, job)
		g.assign(thief, job)
		g.record(jobStolen, thief.Index, job, float64(victim.Index))
		taken.push(g.next, job)
	}
	g.send(victim, message{kind: stealNotice})
	for taken.length > 0 {
		g.send(victim, message{kind: handover, job: taken.pop(g.next), thief: int32(thief.Index)})
	}
	g.reschedule(victim)
}

// wakeThief lets the first idle node steal. It is for a job that has begun to wait
// on a phone at its reserve, or under edge stealing on a mains node.
func (g *grid) wakeThief() {
	if g.steals.idle == nil {
		isIdle := func(n *node) bool {
			handsOutJobs := g.config.Stealing.Edge && n.Device.Mains
			return n.online && !n.resting && n.Jobs == 0 && !n.asking && !handsOutJobs
		}
		g.steals.idle = g.newRanking(Rule{Rank: func(*View) float64 { return 0 }, Local: true}, isIdle, false)
	}
	if thief := g.steals.idle.first(); thief != nil {
		g.changed(thief)
		g.trySteal(thief)
		g.reschedule(thief)
	}
}
