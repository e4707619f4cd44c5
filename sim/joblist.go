package sim

import "iter"

// A jobList is first in, first out. A job is in one list at a time, so all
// lists share one slice, next, which gives the job after each at four bytes a job.
type jobList struct {
	head, tail JobID
	length     int32
}

func (l *jobList) push(next []JobID, job JobID) {
	if l.length == 0 {
		l.head = job
	} else {
		next[l.tail] = job
	}
	l.tail = job
	l.length++
}

func (l *jobList) pop(next []JobID) JobID {
	job := l.head
	l.length--
	if l.length > 0 {
		l.head = next[job]
	}
	return job
}

func (l *jobList) all(next []JobID) iter.Seq[JobID] {
	return func(yield func(JobID) bool) {
		job := l.head
		for range l.length {
			if !yield(job) {
				return
			}
			job = next[job]
		}
	}
}

// A waitingList is a jobList from which any job can be removed.
type waitingList struct {
	jobList
	// previous gives the job before each, or notListed. It is made only once a
	// scheduler chooses another job than the first, which most never do.
	previous []JobID
}

const notListed JobID = -2

func (l *waitingList) add(next []JobID, job JobID) {
	if l.previous != nil {
		l.previous[job] = l.tail
	}
	l.push(next, job)
}

func (l *waitingList) contains(next []JobID, job JobID) bool {
	if l.length > 0 && job == l.head {
		return true
	}
	if l.previous == nil {
		l.linkBackwards(next)
	}
	return job >= 0 && int(job) < len(next) && l.previous[job] != notListed
}

func (l *waitingList) linkBackwards(next []JobID) {
	l.previous = make([]JobID, len(next))
	for i := range l.previous {
		l.previous[i] = notListed
	}
	before := NoJob
	for job := range l.all(next) {
		l.previous[job], before = before, job
	}
}

// remove takes out the first job, or one that contains has found.
func (l *waitingList) remove(next []JobID, job JobID) {
	switch job {
	case l.head:
		l.pop(next)
	case l.tail:
		l.tail = l.previous[job]
		l.length--
	default:
		before, after := l.previous[job], next[job]
		next[before], l.previous[after] = after, before
		l.length--
	}
	if l.previous != nil {
		l.previous[job] = notListed
	}
}
