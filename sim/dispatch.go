package sim

import (
	"fmt"
	"slices"
)

// The inbox is the proxy's side of the jobs: those to come, and those that wait
// for a phone.
type inbox struct {
	arrived   int
	arrivalMS int64 // of the next job, or Never
	waiting   waitingList
	offered   JobID // the job of the present decision, or NoJob
	held      bool  // the scheduler said Hold, and nothing has changed since
	closed    bool  // the run is over
	telling   bool  // a JobListener is being called
	requeued  int
	wakeUpsMS []int64 // in rising order
}

// allHandedOut reports whether the proxy has no job, and none is to come.
func (in *inbox) allHandedOut() bool { return in.arrivalMS == Never && in.waiting.length == 0 }

func (in *inbox) addWakeUp(timeMS int64) {
	i, found := slices.BinarySearch(in.wakeUpsMS, timeMS)
	if !found && timeMS < Never {
		in.wakeUpsMS = slices.Insert(in.wakeUpsMS, i, timeMS)
	}
}

// proxyMS returns when the proxy next has something to do.
func (g *grid) proxyMS() int64 {
	in := &g.inbox
	switch {
	case in.waiting.length == 0:
		return in.arrivalMS
	case !in.held:
		return g.nowMS
	case len(in.wakeUpsMS) > 0:
		return min(in.wakeUpsMS[0], in.arrivalMS)
	}
	return in.arrivalMS
}

// offerJob reports whether there is a decision to make now, and puts its job on
// offer. One decision at a time lets a phone report, or die of a transfer,
// before the next.
func (g *grid) offerJob() bool {
	in := &g.inbox
	// Jobs that arrive together are taken in as they are needed, so that a
	// burst of millions goes through the cache once.
	if g.listeners.Jobs != nil {
		g.admitAllDue()
	} else if in.arrivalMS <= g.nowMS && (in.waiting.length == 0 || in.held) {
		g.admit()
	}
	for len(in.wakeUpsMS) > 0 && in.wakeUpsMS[0] <= g.nowMS {
		in.wakeUpsMS = in.wakeUpsMS[1:]
	}
	// A scheduler that listens keeps its own list of the jobs, from which none may
	// vanish. Its late jobs are dropped as it places them.
	for g.listeners.Jobs == nil && in.waiting.length > 0 && g.mustDrop(in.waiting.head) {
		g.dropWaiting(in.waiting.head)
	}
	in.held = g.available == 0
	if in.held || in.waiting.length == 0 {
		return false
	}
	in.offered = in.waiting.head
	return true
}

func (g *grid) choose(job JobID) {
	in := &g.inbox
	if in.offered == NoJob {
		g.fail(fmt.Errorf("at %d ms the scheduler chose a job while there was no decision to make", g.nowMS))
		return
	}
	g.admitAllDue()
	if !in.waiting.contains(g.next, job) {
		g.fail(fmt.Errorf("at %d ms the scheduler chose job %d, which is not waiting at the proxy", g.nowMS, job))
		return
	}
	in.offered = job
}

// decide carries out the scheduler's choice for the job on offer.
func (g *grid) decide(choice int) {
	in := &g.inbox
	job := in.offered
	in.offered = NoJob
	switch {
	case g.err != nil:
	case choice == Hold:
		in.held = true
	case choice == Drop:
		g.dropWaiting(job)
	case choice < 0 || choice >= len(g.nodes) || !g.nodes[choice].Available:
		g.fail(fmt.Errorf("at %d ms the scheduler picked phone %d, which is not available", g.nowMS, choice))
	case g.mustDrop(job):
		g.changed(&g.nodes[choice]) // its scheduler may have counted the job
		g.dropWaiting(job)
	default:
		n := &g.nodes[choice]
		in.waiting.remove(g.next, job)
		g.record(jobAssigned, choice, job, 0)
		g.assign(n, job)
		onlyQueues := g.idealNetwork && n.running != NoJob // which moves no timer
		g.send(n, message{kind: input, job: job})
		if !onlyQueues {
			g.reschedule(n)
		}
	}
}

func (g *grid) dropWaiting(job JobID) {
	g.inbox.waiting.remove(g.next, job)
	g.lastEndMS = g.nowMS
	g.endJob(nil, job, Dropped)
}

func (g *grid) planArrival() {
	g.inbox.arrivalMS = Never
	if g.inbox.arrived < len(g.jobs) {
		g.inbox.arrivalMS = g.jobs[g.inbox.arrived].ArrivalMS
	}
}

// admit takes in the next job to arrive.
func (g *grid) admit() {
	job := JobID(g.inbox.arrived)
	g.inbox.arrived++
	g.planArrival()
	g.record(jobArrived, noPhone, job, 0)
	g.addWaiting(job)
}

// admitAllDue does nothing for a listener that asks the proxy about its jobs,
// which would otherwise hear of the next job in the middle of this one.
func (g *grid) admitAllDue() {
	for g.inbox.arrivalMS <= g.nowMS && !g.inbox.telling {
		g.admit()
	}
}

// addWaiting puts a job in line for the scheduler.
func (g *grid) addWaiting(job JobID) {
	g.inbox.waiting.add(g.next, job)
	g.inbox.held = false
	if g.listeners.Jobs != nil {
		g.inbox.telling = true
		for _, listener := range g.listeners.Jobs {
			listener.JobWaits(g.job(job))
		}
		g.inbox.telling = false
	}
}

// assign counts a job as a phone's, from the moment that it sets out for it.
func (g *grid) assign(n *node, job JobID) {
	n.Jobs++
	n.PendingFLOP += g.flop(n, job)
	g.changed(n)
}

// unassign undoes assign.
func (g *grid) unassign(n *node, job JobID) { g.unassignFLOP(n, g.flop(n, job)) }

func (g *grid) unassignFLOP(n *node, flop float64) {
	n.Jobs--
	n.PendingFLOP -= flop
	if n.Jobs == 0 {
		n.PendingFLOP = 0 // not the rounding error, which would break ties
	}
	g.changed(n)
}
