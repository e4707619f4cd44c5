package scheduler

import (
	"math"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/traceformat"
)

// These schedulers work out when each phone would return a job, from the job's
// size or measured time, the phone's link, the jobs that it holds, and how fast
// it finished its last. They give a phone only a short queue, which its battery
// can finish, and keep the other jobs at the proxy.

// EarliestFinish gives each job to the phone that is expected to return it first.
// A tie goes to one that is plugged in, and then to the fullest battery.
func EarliestFinish(proxy *sim.Proxy) (sim.Scheduler, error) {
	return earliestFinish{newForecast(proxy, shortQueueMS)}, nil
}

type earliestFinish struct{ *forecast }

func (e earliestFinish) Pick(traceformat.Job) (int, error) {
	job := e.proxy.Offered()
	r := e.requestFor(&job)
	phone, _ := e.best(r)
	if phone == sim.Hold {
		return e.hold(), nil
	}
	return e.assign(phone, r), nil
}

// LeastBattery meets deadlines with the fewest joules from batteries. Phones that
// are plugged in, and mains nodes, cost none.
//
// The job with the nearest deadline goes to the cheapest phone that would return
// it within nine tenths of the time left, or else to the earliest that would be
// on time. If none would be, the job is dropped where its class allows that.
// Otherwise it waits for an idle phone, as a job without a deadline does, so
// that it makes no other job late. A long job without a deadline leaves the last
// idle phone to the jobs still to come.
func LeastBattery(proxy *sim.Proxy) (sim.Scheduler, error) {
	l := &leastBattery{forecast: newForecast(proxy, shortQueueMS), urgent: make([]jobLine, len(proxy.Classes())), longJobMS: math.Inf(1)}
	for _, class := range proxy.Classes() {
		if class.DeadlineMS > 0 {
			l.maxQueueMS = max(l.maxQueueMS, float64(class.DeadlineMS))
			l.longJobMS = min(l.longJobMS, float64(class.DeadlineMS)/2)
		}
	}
	l.fleet.noteUnknownJoules(proxy)
	return l, nil
}

// plannedShare leaves a margin for what the proxy cannot foresee.
const plannedShare = 0.9

type leastBattery struct {
	*forecast
	urgent  []jobLine // by class
	patient jobLine   // those with no deadline, or no hope of meeting it
	// longJobMS is half of the shortest deadline.
	longJobMS float64
}

// JobWaits implements [sim.JobListener].
func (l *leastBattery) JobWaits(job sim.Job) {
	line := &l.patient
	if job.DeadlineMS != sim.Never {
		line = &l.urgent[job.ClassIndex]
	}
	line.push(dueJob{job.ID, job.DeadlineMS})
}

func (l *leastBattery) Pick(traceformat.Job) (int, error) {
	for line := l.mostUrgent(); line != nil; line = l.mostUrgent() {
		r := l.choose(line)
		leftMS := float64(r.deadlineMS - r.nowMS)
		r.cheapest, r.withinMS = true, plannedShare*leftMS
		phone, latencyMS := l.best(r)
		if phone == sim.Hold {
			r.cheapest, r.withinMS = false, math.Inf(1)
			phone, latencyMS = l.best(r)
		}
		switch {
		case latencyMS <= leftMS:
			line.pop()
			return l.assign(phone, r), nil
		case phone == sim.Hold && leftMS > 0:
			return l.hold(), nil
		case r.dropWhenLate:
			line.pop()
			return sim.Drop, nil
		}
		l.patient.push(line.pop())
	}
	return l.placePatient(), nil
}

func (l *leastBattery) placePatient() int {
	if !l.patient.hasWaiting(l.proxy) {
		return sim.Hold
	}
	r := l.choose(&l.patient)
	r.cheapest, r.idleOnly = true, true
	phone, latencyMS := l.best(r)
	isLong := r.deadlineMS == sim.Never && latencyMS > l.longJobMS
	isLastIdle := l.idle == 1 && l.available > 1
	if phone == sim.Hold || isLong && isLastIdle && l.proxy.MoreJobsComing() {
		return l.hold()
	}
	l.patient.pop()
	return l.assign(phone, r)
}

// mostUrgent returns the line whose first job is due soonest, or nil if all are empty.
func (l *leastBattery) mostUrgent() (soonest *jobLine) {
	for i := range l.urgent {
		line := &l.urgent[i]
		if line.hasWaiting(l.proxy) && (soonest == nil || line.first().deadlineMS < soonest.first().deadlineMS) {
			soonest = line
		}
	}
	return soonest
}

// choose makes the decision one about the first job of a line.
func (l *leastBattery) choose(line *jobLine) *request {
	l.proxy.Choose(line.first().id)
	job := l.proxy.Offered()
	return l.requestFor(&job)
}

type dueJob struct {
	id         sim.JobID
	deadlineMS int64
}

// A jobLine is jobs in the order in which they began to wait.
type jobLine struct {
	jobs []dueJob
	head int
}

func (l *jobLine) first() dueJob { return l.jobs[l.head] }

func (l *jobLine) push(job dueJob) {
	if l.head > len(l.jobs)/2 { // most of the slice is spent, so use it again
		l.jobs, l.head = l.jobs[:copy(l.jobs, l.jobs[l.head:])], 0
	}
	l.jobs = append(l.jobs, job)
}

func (l *jobLine) pop() dueJob {
	l.head++
	return l.jobs[l.head-1]
}

// hasWaiting reports whether the line has a job. It first passes over those that
// the caller of a [sim.Simulation] has placed.
func (l *jobLine) hasWaiting(proxy *sim.Proxy) bool {
	for l.head < len(l.jobs) && !proxy.IsWaiting(l.first().id) {
		l.head++
	}
	return l.head < len(l.jobs)
}
