package sim

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"sort"

	"github.com/dewtrace/dewtrace/traceformat"
)

// A View is what the proxy knows of one phone: facts from its pack, its own
// reports, and the jobs given to it.
type View struct {
	Index  int // the position in the fleet
	Device *Device
	// Available is set while the phone may be given jobs.
	Available bool
	// Plugged is set while it is on its charger.
	Plugged bool
	// Jobs counts those running, queued and on their way.
	Jobs int
	// PendingFLOP is the whole size of those jobs.
	PendingFLOP float64
	// LevelPct is the last level reported. A mains node's is 100.
	LevelPct float64
	// RunningSinceMS is when the present job started, or [Never].
	RunningSinceMS int64
	// Finished counts the jobs computed so far, and FinishedMS the time they took.
	Finished   int
	FinishedMS int64
	// RunningFLOP is the size of the job that last started, and FinishedFLOP that
	// of all the finished ones.
	RunningFLOP, FinishedFLOP float64
	// UptimeMS is SEAS's estimate of the time left, as of the last report: the
	// mean of the times of death that its reports extrapolate to. Before any
	// report, and after a charge, it is the idle lifetime. For a mains node it is 0.
	UptimeMS float64
	Link     *Link
	// StartLevelPct is its level when it first joined, and ReservePct the level
	// at which it stops taking jobs.
	StartLevelPct, ReservePct float64
}

// A Proxy is a scheduler's window on its run.
type Proxy struct {
	grid *grid
	// wasRead is set by each method whose answer changes during a run. A
	// [Ranking] learns from it that a rank depends on more than its phone.
	wasRead bool
}

// live returns the run, for a method whose answer changes during it.
func (p *Proxy) live() *grid {
	p.wasRead = true
	return p.grid
}

// Context is done when the run is cancelled.
func (p *Proxy) Context() context.Context { return p.grid.ctx }

// Seed returns the run's seed.
func (p *Proxy) Seed() uint64 { return p.grid.options.Seed }

// Random returns the random stream that the run's seed reserves for its scheduler.
func (p *Proxy) Random() rand.Source {
	const schedulerStream = 0x7363686564 << 24
	return &liveRandom{p, *rand.NewPCG(p.Seed(), schedulerStream)}
}

// A liveRandom counts each draw as a question to the proxy, so that a rank that
// draws is not kept.
type liveRandom struct {
	proxy  *Proxy
	stream rand.PCG
}

func (r *liveRandom) Uint64() uint64 {
	r.proxy.wasRead = true
	return r.stream.Uint64()
}

// Notef adds a note to the run's result.
func (p *Proxy) Notef(format string, args ...any) { p.grid.note(fmt.Sprintf(format, args...)) }

// NowMS returns the simulated time.
func (p *Proxy) NowMS() int64 { return p.live().nowMS }

// Completed returns the number of results that have reached the proxy.
func (p *Proxy) Completed() int { return p.live().states[Completed] }

// Classes returns the classes of jobs, which must not be changed.
func (p *Proxy) Classes() []Class { return p.grid.config.Classes }

// DurationMS returns the time at which the run ends, or 0 if it has no set end.
func (p *Proxy) DurationMS() int64 { return p.grid.config.DurationMS }

// Len returns the size of the fleet, whether available or not.
func (p *Proxy) Len() int { return len(p.grid.nodes) }

// Phone returns a live view of a phone, which must not be changed.
func (p *Proxy) Phone(index int) *View { return &p.live().nodes[index].View }

// HasJoined reports whether a phone has been in the grid yet.
func (p *Proxy) HasJoined(index int) bool { return p.live().nodes[index].machine.JoinedMS() != Never }

// Name returns a phone's name.
func (p *Proxy) Name(index int) string { return p.grid.name(index) }

// Offered returns the job that is being placed. While a [Rule] ranks the victim
// of a steal, it is the first job that would be stolen. At any other time it is
// the zero Job, with the ID [NoJob].
func (p *Proxy) Offered() Job {
	g := p.live()
	if g.inbox.offered == NoJob {
		return Job{ID: NoJob, DeadlineMS: Never}
	}
	return g.job(g.inbox.offered)
}

// Waiting yields the jobs at the proxy, the longest waiting first.
func (p *Proxy) Waiting() iter.Seq[Job] {
	return func(yield func(Job) bool) {
		g := p.live()
		g.admitAllDue()
		for id := range g.inbox.waiting.all(g.next) {
			if !yield(g.job(id)) {
				return
			}
		}
	}
}

// Arrived returns the jobs that have arrived so far, by [JobID], so that a
// scheduler need not keep copies. They must not be changed.
func (p *Proxy) Arrived() []traceformat.Job {
	g := p.live()
	g.admitAllDue()
	return g.jobs[:g.inbox.arrived:g.inbox.arrived]
}

// WaitingCount returns the number of jobs at the proxy.
func (p *Proxy) WaitingCount() int {
	g := p.live()
	count := int(g.inbox.waiting.length)
	if g.inbox.arrivalMS > g.nowMS {
		return count
	}
	// Counting takes no job in, so it cannot change the order of a burst and a
	// job that is requeued during it.
	toCome := g.jobs[g.inbox.arrived:]
	return count + sort.Search(len(toCome), func(i int) bool { return toCome[i].ArrivalMS > g.nowMS })
}

// IsWaiting reports whether a job is at the proxy.
func (p *Proxy) IsWaiting(id JobID) bool {
	g := p.live()
	g.admitAllDue()
	return g.inbox.waiting.contains(g.next, id)
}

// MoreJobsComing reports whether any job has yet to arrive.
func (p *Proxy) MoreJobsComing() bool {
	g := p.live()
	g.admitAllDue()
	return g.inbox.arrivalMS != Never
}

// Choose makes the present decision one about another of the waiting jobs. Any
// other job, or a call between decisions, fails the run.
func (p *Proxy) Choose(id JobID) { p.grid.choose(id) }

// WakeAt asks for held jobs to be offered again at a time, which is taken to be
// at least a millisecond from now. Any number of times may be asked for.
func (p *Proxy) WakeAt(timeMS int64) { p.grid.inbox.addWakeUp(max(timeMS, p.grid.nowMS+1)) }
