package sim

import (
	"github.com/dewtrace/dewtrace/internal/hugepages"
	"github.com/dewtrace/dewtrace/traceformat"
)

// arrivals is a job list in order of arrival, which is also the order in which
// a run goes through it in memory.
type arrivals struct {
	jobs []traceformat.Job
	rows []JobID // each job's position in the user's list; nil if that was in order already
	// classOf is by row, and nil if all jobs are of the first class.
	classOf []uint8
}

func inArrivalOrder(list []traceformat.Job, classOf []uint8) arrivals {
	sorted := true
	for i := 1; i < len(list) && sorted; i++ {
		sorted = list[i-1].ArrivalMS <= list[i].ArrivalMS
	}
	if sorted {
		return arrivals{jobs: list, classOf: classOf}
	}
	jobs, rows := hugepages.Make[traceformat.Job](len(list)), rowsByArrival(list)
	for i, row := range rows {
		jobs[i] = list[row]
	}
	return arrivals{jobs, rows, classOf}
}

// rowsByArrival keeps jobs that arrive together in the order of the list. It is a
// radix sort, so its cost grows only with the number of jobs. No arrival may be negative.
func rowsByArrival(list []traceformat.Job) []JobID {
	const digitBits = 11
	rows, sorted := make([]JobID, len(list)), make([]JobID, len(list))
	latestMS := int64(0)
	for i := range list {
		rows[i] = JobID(i)
		latestMS = max(latestMS, list[i].ArrivalMS)
	}
	for shift := 0; latestMS>>shift > 0; shift += digitBits {
		digit := func(row JobID) int64 { return list[row].ArrivalMS >> shift & (1<<digitBits - 1) }
		var counts, places [1 << digitBits]int32
		for row := range JobID(len(list)) {
			counts[digit(row)]++
		}
		for d := 1; d < len(places); d++ {
			places[d] = places[d-1] + counts[d-1]
		}
		for _, row := range rows {
			d := digit(row)
			sorted[places[d]] = row
			places[d]++
		}
		rows, sorted = sorted, rows
	}
	return rows
}

// row returns a job's position in the user's list.
func (a *arrivals) row(job JobID) JobID {
	if a.rows == nil || job == NoJob {
		return job
	}
	return a.rows[job]
}
