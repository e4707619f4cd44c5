package sim

import (
	"reflect"

	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// The sprint is a shortcut. Once the proxy has handed out the last job, phones
// affect one another only by stealing. Until the first steal can happen, each
// may therefore run through its own events alone, with no queue and with its
// state in the cache. This changes no result.

// sprintIsSafe reports whether the run uses only features that are known to keep
// phones apart. It clears each of those, and looks whether anything is left. A
// setting that is added later thus turns the sprint off until it is listed here.
func (g *grid) sprintIsSafe() bool {
	options := g.options
	options.Seed = 0

	config := *g.config
	config.Phones, config.Jobs, config.Scheduler = nil, nil, nil
	config.Stealing.Victim, config.Stealing.Exponential, config.Stealing.Jobs = NoStealing, false, 0

	listeners := g.listeners
	listeners.Jobs = nil  // no job waits at the proxy during a sprint
	listeners.Fates = nil // a sprint ends their calls, which NeedAllFates forbids

	if !isZero(&options) || !isZero(&config) || !isZero(&listeners) {
		return false
	}
	var p Phone
	for _, p = range g.config.Phones {
		p.Name, p.Device, p.Link = "", nil, nil
		p.StartLevelPct.Value, p.StartLevelPct.Known = 0, false
		p.Owner, p.Presence, p.Traffic = nil, nil, nil
		if !isZero(&p) {
			return false
		}
	}
	return true
}

func isZero[T any](value *T) bool { return reflect.ValueOf(value).Elem().IsZero() }

func (g *grid) sprint() {
	g.listeners.Fates = nil
	untilMS := Never
	if g.config.Stealing.Victim != NoStealing {
		untilMS = g.earliestStealMS()
	}
	for i := range g.nodes {
		if i%sprintersAhead == 0 {
			g.touchJobs(g.nodes[i:min(i+sprintersAhead, len(g.nodes))])
		}
		n := &g.nodes[i]
		for timeMS := n.nextMS(); timeMS < untilMS && n.holdsJobs() && g.err == nil; timeMS = n.nextMS() {
			g.step(n, timeMS)
			g.countStep()
		}
	}
	// An idle phone must not run past the end of the run. The last job to have
	// ended so far gives a time that is safe.
	untilMS = min(untilMS, g.lastEndMS)
	for i := range g.nodes {
		n := &g.nodes[i]
		for timeMS := n.nextMS(); timeMS < untilMS && g.err == nil; timeMS = n.nextMS() {
			g.step(n, timeMS)
			g.countStep()
		}
		g.reschedule(n)
	}
}

// sprintersAhead is how many phones have their jobs read at one time.
const sprintersAhead = 16

// touchJobs brings the phones' first jobs into the cache. Each list leads through
// memory at random, so reading several in step lets their waits overlap.
func (g *grid) touchJobs(nodes []node) {
	const jobsAhead = 256
	var lists [sprintersAhead]jobList
	longest := int32(0)
	for i := range nodes {
		lists[i] = nodes[i].waiting
		if lists[i].length == 0 {
			lists[i] = nodes[i].link.inputs
		}
		longest = max(longest, lists[i].length)
	}
	sum := int64(0)
	for range min(longest, jobsAhead) {
		for i := range lists {
			if list := &lists[i]; list.length > 0 {
				sum += g.jobs[list.pop(g.next)].FLOP
			}
		}
	}
	g.touched = sum
}

func (n *node) holdsJobs() bool {
	if n.Jobs > 0 {
		return true
	}
	for m := range n.link.underWay() {
		if m.kind == result {
			return true
		}
	}
	return false
}

// earliestStealMS returns a time before which no phone joins or runs out of
// jobs, even with all of its CPU free.
func (g *grid) earliestStealMS() int64 {
	earliestMS := Never
	for i := range g.nodes {
		n := &g.nodes[i]
		for m := range n.link.underWay() {
			if m.kind == stealRequest || m.kind == handover {
				return g.nowMS
			}
		}
		earliestMS = min(earliestMS, n.machine.PresenceMS())
		if n.Jobs > 0 {
			notStartedFLOP := n.PendingFLOP
			if n.running != NoJob {
				notStartedFLOP -= float64(g.jobs[n.running].FLOP)
			}
			earliestMS = min(earliestMS, queue.After(g.nowMS, n.machine.FullSpeedMS(notStartedFLOP))-1)
		}
	}
	return earliestMS
}
