package sim

// accept takes a job whose input has arrived.
func (g *grid) accept(n *node, job JobID) {
	isFree := n.running == NoJob && n.waiting.length == 0
	if isFree && n.machine.MayWork(g.nowMS) && !g.mustDrop(job) {
		g.start(n, job)
		return
	}
	n.waiting.push(g.next, job)
	g.queued++
	g.queueGrew(n)
	if n.running == NoJob {
		g.lastEndMS = max(g.lastEndMS, g.nowMS)
		g.startNext(n)
	} else if g.config.Stealing.Edge && n.Device.Mains {
		g.wakeThief()
	}
}

// takeQueued removes the first of the jobs that wait on a phone.
func (g *grid) takeQueued(n *node) JobID {
	g.queued--
	return n.waiting.pop(g.next)
}

// startNext gives a phone that is not computing its next job, if it has one and
// may start it.
func (g *grid) startNext(n *node) {
	for n.waiting.length > 0 && n.machine.MayWork(g.nowMS) {
		job := g.takeQueued(n)
		if !g.mustDrop(job) {
			g.start(n, job)
			return
		}
		g.unassign(n, job)
		g.endJob(n, job, Dropped)
	}
	n.machine.Rest(g.nowMS)
	if g.config.Requeue {
		g.loseQueued(n)
	}
	if n.waiting.length > 0 && g.config.Stealing.Victim != NoStealing {
		g.wakeThief()
	}
	g.seekWork(n)
}

func (g *grid) loseQueued(n *node) {
	for n.waiting.length > 0 {
		job := g.takeQueued(n)
		g.unassign(n, job)
		g.lose(n, job, Queued)
	}
}

func (g *grid) start(n *node, job JobID) {
	n.running, n.RunningSinceMS = job, g.nowMS
	n.RunningFLOP = g.flop(n, job)
	if timeMS := g.measuredMS(n, job); timeMS > 0 {
		n.machine.StartTimed(g.nowMS, timeMS)
	} else {
		n.machine.Start(g.nowMS, n.RunningFLOP)
	}
	n.totals.started++
	n.totals.waitedMS += float64(g.nowMS - g.jobs[job].ArrivalMS)
	g.changed(n)
	g.record(jobStarted, n.Index, job, 0)
}

func (g *grid) finish(n *node) {
	job := n.running
	n.Finished++
	n.FinishedMS += g.nowMS - n.RunningSinceMS
	n.FinishedFLOP += n.RunningFLOP
	n.running, n.RunningSinceMS = NoJob, Never
	g.unassignFLOP(n, n.RunningFLOP)
	g.record(jobFinished, n.Index, job, 0)
	g.inbox.held = false
	g.send(n, message{kind: result, job: job})
	g.startNext(n)
}

// seekWork lets a phone that has no jobs get some, from the proxy or a victim.
func (g *grid) seekWork(n *node) {
	if n.Jobs > 0 || !n.online || g.inbox.closed || !n.machine.MayWork(g.nowMS) {
		return
	}
	g.record(phoneIdle, n.Index, NoJob, 0)
	g.inbox.held = false
	if g.config.Stealing.Victim != NoStealing {
		g.trySteal(n)
	}
}
