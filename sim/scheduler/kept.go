package scheduler

import "github.com/dewtrace/dewtrace/sim"

// keptJobs are planned jobs that stay at the proxy until their phone has no other.
type keptJobs struct {
	proxy   *sim.Proxy
	watcher *sim.Watcher
	byPhone [][]sim.JobID
	// passedOver are the phones whose job was dropped for being late. They are
	// still idle, which the watcher does not count as a change.
	passedOver []int32
}

func newKeptJobs(proxy *sim.Proxy) *keptJobs {
	return &keptJobs{proxy: proxy, watcher: proxy.Watch(), byPhone: make([][]sim.JobID, proxy.Len())}
}

func (k *keptJobs) add(phone int, job sim.JobID) { k.byPhone[phone] = append(k.byPhone[phone], job) }

// due removes the next job of each idle phone, and all jobs of one that has gone.
func (k *keptJobs) due() []sim.JobID {
	var due []sim.JobID
	phones := append(k.passedOver, k.watcher.Changed()...)
	k.passedOver = phones[:0]
	for _, phone := range phones {
		v, jobs := k.proxy.Phone(int(phone)), k.byPhone[phone]
		count := 0
		if !v.Available {
			count = len(jobs)
		} else if v.Jobs == 0 {
			count = min(len(jobs), 1)
		}
		due = append(due, jobs[:count]...)
		k.byPhone[phone] = jobs[count:]
	}
	return due
}
