package csaac

import (
	"slices"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// A job exists from its submission to its end.
type job struct {
	index      int // in the workload
	processors int
	runMS      float64 // at speed 1

	reschedules, migrations int
	promise                 *promise // nil without history weights

	// The rest is set once it is placed.
	cluster   *cluster
	vms       []*vm
	actor     int
	computing bool // not while a host wakes for it, or one of its VMs migrates
	startMS   int64
	resumeMS  int64 // when it went on computing, or will
	endMS     int64
	// pace is below 1 while it shares cores. Its end is kept unrounded as well, so
	// that changes of pace add no error.
	pace, exactEndMS float64

	// Most jobs have one VM, which then needs no memory of its own.
	firstVM    vm
	oneVMSlice [1]*vm
}

// addVM gives a job another VM, which has no host yet.
func (j *job) addVM() *vm {
	v := &j.firstVM
	if j.vms == nil {
		j.vms = j.oneVMSlice[:0]
	} else {
		v = new(vm)
	}
	v.job = j
	j.vms = append(j.vms, v)
	return v
}

// A vm is the part of a job on one host.
type vm struct {
	job       *job
	cores     int
	host      *host
	previous  *host // the one that it last left
	migrating bool  // it still holds cores of previous
}

func (v *vm) attach(h *host) { v.host, h.vms = h, append(h.vms, v) }

func (v *vm) detach() {
	i := slices.Index(v.host.vms, v)
	v.host.vms = slices.Delete(v.host.vms, i, i+1)
}

func (r *run) submit(index int) {
	logged := &r.workload[index]
	j := &job{index: index, processors: int(logged.Processors), runMS: float64(logged.RunMS)}
	origin := r.originOf(index)
	origin.submitted++
	if r.Scheduler == bestFit {
		r.central = append(r.central, j)
		r.serveCentrally()
		return
	}
	r.assign(j, origin, r.auction(origin, func(c *cluster) bid { return r.bidFor(c, j) }))
}

func (r *run) originOf(index int) *site {
	return &r.sites[int(r.workload[index].Origin)%len(r.sites)]
}

// serve starts the waiting jobs that fit, after a change in a cluster.
func (r *run) serve(c *cluster) {
	for len(c.waiting) > 0 && c.waiting[0].processors <= c.free {
		j := c.waiting[0]
		c.dequeue(j)
		r.place(j, c)
	}
	r.checkSoon(c)
}

// place gives a job its VMs, in a cluster that has enough free slots.
func (r *run) place(j *job, c *cluster) {
	j.startMS = r.nowMS
	fill, shares := c.fillFor(j.processors), j.processors > c.idle
	for left := j.processors; left > 0; {
		var h *host
		v := j.addVM()
		if shares {
			h = c.sharedHost()
			v.cores = c.sharedCores(h, left)
		} else {
			h = c.nextHost(left, fill)
			v.cores = min(left, fill-h.held)
		}
		r.hold(h, v.cores)
		v.attach(h)
		j.startMS = max(j.startMS, h.readyMS)
		left -= v.cores
	}
	last := len(r.freeActors) - 1
	j.actor, r.freeActors = r.freeActors[last], r.freeActors[:last]
	r.placed[j.actor] = j
	r.schedule(j, c, j.startMS, j.runMS)
	if j.startMS == r.nowMS {
		r.resume(j)
	}
}

// schedule plans for a job to go on at resumeMS, with leftMS to run at speed 1.
func (r *run) schedule(j *job, c *cluster, resumeMS int64, leftMS float64) {
	j.cluster, j.resumeMS, j.endMS = c, resumeMS, queue.After(resumeMS, leftMS/c.speed)
	j.pace, j.exactEndMS = 1, float64(resumeMS)+leftMS/c.speed
	c.count(j, 1)
	r.events.Set(j.actor, resumeMS)
}

func (r *run) resume(j *job) {
	j.computing = true
	r.events.Set(j.actor, j.endMS)
	for _, v := range j.vms {
		r.compute(v.host, v.cores)
		if v.migrating {
			v.migrating = false
			v.previous.leaving -= v.cores
			r.release(v.previous, v.cores)
			r.serve(v.previous.cluster)
			r.checkSoon(j.cluster)
		}
	}
}

// suspend undoes schedule and resume.
func (r *run) suspend(j *job) {
	j.cluster.count(j, -1)
	if !j.computing {
		return
	}
	j.computing = false
	for _, v := range j.vms {
		r.compute(v.host, -v.cores)
	}
}

func (r *run) finish(j *job) {
	r.suspend(j)
	for _, v := range j.vms {
		v.detach()
		r.release(v.host, v.cores)
	}
	r.events.Set(j.actor, sim.Never)
	r.placed[j.actor], r.freeActors = nil, append(r.freeActors, j.actor)

	submitMS := r.workload[j.index].SubmitMS
	r.waitedMS += float64(j.startMS - submitMS)
	r.respondedMS += float64(j.endMS - submitMS)
	r.completed++
	j.judgePromise()
	j.cluster.site.completed++
	if r.detail != nil {
		r.detail.jobs[j.index] = jobRecord{j.cluster, j.startMS, j.endMS, int32(len(j.vms)), int16(j.reschedules), int16(j.migrations)}
	}
	r.serve(j.cluster)
	r.serveCentrally()
}
