package sim

import (
	"context"
	"slices"

	"github.com/dewtrace/dewtrace/internal/hugepages"
	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// Never is the time of an event that does not happen. Simulated time is whole
// milliseconds below it, which is about 557 years.
const Never = queue.Never

// A grid is the state of one run.
type grid struct {
	ctx     context.Context
	config  *Config
	options Options
	arrivals
	nodes []node
	queue queue.Queue
	next  []JobID // of every jobList
	nowMS int64
	steps int
	err   error

	proxy     Proxy
	scheduler Scheduler
	listeners listeners
	available int // phones that may be given jobs
	inbox     inbox
	steals    stealRankings

	watchers      []*Watcher
	queueWatchers []*Watcher // those that also hear of a queue that has grown

	maySprint bool
	lookahead *lookahead // nil unless the fleet is large
	touched   int64      // keeps the compiler from dropping the shortcuts' reads

	channel *channel // nil unless the links share one
	// idealNetwork is set if every transfer is free and instant.
	idealNetwork bool

	timesMS       [][]float64 // by phone and class; nil if no class has measured times
	dropsLateJobs bool
	classes       []classTotals // nil if no result will be asked for

	states     [jobStates]int
	queued     int // jobs that wait on phones
	ended      int // jobs that have reached a final state
	makespanMS int64
	// lastEndMS is when a job last ended, or else stopped moving.
	lastEndMS int64
	saved     savedPhones
	stall     stallCheck
	horizonMS int64
	endMS     int64 // when the accounts close

	// These two are nil unless they are asked for, and records says whether either is.
	log     *eventLog
	course  *course
	records bool
	notes   []string
}

func newGrid(ctx context.Context, config *Config, options Options) *grid {
	g := &grid{
		ctx:           ctx,
		config:        config,
		options:       options,
		arrivals:      inArrivalOrder(config.Jobs, config.ClassOf),
		nodes:         newNodes(len(config.Phones)),
		queue:         queue.New(len(config.Phones)),
		next:          hugepages.Make[JobID](len(config.Jobs)),
		inbox:         inbox{offered: NoJob},
		timesMS:       config.measuredTimes(),
		dropsLateJobs: slices.ContainsFunc(config.Classes, func(c Class) bool { return c.DropWhenLate }),
		classes:       newClassTotals(config),
		horizonMS:     config.horizonMS(),
		idealNetwork:  config.hasIdealNetwork(),
	}
	g.proxy.grid = g
	if config.SharedMbps > 0 {
		g.channel = &channel{msPerByte: msPerKiB(config.SharedMbps*1e6) / 1024}
	}
	if options.Detail || options.Events {
		g.log = &eventLog{wanted: options.Events}
	}
	if options.WantsSeries() {
		g.course = newCourse(g.nodes, config.Phones)
		g.records = true
	}
	if len(g.nodes) >= lookaheadMinPhones && !options.Plain {
		g.lookahead = newLookahead()
	}
	for i := range g.nodes {
		g.initNode(i)
	}
	g.planArrival()
	return g
}

// advance handles events in time order, and reports whether it stopped for a
// decision. At any one time the phones go first, so that the proxy decides on
// what is up to date.
func (g *grid) advance() bool {
	for g.err == nil {
		g.countStep()
		index, phoneMS := g.queue.Next()
		proxyMS := g.proxyMS()
		switch {
		case g.isOverBefore(min(phoneMS, proxyMS)):
			g.shutDown()
			return false
		case proxyMS < phoneMS:
			g.nowMS = proxyMS
			if g.offerJob() {
				return g.err == nil
			}
		case g.maySprint && g.inbox.allHandedOut():
			g.maySprint = false
			g.sprint()
		default:
			g.stepInOrder(&g.nodes[index], phoneMS)
		}
	}
	return false
}

func (g *grid) isOverBefore(timeMS int64) bool {
	if g.config.DurationMS > 0 {
		return timeMS > g.config.DurationMS
	}
	return timeMS == Never || g.ended == len(g.jobs) && timeMS > g.lastEndMS
}

func (g *grid) stepInOrder(n *node, timeMS int64) {
	if g.lookahead != nil {
		g.lookAhead(timeMS)
	}
	if g.nothingMoves() && timeMS > g.lastEndMS && g.config.DurationMS == 0 {
		g.savePhone(n)
	}
	g.step(n, timeMS)
	g.reschedule(n)
}

// countStep looks now and then whether the run has been cancelled, or is stuck.
func (g *grid) countStep() {
	const cancelCheckSteps = 1 << 14
	g.steps++
	if g.steps%cancelCheckSteps == 0 {
		g.fail(g.ctx.Err())
		g.checkStall()
	}
}

// reschedule tells the queue of a phone's next event. It must follow any change
// to the phone's timers.
func (g *grid) reschedule(n *node) { g.queue.Set(n.Index, n.nextMS()) }

// endJob records a job's final state. n is nil for a job at the proxy.
func (g *grid) endJob(n *node, job JobID, state JobState) {
	g.states[state]++
	g.ended++
	index := noPhone
	if n != nil {
		index = n.Index
		g.noteEnd(state)
	}
	if state == Completed {
		n.totals.completed++
		n.totals.workFLOP += g.flop(n, job)
		g.countLatency(job)
		g.makespanMS = max(g.makespanMS, g.nowMS)
	} else if n != nil {
		n.lost[state]++
	}
	g.record(jobEnded, index, job, float64(state))
	for _, hear := range g.listeners.Fates {
		hear(Fate{Job: g.job(job), State: state, Phone: index})
	}
}

// noteEnd moves the end of the run to the present. A queued job that is lost had
// stopped moving before, unless a running one is lost with it.
func (g *grid) noteEnd(state JobState) {
	if state != Queued {
		g.lastEndMS = max(g.lastEndMS, g.nowMS)
	}
}

// lose ends a job whose phone has left, or sends it back to the proxy.
func (g *grid) lose(n *node, job JobID, state JobState) {
	switch {
	case g.inbox.closed:
		g.endJob(n, job, g.closingState(job, state))
	case g.config.Requeue:
		g.noteEnd(state)
		g.inbox.requeued++
		g.record(jobRequeued, n.Index, job, 0)
		g.addWaiting(job)
	default:
		g.endJob(n, job, state)
	}
}

// fail stops the run with its first error. It ignores nil.
func (g *grid) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

func (g *grid) note(text string) {
	if !slices.Contains(g.notes, text) {
		g.notes = append(g.notes, text)
	}
}

func (g *grid) name(index int) string { return g.config.Phones[index].NameAt(index) }
