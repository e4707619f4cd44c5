package sim

import "github.com/dewtrace/dewtrace/traceformat"

// A Scheduler decides which phone gets each job. Its [Proxy] shows it the phones
// and the waiting jobs, and lets it choose among those or ask to be woken.
//
// It may also implement [Ranker], [JobListener], [FateListener] and [Ender].
type Scheduler interface {
	// Pick is offered the job that has waited longest, and returns the index of
	// an available phone, [Hold] or [Drop]. It is called only while some phone
	// is available.
	Pick(job traceformat.Job) (phone int, err error)
}

// These are the decisions other than a phone.
const (
	// Hold keeps all waiting jobs at the proxy. The scheduler is asked again
	// when a job arrives, and at a time given to [Proxy.WakeAt]. So it is when
	// a phone joins, finishes a job, is left without any, is plugged in or
	// unplugged, or reports a higher level.
	Hold = -1
	// Drop ends the job in the state [Dropped].
	Drop = -2
)

// NewScheduler makes the scheduler of one run.
type NewScheduler func(proxy *Proxy) (Scheduler, error)

// A Ranker is a scheduler whose rule also ranks the victims of steals. With
// any other, a phone with fewer jobs ranks higher.
type Ranker interface{ Rule() Rule }

// A JobListener is a scheduler that is told of each job that begins to wait at
// the proxy, whether it is new or has come back from a phone. It can thus keep
// the jobs in an order of its own, for [Proxy.Choose]. Before a decision it has
// been told of every job that has arrived by then. A job stays at the proxy until
// this scheduler places or drops it, even if it is too late to start.
type JobListener interface{ JobWaits(job Job) }

// A FateListener is a scheduler that is told how each job ends, as it does.
type FateListener interface{ JobEnded(fate Fate) }

// A Fate is the end of a job.
type Fate struct {
	Job
	State JobState
	// Phone is the index of the phone that had the job, or -1 for the proxy.
	Phone int
}

// An Ender is a scheduler that is told when its run is over, to learn from the
// result or to free what it holds. The result is nil if the run failed, or was
// given up.
type Ender interface{ End(result *Result) error }

func (g *grid) startScheduler() error {
	if g.config.Scheduler != nil {
		scheduler, err := g.config.Scheduler(&g.proxy)
		if err != nil {
			return err
		}
		g.scheduler = scheduler
	}
	// No code of the user's runs between the decisions of a bare ranking, so
	// its rule has no state that could change.
	if ranking, ok := g.scheduler.(*Ranking); ok {
		ranking.rule.Local = true
	}
	if listener, ok := g.scheduler.(JobListener); ok {
		g.listeners.Jobs = append(g.listeners.Jobs, listener)
	}
	if listener, ok := g.scheduler.(FateListener); ok {
		g.proxy.OnJobEnded(listener.JobEnded)
	}
	g.maySprint = g.sprintIsSafe()
	return nil
}
