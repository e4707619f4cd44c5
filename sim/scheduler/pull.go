package scheduler

import (
	"math"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/traceformat"
)

// These schedulers ask only whether a phone has room for another job.

// Pull keeps all jobs at the proxy, and gives the next to a phone that has none.
func Pull(proxy *sim.Proxy) (sim.Scheduler, error) { return PullAhead(0)(proxy) }

// PullAhead is [Pull] with phones that fetch up to prefetch jobs while they
// compute another. The phone with the fewest jobs comes first.
func PullAhead(prefetch int) sim.NewScheduler {
	return func(proxy *sim.Proxy) (sim.Scheduler, error) {
		return unranked{proxy.Rank(sim.Rule{Local: true, Rank: func(v *sim.View) float64 {
			if v.Jobs > prefetch {
				return math.Inf(-1)
			}
			return -float64(v.Jobs)
		}})}, nil
	}
}

// unranked hides a rule that says nothing about who should be stolen from.
type unranked struct{ ranking *sim.Ranking }

func (u unranked) Pick(job traceformat.Job) (int, error) { return u.ranking.Pick(job) }

// Fill is the scheduler of the thesis's section 4.6.2. It gives jobs to the
// first phone until they exceed the work that it has left,
//
//	flops × full-load time left at the reported level
//
// and then goes on to the next. A job that finds every phone full is dropped.
func Fill(proxy *sim.Proxy) (sim.Scheduler, error) {
	fleet := survey(proxy)
	return dropping{proxy.Rank(sim.Rule{Local: true, Rank: func(v *sim.View) float64 {
		if v.PendingFLOP > v.Device.MFLOPS*1000*fleet.busyMSLeft(v) {
			return math.Inf(-1)
		}
		return 0
	}})}, nil
}

// dropping drops the jobs that another scheduler would hold.
type dropping struct{ sim.Scheduler }

func (d dropping) Pick(job traceformat.Job) (int, error) {
	phone, err := d.Scheduler.Pick(job)
	if phone == sim.Hold {
		return sim.Drop, err
	}
	return phone, err
}
