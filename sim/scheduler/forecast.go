package scheduler

import (
	"math"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

const (
	// A phone may hold queueJobs, or more if they are quick. The rest wait at the
	// proxy, where they are not lost with a phone that leaves.
	queueJobs    = 4
	shortQueueMS = 10_000

	// A phone counts as slowed by its owner until it has finished a job at its
	// usual speed, or has had none for this long.
	slownessMemoryMS = 60_000
	// A job is overdue once it has taken this many times as long as expected.
	overdueFactor = 1.25
)

// slowdowns are the factors by which a phone may count as slowed.
var slowdowns = [...]float64{1, 1.4, 2, 2.8, 4, 5.6, 8, 16}

// A forecast is when the proxy expects each phone to be ready for another job.
// It rests on the jobs given out and on those finished, never on the owner's state.
type forecast struct {
	proxy   *sim.Proxy
	fleet   *fleetFacts
	phones  []history
	watcher *sim.Watcher
	// reviews has the time at which a phone's outlook changes with no news from it.
	reviews queue.Queue
	// maxQueueMS is the most work that a phone may hold beyond queueJobs.
	maxQueueMS float64
	index      *phoneIndex // nil until the first job
	request    request
	// These count the phones, as of the last call of best.
	available, idle int
}

// A history is what the proxy has noted of one phone.
type history struct {
	view      *sim.View
	msPerFLOP float64
	// These say where the forecast counts it.
	available, idle bool
	// slowdown is the position in slowdowns of the speed of its latest jobs.
	slowdown int
	// These are its view's when it was last seen to have finished a job.
	finished     int
	finishedMS   int64
	finishedFLOP float64
	// nextStartMS is the soonest that its next job starts, if none is running.
	nextStartMS float64
	// These are when the job that it was last given will be computed, were there no
	// other; when its link is free; and when a like job could have got through then.
	lastEndMS, linkFreeMS, nextInputMS float64
	// batteryMS is the time at full load from batteryPct down to its reserve.
	batteryPct, batteryMS float64
}

// An outlook is what a phone offers to the next job.
type outlook struct {
	hasRoom  bool
	slowdown int
	// costFree is set for a phone that is plugged in, and for a mains node.
	costFree bool
	idle     bool
	levelPct float64
	readyMS  int64 // unless it is idle
}

func newForecast(proxy *sim.Proxy, maxQueueMS float64) *forecast {
	f := &forecast{
		proxy:      proxy,
		fleet:      survey(proxy),
		phones:     make([]history, proxy.Len()),
		watcher:    proxy.Watch(),
		reviews:    queue.New(proxy.Len()),
		maxQueueMS: maxQueueMS,
	}
	for i := range f.phones {
		v := proxy.Phone(i)
		f.phones[i] = history{view: v, msPerFLOP: msPerFLOP(v.Device), batteryPct: -1}
	}
	return f
}

// requestFor returns a request that rules no phone out. It is valid until the next.
func (f *forecast) requestFor(job *sim.Job) *request {
	r := &f.request
	r.demand = demandOf(job)
	r.nowMS, r.deadlineMS = f.proxy.NowMS(), job.DeadlineMS
	r.dropWhenLate = job.Class != nil && job.Class.DropWhenLate
	r.withinMS = math.Inf(1)
	r.idleOnly, r.cheapest = false, false
	return r
}

// best is [phoneIndex.best], with every outlook brought up to date.
func (f *forecast) best(r *request) (phone int, latencyMS float64) {
	if f.index == nil {
		f.index = newPhoneIndex(kindsOf(f.proxy, f.fleet), len(f.phones), &r.demand)
	}
	for _, phone := range f.watcher.Changed() {
		f.review(int(phone), r.nowMS)
	}
	for phone, dueMS := f.reviews.Next(); dueMS <= r.nowMS; phone, dueMS = f.reviews.Next() {
		f.review(phone, r.nowMS)
	}
	return f.index.best(r)
}

// hold keeps the jobs at the proxy. The run wakes the scheduler when there is
// news of a phone, but not for a review.
func (f *forecast) hold() int {
	if _, dueMS := f.reviews.Next(); dueMS < sim.Never {
		f.proxy.WakeAt(dueMS)
	}
	return sim.Hold
}

func (f *forecast) review(phone int, nowMS int64) {
	h := &f.phones[phone]
	if h.view.Finished != h.finished {
		h.learnSpeed(nowMS)
	}
	var o outlook
	reviewMS := f.foresee(&o, h, nowMS)
	f.index.set(phone, &o)
	f.reviews.Set(phone, reviewMS)
	recount(&f.available, &h.available, h.view.Available)
	recount(&f.idle, &h.idle, o.idle)
}

// recount keeps a count right as one member joins or leaves it.
func recount(count *int, isCounted *bool, counts bool) {
	if *isCounted {
		*count--
	}
	if counts {
		*count++
	}
	*isCounted = counts
}

// learnSpeed compares the time of the jobs that a phone has just finished with
// what they take when it is left alone.
func (h *history) learnSpeed(nowMS int64) {
	v := h.view
	roundingMS := int64(v.Finished - h.finished)
	tookMS := float64(v.FinishedMS - h.finishedMS - roundingMS)
	usualMS := (v.FinishedFLOP - h.finishedFLOP) * h.msPerFLOP
	h.slowdown = 0
	for h.slowdown < len(slowdowns)-1 && tookMS > usualMS*(slowdowns[h.slowdown]+slowdowns[h.slowdown+1])/2 {
		h.slowdown++
	}
	h.finished, h.finishedMS, h.finishedFLOP = v.Finished, v.FinishedMS, v.FinishedFLOP
	h.nextStartMS = max(h.nextStartMS, float64(nowMS))
}

// foresee fills in a phone's outlook, and returns when that will change by itself,
// or Never. An outlook is too large for Go to return in registers.
func (f *forecast) foresee(o *outlook, h *history, nowMS int64) (reviewMS int64) {
	v := h.view
	if !v.Available {
		return sim.Never
	}
	o.slowdown, o.levelPct = h.slowdown, v.LevelPct
	o.costFree = v.Plugged || v.Device.Mains
	if v.Jobs == 0 {
		return h.withoutJobs(o, nowMS)
	}
	slowedMSPerFLOP := h.msPerFLOP * slowdowns[h.slowdown]
	startMS, reviewMS := h.nextStartMS, sim.Never
	if v.RunningSinceMS != sim.Never {
		startMS = float64(v.RunningSinceMS)
		reviewMS = queue.After(v.RunningSinceMS+2, overdueFactor*v.RunningFLOP*slowedMSPerFLOP)
	}
	if reviewMS <= nowMS { // there is no telling when an overdue job will end
		return sim.Never
	}
	workMS := v.PendingFLOP * slowedMSPerFLOP
	o.readyMS = queue.After(0, max(startMS+workMS, h.lastEndMS, h.nextInputMS))
	o.hasRoom = f.hasRoom(h, max(workMS, h.linkFreeMS-float64(nowMS)))
	return reviewMS
}

func (h *history) withoutJobs(o *outlook, nowMS int64) (reviewMS int64) {
	o.hasRoom = true
	if h.linkFreeMS > float64(nowMS) { // it is still sending results
		o.readyMS = queue.After(0, h.nextInputMS)
		return max(queue.After(0, h.linkFreeMS), nowMS+1)
	}
	o.idle = true
	if h.slowdown == 0 {
		return sim.Never
	}
	forgetMS := queue.After(slownessMemoryMS, h.nextStartMS)
	if forgetMS > nowMS {
		return forgetMS
	}
	h.slowdown, o.slowdown = 0, 0
	return sim.Never
}

// hasRoom reports whether a phone that has jobs may be given one more. Its battery
// must last for that one too, above its reserve. So must that of a phone on its
// charger, which may be unplugged at any time, unless its queue is short.
func (f *forecast) hasRoom(h *history, queueMS float64) bool {
	v := h.view
	switch {
	case v.Jobs >= queueJobs && queueMS >= f.maxQueueMS:
		return false
	case v.Device.Mains, v.Plugged && queueMS < shortQueueMS:
		return true
	}
	if h.batteryPct != v.LevelPct {
		// The level may be up to a point under the last report.
		lowestPct := max(f.fleet.floorPct[v.Index], v.ReservePct)
		h.batteryPct, h.batteryMS = v.LevelPct, v.Device.BusyMS(max(v.LevelPct-1, lowestPct), lowestPct)
	}
	return queueMS+queueMS/float64(v.Jobs) < h.batteryMS
}

// assign notes that a phone gets the job of a request, and returns the phone.
func (f *forecast) assign(phone int, r *request) int {
	h, p := &f.phones[phone], f.index.profileOf(phone)
	inputMS := p.link.DurationMS(r.inputBytes)
	sendMS := max(float64(r.nowMS), h.linkFreeMS)
	if h.view.Jobs == 0 {
		h.nextStartMS = sendMS + inputMS
	}
	h.lastEndMS = sendMS + inputMS + p.computeMS(&r.demand)*slowdowns[h.slowdown]
	h.linkFreeMS = sendMS + p.link.JobMS(r.inputBytes, r.outputBytes)
	h.nextInputMS = h.linkFreeMS + inputMS
	return phone
}
